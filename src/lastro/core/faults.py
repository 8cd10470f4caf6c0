"""What pydantic finds wrong with a value, in both languages."""

from pydantic_core import ErrorDetails

from lastro.core.wording import Reason

_PORTUGUESE = {
    "missing": "é obrigatório",
    "extra_forbidden": "não é um campo conhecido",
    "greater_than_equal": "deve ser no mínimo {ge}",
    "greater_than": "deve ser maior que {gt}",
    "less_than_equal": "deve ser no máximo {le}",
    "less_than": "deve ser menor que {lt}",
    "too_short": "tem itens de menos (o mínimo é {min_length})",
    "too_long": "tem itens demais (o máximo é {max_length})",
    "literal_error": "deve ser um destes: {expected}",
    "enum": "deve ser um destes: {expected}",
    "string_pattern_mismatch": "não está no formato esperado",
    "string_too_short": "é curto demais (o mínimo de caracteres é {min_length})",
    "string_too_long": "é longo demais (o máximo de caracteres é {max_length})",
    "string_": "deve ser um texto",
    "decimal_max_places": "aceita no máximo {decimal_places} casas decimais",
    "decimal_max_digits": "tem dígitos demais",
    "decimal_whole_digits": "tem dígitos demais",
    "decimal_": "deve ser um número",
    "float_": "deve ser um número",
    "finite_number": "deve ser um número",
    "int_": "deve ser um número inteiro",
    "bool_": "deve ser sim ou não (true ou false)",
    "datetime_": "deve ser uma data com hora",
    "date_": "deve ser uma data válida",
    "list_": "deve ser uma lista",
    "tuple_": "deve ser uma lista",
    "dict_": "deve ser um conjunto de campos",
    "model_": "deve ser um conjunto de campos",
}
"""By how the fault's type starts. The first that fits is taken."""


def fault_of(error: ErrorDetails) -> Reason:
    """Without the value, which may be personal. A validator's own words are quoted."""
    details, english = error.get("ctx", {}), error["msg"].removeprefix("Value error, ")
    for said in getattr(details.get("error"), "args", ()):
        if isinstance(said, Reason):
            return Reason.in_both(en=said.say("en").rstrip("."), pt=said.say("pt").rstrip("."))
    portuguese = next((text for start, text in _PORTUGUESE.items() if error["type"].startswith(start)), None)
    try:
        return Reason.in_both(
            en=english, pt=portuguese.format(**details).replace("' or '", "', '") if portuguese else english
        )
    except KeyError:  # a custom fault under one of these names
        return Reason.of(english)
