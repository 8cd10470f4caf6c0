"""Small tools for a flow's own arithmetic, matching and reports."""

from lastro.core import exact_json
from lastro.core.text import fold
from lastro.core.values import CENT, OperatorOnly, to_cents
from lastro.core.wording import Language, format_value
from lastro.readers.documents.yaml_text import load_yaml
from lastro.readers.tables.dates import dates_in

__all__ = [
    "CENT",
    "Language",
    "OperatorOnly",
    "dates_in",
    "exact_json",
    "fold",
    "format_value",
    "load_yaml",
    "to_cents",
]
