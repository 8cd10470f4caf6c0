"""A draft as text, and that text again with each change marked."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lastro import Reason, Wording
from lastro.checking import Finding, claims_in
from lastro.readers import Source

_KEPT_AS_WRITTEN = ("", ".txt", ".text", ".md", ".markdown", ".mdx")
_BINARY = (b"%PDF", b"PK\x03\x04")

_CORRECTED = Wording(
    "factcheck.corrected", en="[Corrected from {source}: {quote}]", pt="[Corrigido conforme {source}: {quote}]"
)
_MARKS = {
    "contradicted": Wording("factcheck.contradicted", en="[Contradicted: {text}]", pt="[Contradito: {text}]"),
    "unsupported": Wording("factcheck.gap", en="[No source for: {text}]", pt="[Sem fonte para: {text}]"),
    "undecided": Wording("factcheck.to_check", en="[To be checked: {text}]", pt="[A conferir: {text}]"),
}


def text_of(draft: Source) -> str:
    """Text and Markdown stay as they were written. Any other format becomes Markdown."""
    draft.document()  # which refuses what cannot be read
    is_text = not (draft.is_table or draft.is_image or draft.data.startswith(_BINARY))
    if is_text and Path(draft.name).suffix.lower() in _KEPT_AS_WRITTEN:
        return draft.text
    return "\n\n".join(_as_markdown(draft)) + "\n"


def revise(draft: str, findings: Sequence[Finding]) -> str:
    """A correction is the source's own words, and a gap is never filled. Marks are in the draft's language."""
    pieces, done = [], 0
    for claim, finding in zip(claims_in(draft), findings, strict=True):
        if finding.verdict == "supported":
            continue
        # A row is marked inside its cells, so that the table keeps its columns.
        parts = [(cell.header, cell.start, cell.end) for cell in claim.cells] or [("", claim.start, claim.end)]
        for header, start, end in parts:
            if mark := _mark(finding, header, draft[start:end]):
                pieces += [draft[done:start], mark.say(claim.statement.language)]
                done = end
    return "".join([*pieces, draft[done:]])


def _mark(finding: Finding, header: str, text: str) -> Reason | None:
    if finding.corrected_cell:
        wrong, value = finding.corrected_cell
        quote = " ".join(value.replace("|", "\\|").split())
        return _CORRECTED(source=finding.citations[0].source, quote=quote) if header == wrong else None
    if finding.corrects:
        cited = finding.citations[0]
        return _CORRECTED(source=cited.source, quote=" ".join(cited.quote.split()))
    return _MARKS[finding.verdict](text=text)


def _as_markdown(draft: Source) -> Iterator[str]:
    above: tuple[str, ...] = ()
    for passage in draft.passages():
        for depth, heading in enumerate(passage.headings, 1):
            if above[:depth] != passage.headings[:depth]:
                yield f"{'#' * min(depth, 6)} {heading}"
        above = passage.headings
        yield f"| {passage.plain} |" if passage.cells else passage.plain
