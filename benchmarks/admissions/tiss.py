"""Write a guide as a TISS lot."""

import hashlib
from collections.abc import Collection
from typing import Any

from lxml import etree

from .model import DAY, Admission, Guide, Line

NAMESPACE = "http://www.ans.gov.br/padroes/tiss/schemas"
EXPENSES = {"drug": "02", "material": "03", "bed": "05", "fee": "07", "opme": "08"}
PROVIDER, PAYER = {"codigoPrestadorNaOperadora": "900001"}, "999999"


def lot(admission: Admission, guide: Guide, faults: Collection[str] = ()) -> bytes:
    """With R01 among the faults it breaks its schema, and with R02 its hash."""
    root = etree.Element(f"{{{NAMESPACE}}}mensagemTISS", nsmap={"ans" if guide.lot % 2 else None: NAMESPACE})
    transaction = {
        "tipoTransacao": "ENVIO_LOTE_GUIAS",
        "sequencialTransacao": guide.lot,
        "dataRegistroTransacao": admission.received - (admission.guide.lot - guide.lot) * DAY,
        "horaRegistroTransacao": "09:00:00",
    }
    header = {
        "identificacaoTransacao": transaction,
        "origem": {"identificacaoPrestador": PROVIDER},
        "destino": {"registroANS": PAYER},
        "Padrao": admission.version,
    }
    others = [_guide(other, other.guide) for other in admission.others if guide is admission.guide]
    guides = {"guiaResumoInternacao": [_guide(admission, guide, accident="7" if "R01" in faults else "9"), *others]}
    _add(root, "cabecalho", header)
    _add(root, "prestadorParaOperadora", {"loteGuias": {"numeroLote": guide.lot, "guiasTISS": guides}})
    text = "".join(root.itertext()) + ("edited" if "R02" in faults else "")
    digest = hashlib.md5(text.encode(admission.hash_encoding), usedforsecurity=False).hexdigest()
    _add(root, "epilogo", {"hash": digest.upper() if guide.lot % 3 else digest})
    return etree.tostring(root, encoding="ISO-8859-1", xml_declaration=True, pretty_print=True)


def _add(parent: etree._Element, name: str, value: Any) -> None:
    if isinstance(value, list):
        for each in value:
            _add(parent, name, each)
    elif value not in (None, ""):
        element = etree.SubElement(parent, f"{{{NAMESPACE}}}{name}")
        if isinstance(value, dict):
            for key, inner in value.items():
                _add(element, key, inner)
        else:
            element.text = str(value)


def _guide(admission: Admission, guide: Guide, accident: str = "9") -> dict[str, Any]:
    named = admission.version < "4"
    lines = list(enumerate(guide.in_sequence, 1))
    procedures = [_procedure(*each) for each in lines if each[1].item.kind not in EXPENSES]
    expenses = [_expense(*each) for each in lines if each[1].item.kind in EXPENSES]
    return {
        "cabecalhoGuia": {"registroANS": PAYER, "numeroGuiaPrestador": guide.number},
        "numeroGuiaSolicitacaoInternacao": guide.request,
        "dadosAutorizacao": {"dataAutorizacao": guide.start.date() - 10 * DAY, "senha": guide.senha},
        "dadosBeneficiario": {
            "numeroCarteira": guide.card,
            "atendimentoRN": "N",
            "nomeBeneficiario": admission.patient if named else None,
        },
        "dadosExecutante": {
            "contratadoExecutante": PROVIDER | {"nomeContratado": "Hospital Sintético" if named else None},
            "CNES": "9999999",
        },
        "dadosInternacao": {
            "caraterAtendimento": 2 if guide.urgent else 1,
            "tipoFaturamento": guide.billing,
            "dataInicioFaturamento": guide.start.date(),
            "horaInicioFaturamento": guide.start.time(),
            "dataFinalFaturamento": guide.end.date(),
            "horaFinalFaturamento": guide.end.time(),
            "tipoInternacao": 2,
            "regimeInternacao": 1,
        },
        "dadosSaidaInternacao": {"indicadorAcidente": accident, "motivoEncerramento": 21 if guide.billing == 1 else 12},
        "procedimentosExecutados": {"procedimentoExecutado": procedures} if procedures else None,
        "valorTotal": {"valorTotalGeral": f"{sum(line.total for line in guide.lines):.2f}"},
        "outrasDespesas": {"despesa": expenses} if expenses else None,
    }


def _when(line: Line) -> dict[str, Any]:
    start, end = line.hours or (None, None)
    return {"dataExecucao": line.day, "horaInicial": start, "horaFinal": end}


def _amounts(line: Line) -> dict[str, str]:
    return {
        "reducaoAcrescimo": f"{line.factor:.2f}",
        "valorUnitario": f"{line.unit:.2f}",
        "valorTotal": f"{line.total:.2f}",
    }


def _procedure(sequence: int, line: Line) -> dict[str, Any]:
    item = line.item
    return {
        "sequencialItem": sequence,
        **_when(line),
        "procedimento": {
            "codigoTabela": item.table,
            "codigoProcedimento": item.code,
            "descricaoProcedimento": item.description,
        },
        "quantidadeExecutada": line.quantity,
        "viaAcesso": line.access,
        **_amounts(line),
        "identEquipe": line.member and {"identificacaoEquipe": _member(*line.member)},
    }


def _member(role: str, registration: str) -> dict[str, Any]:
    return {
        "grauPart": role,
        "codProfissional": {"codigoPrestadorNaOperadora": registration},
        "nomeProf": f"Profissional {registration}",
        "conselho": "06",
        "numeroConselhoProfissional": registration,
        "UF": "35",
        "CBOS": "225225",
    }


def _expense(sequence: int, line: Line) -> dict[str, Any]:
    service = {
        **_when(line),
        "codigoTabela": line.item.table,
        "codigoProcedimento": line.item.code,
        "quantidadeExecutada": line.quantity,
        "unidadeMedida": "036",
        **_amounts(line),
        "descricaoProcedimento": line.item.description,
        "registroANVISA": line.anvisa,
    }
    return {"sequencialItem": sequence, "codigoDespesa": EXPENSES[line.item.kind], "servicosExecutados": service}
