"""Sequence: fixed stages, where code and a model take turns on the same text."""

import os

from lastro import Flow, Lastro, Value, role
from lastro.patterns import model_role, sequence
from lastro.testing import ScriptedModel


class Notice(Value):
    text: str


@role(never="reword")
def tidy(text: str) -> str:
    return " ".join(text.split())


@model_role(never="add a fact")
def translate(text: str) -> str:
    """Translate the text into English."""


@role(never="reword")
def sign(text: str) -> Notice:
    return Notice(text=f"{text} (Accounts payable)")


flow = Flow("notice", roles=[sequence("stages", tidy, translate, sign)], goal=Notice)

if __name__ == "__main__":
    script = ScriptedModel("Invoice 7 was paid.")
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        print(lastro.run(flow, "A nota 7\n   foi paga.").result)
# > text='Invoice 7 was paid. (Accounts payable)'
