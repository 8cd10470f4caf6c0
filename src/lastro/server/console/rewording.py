"""Stored sentences name facts, files and settings as a terminal's user would type them. These are for a browser's."""

import re
from pathlib import PureWindowsPath
from typing import Any

from lastro.core.wording import Language, Reason, Wording, format_value
from lastro.knowledge.facts.rows import SEMANTIC_ID
from lastro.server.console.vocabulary import knows, predicate, word
from lastro.server.forms.built_in import label_of

DAY = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_ABSOLUTE = re.compile(r"(/|\\\\|[A-Za-z]:\\)[^\n]+\.\w+")

_INSTEAD = {
    f"voucher.advice.{motive}": Wording(f"console.advice.{motive}", en, pt)
    for motive, en, pt in (
        (
            "mapeamento",
            'Give "{detail}" a cost centre valid on that day, in the register or under "Settle it here".',
            'Dê a "{detail}" um centro de custo válido no dia, no cadastro ou em "Resolver aqui".',
        ),
        (
            "moeda_invalida",
            "The currency is {detail}. Have the provider correct it, or have Accounting give the amount in reais here.",
            "A moeda é {detail}. Peça a correção ao provedor, ou a Contabilidade informa aqui o valor em reais.",
        ),
        (
            "divergencia",
            "Read {detail:date} again or correct its total. Accounting can release the day here, as it is.",
            "Reconsulte {detail:date} ou corrija o total. A Contabilidade pode liberar aqui o dia como está.",
        ),
        (
            "periodo_fechado",
            "{detail} is not open. Have it opened, or confirm a proposal to post in the open period.",
            "{detail} não está aberto. Peça a abertura, ou confirme uma proposta de lançar no período aberto.",
        ),
    )
} | {
    "forbidden": Wording(
        "console.forbidden",
        en="Your roles ({roles}) do not let you {permission}.",
        pt="Seus papéis ({roles}) não permitem {permission}.",
    ),
    "tiss.for_a_person": Wording(
        "console.for_a_person",
        en="{amount:money} is neither appealed nor accepted. Find its evidence, or decide it in recurso.xlsx. "
        "Then start the appeal again, with the same files and what you added.",
        pt="Falta recorrer ou acatar {amount:money}. Localize as evidências, ou decida no recurso.xlsx. "
        "Depois, inicie o recurso de novo, com os mesmos arquivos e o que você acrescentou.",
    ),
    "tiss.no_deadline": Wording(
        "console.no_deadline",
        en="The deadline is unknown, as no confirmed term of the contract sets one. "
        'Start the appeal again, with the same files and the "Last day to appeal".',
        pt="O prazo é desconhecido, pois nenhum termo confirmado do contrato o fixa. "
        'Inicie o recurso de novo, com os mesmos arquivos e o "Último dia para recorrer".',
    ),
    "input_invalid": Wording("console.input_invalid", en="{problems:sentences}", pt="{problems:sentences}"),
}
_KINDS = {"roles": "recipient", "flow": "flow", "permission": "permission"}


def said(reason: Reason, language: Language) -> str:
    def reworded(code: str, values: dict[str, Any]) -> dict[str, Any]:
        instead = _INSTEAD[code].code if code in _INSTEAD else code
        return {"code": instead, "values": {name: plain(code, name, each) for name, each in values.items()}}

    def plain(code: str, name: str, value: Any) -> Any:
        match value:
            case list():
                return [plain(code, name, each) for each in value]
            case {"code": str(inner), "values": dict(values)}:
                return reworded(inner, values)
            case str() if name in ("what", "about") and SEMANTIC_ID.fullmatch(value.partition(" ")[0]) and " " in value:
                subject, _, about = value.partition(" ")
                return f"“{predicate(about).say(language)}” ({subject.partition(':')[2]})"
            case str() if name in _KINDS and knows(_KINDS[name], value):
                return word(_KINDS[name], value).say(language)
            case str() if name == "field" and (code == "invalid_field" or code.startswith("form.")):
                return _label(value).say(language)
            case str() if value.startswith("--") and knows("option", option := value.partition(" ")[0]):
                return f"“{word('option', option).say(language)}”"
            case str() if DAY.fullmatch(value):
                return format_value(value, "date", language)
            case str() if code.startswith("voucher.") and _ABSOLUTE.fullmatch(value):
                return PureWindowsPath(value).name  # which takes either separator
        return value

    return Reason(**reworded(reason.code, reason.values)).say(language)


def _label(field: str) -> Reason:
    """What the form calls it: `Answer.due` is "Amount to pay"."""
    name = field.rpartition(".")[2]
    return label_of(field) or (word("field", name) if knows("field", name) else Reason.of(field))
