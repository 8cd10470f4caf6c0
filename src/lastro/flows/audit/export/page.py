"""The page: one self-contained HTML file, fit to print and to send to the other party."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable

from lastro import Citation
from lastro.flows.audit.deciding.rulings import BY_A_PERSON
from lastro.flows.audit.export.words import Words
from lastro.flows.audit.report import Report, totals_of
from lastro.reports import render_page

_XML_FIELD = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)[^<>]*>(?:<!\[CDATA\[(.*?)]]>|([^<]*))</", re.DOTALL)


def as_html(report: Report, case: str, words: Words) -> str:
    verdicts = [item.verdict for item in report.items]
    cited = {
        "contract": _once(each for verdict in verdicts for each in verdict.contract),
        "clause": _once(each for verdict in verdicts for each in verdict.clauses),
        "chart": _once(each for verdict in verdicts for each in verdict.chart),
        "grounds": _once(each for verdict in verdicts for each in verdict.grounds),
        "bill": _once(each for verdict in verdicts for each in verdict.bill),
        "precedent": _once(each.citation for item in report.items for each in item.precedents),
    }
    everything = (citation for citations in cited.values() for citation in citations)
    rules = {rule for verdict in verdicts for rule in (*verdict.passed, *(glosa.rule for glosa in verdict.glosas))}

    in_order = sorted(report.items, key=lambda item: -abs(item.verdict.pending))  # the rest keep the bill's order
    rulings = defaultdict(list)
    for item in report.items:
        if item.ruling:
            rulings[item.ruling].append(item)

    return render_page(
        __package__,
        words,
        report=report,
        case=case,
        sections={
            label: [item for item in in_order if item.verdict.label == label]
            for label in ("indevido", "inconclusivo", "devido")
        },
        rulings=[(ruling, items, totals_of(items)) for ruling, items in rulings.items()],
        cited=cited,
        anchors={citation: f"c{number}" for number, citation in enumerate(everything, 1)},
        rules=sorted(rules - {BY_A_PERSON}),
        xml_fields=xml_fields,
    )


def _once(citations: Iterable[Citation]) -> list[Citation]:
    return sorted(dict.fromkeys(citations), key=_in_reading_order)


def _in_reading_order(citation: Citation) -> tuple[str, str, list[int]]:
    numbers = re.findall(r"[0-9]{1,9}", citation.clause or citation.locator)
    return citation.source, citation.version, list(map(int, numbers))


def xml_fields(citation: Citation) -> list[tuple[str, str]]:
    """A quote from a TISS file as names and values, which a person reads more easily than tags."""
    if citation.row or not citation.quote.startswith("<"):
        return []
    return [(name, literal or html.unescape(text)) for name, literal, text in _XML_FIELD.findall(citation.quote)]
