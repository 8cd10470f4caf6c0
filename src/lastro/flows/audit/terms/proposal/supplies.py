"""What contracts regularly say of drugs, materials, daily rates, packages and deadlines."""

import re
from collections.abc import Iterator

from lastro.flows.audit.terms.proposal.sentences import CODE, PERCENT, Sentence, codes_in, signed
from lastro.flows.audit.terms.syntax import Entry

_KINDS = {
    "medicamento": r"medicamentos?",
    "material": r"materia(?:l|is)(?! especia)(?: descartave(?:l|is)| de consumo| hospitalares| medico-hospitalares)*",
    "opme": r"opmes?|orteses?|proteses?|materiais especiais",
    "diaria": r"diarias?",
    "outros": r"taxas?|gases(?: medicinais)?|gasoterapia",
    "procedimento": r"honorarios?|exames?",
}
_UNQUALIFIED = (
    r"(?=[,;:.)]|$| (?:e|serao|sera|sao|terao|devem|deverao|seguem|seguirao|obedecerao|pel[oa]|conforme|passam"
    r"|(?:utilizad|administrad|fornecid|consumid)os? ?"
    r"(?:,|ser|sao|[nd]o (?:atendimento|procedimento)|na internacao))\b)"
)
_COLUMNS = {"PF": r"\bpfb?\b|preco (?:de |do )?fabrica", "PMC": r"\bpmc\b|preco maximo ao consumidor"}
_ICMS = re.compile(r"(?:icms(?: de)?|\bpf|\bpmc) (\d\d?(?:,\d)?) ?%")
_INCLUDES = re.compile(r"inclu[ií]|inclus[oa]|compreende|abrange|contempla|engloba")
_EXCLUDES = re.compile(
    r"nao (?:estao |esta |sao |se )?(?:inclu|compreend|abrang|contempl)|exclu|exce[tc]|salvo|\ba parte|separad"
)
_THE_PAYERS_TURN = "respo|analis|julg|decid|apreci|informar|comunicar|notificar|auditad"
_MARGIN = r"acresc|\bmais\b|\+|deflator|desconto|redutor|margem|\btaxa"
_FIXED_EDITION = r"fixad|congelad|edicao (?:n|\d|de)|\b20\d\d\b"
_LIMITED = r"\blimit|\bunidades?\b|\bate (?!\d+ dias)|primeir[oa]s?\b|\bquando\b|desde que"
_SERVICE = "atendimento|realizacao|execucao|prestacao"
_DAILY_CODES = "6000"


def reference_table(sentence: Sentence) -> Iterator[Entry]:
    for text in re.split(r";|,? e (?=os (?:materiais|medicamentos))", sentence.text):
        part = sentence.part(text.strip())
        references = [name for name in ("brasindice", "simpro", "cmed") if part.has(name)]
        columns = [name for name, pattern in _COLUMNS.items() if part.has(pattern)]
        kinds = [kind for kind in ("medicamento", "material") if _names_all_of(kind, part.text)]
        if (
            len(references) != 1
            or len(columns) != 1
            or not kinds
            or part.has(f"restrit|generic|oncolog|{_FIXED_EDITION}")
        ):
            continue
        icms = _ICMS.search(part.text) if references == ["cmed"] else None
        margins = [signed(each) for each in PERCENT.finditer(part.text) if not icms or each.start() != icms.start(1)]
        unstated = not margins and part.has(_MARGIN) and not part.has(r"\bsem\b")
        if unstated or len(margins) > 1 or None in margins or (references == ["cmed"] and not icms):
            continue
        yield {
            "tipo": "tabela",
            "itens": {"tipos": kinds},
            "referencia": references[0],
            "coluna": f"{columns[0]} {icms[1]}%" if icms else columns[0],
            "ajuste": margins[0] if margins else "0",
        }


def opme(sentence: Sentence) -> Iterator[Entry]:
    if _names_all_of("opme", sentence.text) and sentence.has("nota fiscal|notas fiscais") and not sentence.amounts:
        margins = [signed(each) or "-" for each in PERCENT.finditer(sentence.text)]
        if len(margins) == 1 and not margins[0].startswith("-"):
            yield {"tipo": "opme", "itens": {"tipos": ["opme"]}, "taxa": margins[0]}
        elif not margins and not sentence.has("valor|preco|custo"):
            yield {"tipo": "opme", "itens": {"tipos": ["opme"]}}


def vial_waste(sentence: Sentence) -> Iterator[Entry]:
    if not sentence.has("frasco|ampola") or sentence.has(
        r"estabilidade|multidose|exceto|salvo|(?:frasco|ampola)s? de "
    ):
        return
    by_dose = sentence.has(r"(?:apenas|somente) (?:a|pela) (?:dose|fracao|quantidade)|fracionad|sobras? nao")
    if by_dose != sentence.has(r"integral|inteir[oa]") and (by_dose or not sentence.has(r"\bnao\b")):
        yield {"tipo": "sobra", "itens": {"tipos": ["medicamento"]}, "paga": not by_dose}


