"""Synthetic contracts, each worded and laid out in its own way. The parties and the prices are invented."""

import textwrap
from html import escape

from tests.readers import making

NUMBERED = """\
CONTRATO DE PRESTAÇÃO DE SERVIÇOS HOSPITALARES
CLÁUSULA 1ª - DO OBJETO E DA VIGÊNCIA
1.1 O HOSPITAL atenderá os beneficiários da OPERADORA em regime de internação.
1.2 Este contrato vigora de 01/01/2026 a 31/12/2026.
CLÁUSULA 2ª - DOS HONORÁRIOS
2.1 Em cirurgias múltiplas, o procedimento de maior porte será pago a 100%, e os demais a 50% (cinquenta por cento) \
quando pela mesma via de acesso e a 70% (setenta por cento) quando por vias de acesso diferentes.
2.2 O primeiro auxiliar receberá 30% e o segundo auxiliar 20% do valor pago ao cirurgião.
2.3 Os atos de urgência realizados entre 19h e 7h, ou aos sábados, domingos e feriados, terão acréscimo de 30% nos \
honorários.
2.4 Os honorários serão pagos em dobro quando o plano der direito a apartamento.
CLÁUSULA 3ª - DAS DIÁRIAS E DOS INSUMOS
3.1 A diária do dia da alta não será cobrada.
3.2 Estão incluídos na diária os itens de códigos 70000301 e 70000302.
3.3 Os medicamentos serão pagos pelo Preço de Fábrica da Revista Brasíndice, acrescido de 15%.
3.4 Os materiais descartáveis serão pagos pelo preço de fábrica da tabela SIMPRO, com deflator de 10%.
3.5 As OPME serão pagas pelo valor da nota fiscal, acrescido de taxa de comercialização de 12%.
3.6 Os medicamentos de uso restrito serão pagos pelo PF do Brasíndice acrescido de 38,24%.
CLÁUSULA 4ª - DO FATURAMENTO
4.1 As faturas serão apresentadas em até 60 (sessenta) dias contados da alta.
4.2 O pagamento será feito em 30 dias contados da apresentação da fatura.
4.3 O HOSPITAL poderá recorrer das glosas no prazo de 30 (trinta) dias.
ANEXO I - TABELA DE PREÇOS
Tabela|Código|Descrição|Valor (R$)
19|70000001|Clipe de titânio|90,00
18|60000554|Diária de apartamento simples|585,00
18|60023139|Taxa de sala cirúrgica|1.040,00
"""

ADDENDUM = """\
PRIMEIRO TERMO ADITIVO AO CONTRATO DE PRESTAÇÃO DE SERVIÇOS HOSPITALARES
1. As alterações deste aditivo entram em vigor em 1º de setembro de 2026.
2. A cláusula 3.3 do contrato passa a ter a seguinte redação: os medicamentos serão pagos pelo PF do Brasíndice, com \
desconto de 5%.
3. O item de código 70000001 passa a custar R$ 95,00.
4. Os valores das diárias e taxas ficam reajustados em 10%.
5. Fica revogada a cláusula 2.4 do contrato.
"""

IN_PARAGRAPHS = """\
TERMO DE CREDENCIAMENTO
CLÁUSULA PRIMEIRA - DA VIGÊNCIA
O presente instrumento vigorará por 12 (doze) meses a partir de 1º de março de 2026, renovando-se automaticamente.
CLÁUSULA SEGUNDA - DA REMUNERAÇÃO
Parágrafo primeiro. Os honorários médicos serão remunerados pela CBHPM, com deflator de 20% sobre os portes.
Parágrafo segundo. A UCO fica fixada em R$ 11,50 e o filme em R$ 21,70 por metro quadrado.
Parágrafo terceiro. Havendo mais de um procedimento no mesmo ato, o credenciado receberá:
a) 100% do procedimento principal;
b) 70% dos realizados por via de acesso distinta;
c) 50% dos realizados pela mesma via.
Parágrafo quarto. Os auxiliares receberão, do valor do cirurgião, trinta por cento para o 1º auxiliar e vinte por \
cento para os demais.
Parágrafo quinto. Os atendimentos de urgência terão acréscimo de 30%, exceto as consultas em pronto-socorro.
CLÁUSULA TERCEIRA - DOS MEDICAMENTOS E PACOTES
Parágrafo primeiro. Os medicamentos seguem a lista da CMED, pelo Preço Fábrica com ICMS de 18%, sem margem.
Parágrafo segundo. O pacote de código 98000001, de até 2 dias, no valor de R$ 4.200,00, inclui medicamentos e \
materiais. Não estão incluídas as OPME.
Parágrafo terceiro. O frasco-ampola aberto será pago integralmente.
CLÁUSULA QUARTA - DOS PRAZOS
Parágrafo primeiro. O credenciado enviará as guias em até noventa dias da data do atendimento.
Parágrafo segundo. A contestação de glosa será feita em 10 dias úteis.
ANEXO I - VALORES DOS PORTES
Porte|Valor
1A|R$ 12,00
7C|R$ 1.433,00
"""

UNRULED = """\
REFERENCIAL DE CUSTOS DE SERVIÇOS DE SAÚDE
1. DA VIGÊNCIA
1.1. Este termo tem vigência de 1º de fevereiro de 2026 a 31 de janeiro de 2027.
2. DAS CIRURGIAS
2.1. Os procedimentos feitos pela mesma via de acesso terão redução de 50%.
2.2. Os procedimentos feitos por vias diferentes terão redução de 30%.
2.3. Nos casos de urgência, a autorização poderá ser pedida em até 2 dias após o atendimento.
3. DOS PREÇOS
Código Descrição Valor
60000694 Diária de enfermaria de 2 leitos R$ 310,00
60001038 Diária de UTI adulto R$ 1.250,00
60023180 Taxa de recuperação 185,00 240,00
4. DAS DISPOSIÇÕES FINAIS
4.1. A diária de acompanhante custa R$ 80,00.
"""

_COLUMNS = {2: (60, 200, 340), 4: (60, 120, 200, 450, 540)}


def pages(text):
    """Drawing commands for each page. Lines with bars become a ruled table."""
    page, y = "", 70
    for paragraph in text.splitlines():
        if y > 720:
            yield page
            page, y = "", 70
        if "|" in paragraph:
            edges = _COLUMNS[len(cells := paragraph.split("|"))]
            page += "".join(making.text_at(x + 4, y + 13, cell) for x, cell in zip(edges, cells, strict=False))
            page += "".join(making.rule(x, y, x, y + 18) for x in edges)
            page += making.rule(edges[0], y, edges[-1], y) + making.rule(edges[0], y + 18, edges[-1], y + 18)
            y += 18
            continue
        for line in textwrap.wrap(paragraph, 74 if paragraph.isupper() else 90):
            page += making.text_at(60, y := y + 14, line, bold=paragraph.isupper())
        y += 8
    yield page


def pdf(text):
    return making.pdf(*pages(text))


def scan(text):
    return making.pdf(*map(making.scanned, pages(text)))


def docx(text):
    def paragraph(words):
        return f"<w:p><w:r><w:t>{escape(words)}</w:t></w:r></w:p>"

    def row(line):
        return f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in line.split('|'))}</w:tr>"

    body = "".join(f"<w:tbl>{row(line)}</w:tbl>" if "|" in line else paragraph(line) for line in text.splitlines())
    return making.docx(body.replace("</w:tbl><w:tbl>", ""))
