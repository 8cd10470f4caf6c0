"""What a claim may leave out of a source's sentence. Any phrase not listed here may change its sense."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lastro.inference.claims import lexicon
from lastro.inference.claims.lexicon import words
from lastro.inference.claims.statements import Term

_TIMES = words(
    """manha tarde noite madrugada dia semana mes ano trimestre semestre passado passada ultimo ultima anterior inicio
    fim final meio cedo feira esta nesta neste mesmo mesma prazo turno morning afternoon evening night noon midnight day
    week weekend month year quarter last this same previous early start beginning end time shift"""
)
_PLACES = words(
    """sede filial matriz unidade escritorio sala auditorio predio edificio andar bloco ala setor area departamento
    fabrica planta usina galpao armazem deposito almoxarifado estoque doca patio portaria recepcao oficina obra canteiro
    local linha loja agencia banco cartorio forum tribunal prefeitura escola hotel restaurante refeitorio cozinha porto
    aeroporto terminal estacao centro cidade capital rua avenida endereco fazenda garagem telhado subsolo tanque
    hospital clinica consultorio ambulatorio enfermaria leito quarto pronto posto laboratorio farmacia emergencia casa
    empresa caixa balcao conta sistema portal site headquarters branch unit office room boardroom hall building floor
    wing sector department factory plant warehouse depot storeroom dock yard gate reception lobby desk workshop line
    store shop bank registry court school restaurant canteen kitchen port airport station center centre city town street
    address farm garage roof basement tank clinic ward bed theatre theater lab laboratory pharmacy home company counter
    account system website premises facility refinery mine mill quarry field park stadium gym library museum church
    university campus embassy notary lot bay hangar vault safe corridor entrance exit road highway bridge tower border
    region state country venue cafeteria mina quadra campo parque praca estadio ginasio biblioteca museu igreja
    universidade faculdade estacionamento cofre corredor entrada saida estrada rodovia ponte torre regiao pais bairro
    municipio subestacao plataforma pavilhao salao gabinete delegacia mercado shopping condominio apartamento imovel
    residencia domicilio"""
)
_OCCASIONS = words(
    """reuniao sessao assembleia encontro audiencia votacao cerimonia evento visita consulta plantao cirurgia operacao
    procedimento exame internacao admissao vistoria inspecao auditoria manutencao viagem almoco expediente meeting
    session assembly hearing vote ceremony event visit call appointment surgery operation procedure exam admission
    inspection audit maintenance trip lunch"""
)
_BY_ITS_ENDING = re.compile(r"\w+(?:(?:scop|tom|plast)(?:ia|y)|aria|room|house|yard|shop)")
"""A medical procedure, or a place."""
_PARTIES = words(
    """fornecedor fornecedora cliente paciente funcionario funcionaria empregado colaborador gerente diretor diretora
    diretoria conselho comite equipe auditor auditoria contador medico contratada prestador transportadora financeiro
    juridico supplier vendor client customer patient employee worker manager director board committee team auditor
    accountant doctor contractor carrier finance"""
)
_MEANS = lexicon.MEANS | words("dinheiro cheque cartao correio cash check card mail post phone wire")
_HEADS = {
    "in": _PLACES | _OCCASIONS | _MEANS,
    "during": _OCCASIONS,
    "after": _OCCASIONS,
    "to": _PARTIES | _PLACES,
    "from": _PARTIES | _PLACES,
    "with": _PARTIES,
    "via": _MEANS,
}


def is_circumstance(phrase: Sequence[Term], *, is_fronted: bool) -> bool:
    """Whether it only says when, where, by what means or with whom. "Para o fornecedor, ..." gives an opinion."""
    link = phrase[0].link
    if is_time(phrase):
        return True
    if link not in _HEADS or (is_fronted and link in ("to", "with")):
        return False
    noun = [phrase[0], *takewhile(lambda term: not term.follows_of, phrase[1:])]
    named = [term.token for term in noun if not (term.token.quantity or term.token.plain in _TIMES)]
    is_listed = any(
        not _HEADS[link].isdisjoint(_singulars(each.plain)) or _BY_ITS_ENDING.fullmatch(each.plain)
        for each in (*named[:1], *named[-1:])  # the head comes first in Portuguese, and last in English
    )
    return is_listed or (bool(named) and all(each.text[0].isupper() for each in named))


def is_time(phrase: Sequence[Term]) -> bool:
    link = phrase[0].link
    is_linked = link in ("in", "when", "during", "after", "done to") or (link == "to" and phrase[0].token.is_a_time)
    return (is_linked or phrase[0].token.plain in ("manha", "tarde", "noite")) and all(
        term.token.is_a_time or term.token.plain in _TIMES or _is_ordinal(term) for term in phrase
    )


def _is_ordinal(term: Term) -> bool:
    return bool(term.token.quantity and term.token.quantity.kind == "ordinal")


def _singulars(word: str) -> set[str]:
    return {word, word.removesuffix("s"), word.removesuffix("es")}
