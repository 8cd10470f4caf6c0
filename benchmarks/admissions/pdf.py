"""Typeset a chart: a page header, then headings, paragraphs and ruled tables."""

from collections.abc import Iterable

from fpdf import FPDF

from .model import Admission

Block = str | list[list[str]]
"""A paragraph, or a table under its first row."""


def typeset(admission: Admission, blocks: Iterable[Block]) -> bytes:
    class Chart(FPDF):
        def header(self) -> None:
            self.set_font("Helvetica", size=9)
            who = f"Paciente: {admission.patient}   Guia: {admission.guide.number}   Leito: 214-B"
            self.multi_cell(0, 5, f"HOSPITAL SINTÉTICO\n{who}", align="L", new_x="LMARGIN", new_y="NEXT")
            self.ln(3)

    chart = Chart()
    chart.add_page()
    for block in blocks:
        if isinstance(block, str):
            chart.multi_cell(0, 5, block, align="L", new_x="LMARGIN", new_y="NEXT")
        else:
            with chart.table(block, line_height=5, text_align="LEFT"):
                pass
        chart.ln(2)
    return bytes(chart.output())
