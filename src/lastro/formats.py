"""Small tools for a flow's own arithmetic, matching and reports."""

from lastro.core import exact_json
from lastro.core.faults import fault_of
from lastro.core.text import fold
from lastro.core.values import CENT, OperatorOnly, to_cents
from lastro.core.wording import Language, format_value
from lastro.readers.json_text import load_json
from lastro.readers.tables.dates import dates_in
from lastro.readers.xml_text import load_xml
from lastro.readers.yaml_text import compose_yaml, load_yaml

__all__ = [
    "CENT",
    "Language",
    "OperatorOnly",
    "compose_yaml",
    "dates_in",
    "exact_json",
    "fault_of",
    "fold",
    "format_value",
    "load_json",
    "load_xml",
    "load_yaml",
    "to_cents",
]