def discharge_day(sentence: Sentence) -> Iterator[Entry]:
    day = r"(?:dia|diaria|data|nao [oa]) d[ae] (?:alta|saida)"
    if not (sentence.has(day) and sentence.is_about("diaria")) or sentence.has(
        r"exceto|salvo|obito|\d ?h|apos|caso|quando|\buti\b"
    ):
        return
    unpaid = rf"nao (?:se )?(?:ser|e |gera|cabe|haver|pag|cobr|cont|comput|remuner)|(?:exclu\w+(?:-se)?) [oa] {day}"
    if sentence.has(unpaid + r"|nao [oa] (?:dia )?d[ae] (?:alta|saida)"):
        yield {"tipo": "diaria_de_alta", "paga": False}
    elif sentence.has(rf"{day} (?:sera|e) (?:pag|cobrad|remunerad|devid)"):
        yield {"tipo": "diaria_de_alta", "paga": True}


def deadline(sentence: Sentence) -> Iterator[Entry]:
    if len(sentence.days) != 1 or sentence.has("uteis|exceto|salvo"):
        return
    entry = {"tipo": "prazo", "dias": sentence.days[0]}
    if sentence.has(r"recurs|recorrer|contest|impugn"):
        if sentence.is_about("glosa") and not sentence.has(rf"{_THE_PAYERS_TURN}|\bpag(?:o|a|ar)"):
            yield entry | {"para": "recurso"}
    elif sentence.has("autoriza|senha"):
        if (
            sentence.has("urgencia|emergencia")
            and sentence.has("apos|posterior|contados")
            and not sentence.has("valid")
        ):
            yield entry | {"para": "autorizacao"}
    elif sentence.has(r"\b(?:fatura|conta|guia|cobranca)s?\b") and sentence.has("apresent|envi|entreg|encaminh|remet"):
        counted = sentence.text.partition(" dias")[2][:90]
        starts = [
            name for name, words in (("alta", r"\balta\b"), ("atendimento", _SERVICE)) if re.search(words, counted)
        ]
        if starts and not re.search(
            f"{_THE_PAYERS_TURN}|pagamento|paga|reapresent|devol", sentence.text.partition(" dias")[0]
        ):
            yield entry | {"para": "faturamento"} | ({"a_partir_de": starts[0]} if len(starts) == 1 else {})


def prior_authorisation(sentence: Sentence) -> Iterator[Entry]:
    if sentence.has("(?:depende|exige|necessita|requer)m?(?: de)? (?:autorizacao previa|previa autorizacao)"):
        subject = re.split("depende|exige|necessita|requer", sentence.text)[0].strip()
        if scope := _scope(codes_in(subject), ["opme"] * _names_all_of("opme", subject)):
            yield {"tipo": "autorizacao", "itens": scope}


def bundle(clause: Sentence) -> Iterator[Entry]:
    """Of a whole clause, since what is left out comes in a sentence of its own."""
    kept, left_out = _before_and_after_exclusions(clause.text)
    if not (verb := _INCLUDES.search(kept)) or re.search(rf"\bnao\b|{_LIMITED}", kept):
        return
    codes = codes_in(kept)
    excluded = _mentioned(left_out)
    if left_out and not excluded:
        return
    entry: Entry
    if "pacote" in kept and len(codes_in(kept[: verb.start()])) == 1 and len(clause.days) <= 1:
        listed = kept[verb.end() :]
        kinds = [kind for kind in ("medicamento", "material", "opme") if _names_all_of(kind, listed)]
        kinds += ["outros"] * bool(re.search(r"taxas(?:,| e) gases", listed))
        entry = {"tipo": "pacote", "codigo": codes[0], "inclui": _scope(codes[1:], kinds)}
        entry |= {"dias": clause.days[0]} if clause.days else {}
    elif "diaria" in kept and not re.search(r"pacote|taxas? de sala", kept):
        rates = [code for code in codes if code.startswith(_DAILY_CODES)]
        if not rates and re.search(r"diarias? (?:d[eao]|em|compacta|global)\b(?! internacao)", kept):
            return
        included = _scope([code for code in codes if code not in rates], [])
        entry = {"tipo": "inclusao", "itens": _scope(rates, [] if rates else ["diaria"]), "inclui": included}
    elif "taxa" in kept and len(fees := codes_in(kept[: verb.start()])) == 1 and CODE.search(kept, verb.end()):
        entry = {"tipo": "inclusao", "itens": _scope(fees, []), "inclui": _scope(codes[1:], [])}
    else:
        return
    if entry["inclui"]:
        yield entry | ({"exclui": excluded} if excluded else {})


def _before_and_after_exclusions(text: str) -> tuple[str, str]:
    """What is left out follows the verb, or else opens its sentence: `As OPME não estão incluídas`."""
    if not (verb := _EXCLUDES.search(text)):
        return text, ""
    cut = verb.start()
    if not _mentioned(re.split(r"[.;] ", text[cut:])[0]):
        cut = max(text.rfind(". ", 0, cut), text.rfind(";", 0, cut), 0)
    return text[:cut], text[cut:]


def _mentioned(text: str) -> Entry:
    """Any mention leaves out the whole kind, which errs towards paying."""
    return _scope(codes_in(text), [kind for kind, words in _KINDS.items() if re.search(words, text)])


def _names_all_of(kind: str, text: str) -> bool:
    """`Medicamentos de alto custo` are only some of the drugs, and nothing in a bill says which."""
    return bool(re.search(rf"\b(?:{_KINDS[kind]}){_UNQUALIFIED}", text))


def _scope(codes: list[str], kinds: list[str]) -> Entry:
    return {name: listed for name, listed in (("codigos", codes), ("tipos", kinds)) if listed}
