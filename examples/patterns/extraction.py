"""Extraction: declared fields from a conversation. The model's first reading of the time is sent back."""

import os
from datetime import time

from lastro import Flow, Lastro, Value
from lastro.patterns import NotApplicable, Stated, Text, extraction
from lastro.testing import ScriptedModel


class Lateness(Value):
    arrival: Stated[time] | NotApplicable
    reason: Stated[str] | NotApplicable
    certificate: Stated[str] | NotApplicable


flow = Flow("lateness", roles=[extraction("reading", Lateness)], goal=Lateness)


def stated(value: str, line: int, quote: str) -> dict[str, object]:
    return {"value": value, "citation": {"source": "conversation.txt", "locator": f"line {line}", "quote": quote}}


if __name__ == "__main__":
    chat = Text.of("Ana: vou atrasar, o ônibus quebrou", "Rui: que horas chega?", "Ana: às 9h40")
    rest = {"reason": stated("o ônibus quebrou", 1, "o ônibus quebrou"), "certificate": {"why_not": "None is named."}}
    script = ScriptedModel(
        {"arrival": stated("09:00", 3, "às 9h40"), **rest}, {"arrival": stated("09:40", 3, "às 9h40"), **rest}
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        for field, found in lastro.run(flow, chat).result or ():
            print(field, f"{found.value} ({found.citation.locator})" if isinstance(found, Stated) else found.why_not)
# > arrival 09:40:00 (line 3)
# > reason o ônibus quebrou (line 1)
# > certificate None is named.
