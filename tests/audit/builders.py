"""Small synthetic bills, contracts and charts. By default they agree: one unit at R$ 100,00, recorded and priced."""

import hashlib
import re
from decimal import Decimal
from html import escape, unescape

NAMESPACE = "http://www.ans.gov.br/padroes/tiss/schemas"
CODE, DAY, GUIDE = "70000001", "2026-09-17", "0001"


def tags(**fields):
    return "".join(f"<{name}>{value}</{name}>\n" for name, value in fields.items() if value is not None)


def _amounts(quantity, unit, factor, total):
    total = total or f"{Decimal(quantity) * Decimal(unit) * Decimal(factor):.2f}"
    return tags(quantidadeExecutada=quantity, reducaoAcrescimo=factor, valorUnitario=unit, valorTotal=total)


def expense(
    quantity=1, unit="100.00", *, total=None, factor="1.00", code=CODE, table="19", day=DAY, kind="03", sequence=None,
    description="Material",
):  # fmt: skip
    service = tags(dataExecucao=day, codigoTabela=table, codigoProcedimento=code)
    service += _amounts(quantity, unit, factor, total) + tags(descricaoProcedimento=escape(description))
    return tags(despesa=tags(sequencialItem=sequence, codigoDespesa=kind, servicosExecutados=service))


def procedure(quantity=1, unit="100.00", *, total=None, factor="1.00", code=CODE, day=DAY, member=None):
    what = tags(codigoTabela="22", codigoProcedimento=code, descricaoProcedimento="Cirurgia")
    team = member and tags(identificacaoEquipe=tags(grauPart=member[0], numeroConselhoProfissional=member[1]))
    content = tags(dataExecucao=day, procedimento=what) + _amounts(quantity, unit, factor, total)
    return tags(procedimentoExecutado=content + tags(identEquipe=team))


def guide(*items, number=GUIDE, total=None, stay=("2026-09-15", "2026-09-20"), billing="4", closing="12"):
    added = sum(map(Decimal, re.findall(r"<valorTotal>(-?[\d.]+)<", "".join(items))), Decimal("0.00"))
    return tags(
        guiaResumoInternacao=tags(
            cabecalhoGuia=tags(numeroGuiaPrestador=number),
            dadosBeneficiario=tags(numeroCarteira="555000111", nomeBeneficiario="Paciente Fictício"),
            dadosInternacao=tags(tipoFaturamento=billing, dataInicioFaturamento=stay[0], dataFinalFaturamento=stay[1]),
            dadosSaidaInternacao=tags(motivoEncerramento=closing),
            procedimentosExecutados="".join(item for item in items if item.startswith("<proc")) or None,
            valorTotal=tags(valorTotalGeral=total or added),
            outrasDespesas="".join(item for item in items if item.startswith("<despesa")) or None,
        )
    )


def lot(*guides, version="4.01.00", hashed_in="latin-1", provider=None):
    origin = provider and tags(identificacaoPrestador=tags(codigoPrestadorNaOperadora=provider))
    body = tags(
        cabecalho=tags(origem=origin, Padrao=version),
        prestadorParaOperadora=tags(loteGuias=tags(numeroLote="7", guiasTISS="".join(guides))),
    )
    leaves = "".join(unescape(text) for _, text in re.findall(r"<([\w-]+)>([^<]*)</\1>", body))
    digest = hashlib.md5(leaves.encode(hashed_in, "replace")).hexdigest()
    return f'<mensagemTISS xmlns="{NAMESPACE}">\n{body}{tags(epilogo=tags(hash=digest))}</mensagemTISS>\n'


def bill(*items, version="4.01.00", **of_the_guide):
    return lot(guide(*items, **of_the_guide), version=version)


def price(value="100,00", *, code=CODE, table="", clause="", first="", last=""):
    return f"{table};{code};Item;{value};{clause};{first};{last}\n"


def prices(*rows):
    return "tabela;codigo;descricao;valor;clausula;vigencia_inicio;vigencia_fim\n" + "".join(rows)


def event(quantity=1, status="administrado", *, code=CODE, day=DAY, guide=GUIDE):
    return f"{guide};{code};Item;{day};{quantity};{status}\n"


def events(*rows):
    return "guia;codigo;descricao;data;quantidade;situacao\n" + "".join(rows)


def amounts(item):
    """(due, refused, pending)"""
    return tuple(Decimal(item[name]) for name in ("due", "refused", "pending"))
