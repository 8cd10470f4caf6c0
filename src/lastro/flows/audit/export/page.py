"""The page: one self-contained HTML file, fit to print and to send to the other party."""

import html
import re
from collections.abc import Iterable

from lastro import Citation
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Report
from lastro.reports import render_page

_XML_FIELD = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)[^<>]*>(?:<!\[CDATA\[(.*?)]]>|([^<]*))</", re.DOTALL)


def as_html(report: Report, case: str, words: Words) -> str:
    verdicts = [item.verdict for item in report.items]
    cited = {
        "contract": _once(each for verdict in verdicts for each in verdict.contract),
        "clause": _once(each for verdict in verdicts for each in verdict.clauses),
        "chart": _once(each for verdict in verdicts for each in verdict.chart),
        "bill": _once(each for verdict in verdicts for each in verdict.bill),
    }
    everything = (citation for citations in cited.values() for citation in citations)
    rules = {rule for verdict in verdicts for rule in (*verdict.passed, *(glosa.rule for glosa in verdict.glosas))}

    return render_page(
        __package__,
        words,
        report=report,
        case=case,
        sections={
            label: [item for item in report.items if item.verdict.label == label]
            for label in ("indevido", "inconclusivo", "devido")
        },
        cited=cited,
        anchors={citation: f"c{number}" for number, citation in enumerate(everything, 1)},
        rules=sorted(rules),
        xml_fields=_xml_fields,
    )


def _once(citations: Iterable[Citation]) -> list[Citation]:
    return sorted(dict.fromkeys(citations), key=_in_reading_order)


def _in_reading_order(citation: Citation) -> tuple[str, str, list[int]]:
    numbers = re.findall(r"[0-9]{1,9}", citation.clause or citation.locator)
    return citation.source, citation.version, list(map(int, numbers))


def _xml_fields(citation: Citation) -> list[tuple[str, str]]:
    """A quote from a TISS file as names and values, which a person reads more easily than tags."""
    if citation.row or not citation.quote.startswith("<"):
        return []
    return [(name, literal or html.unescape(text)) for name, literal, text in _XML_FIELD.findall(citation.quote)]
