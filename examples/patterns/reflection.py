"""Reflection: a writer with a skill, a critic, and a limit on drafts."""

import os
from pathlib import Path

from lastro import Flow, Lastro, Value
from lastro.patterns import Critique, model_role, reflection
from lastro.testing import ScriptedModel, tool_call


class Letter(Value):
    text: str


@model_role(never="invent a fact", skills=Path(__file__).parent / "skills")
def writer(facts: str, last: Letter | None, critique: Critique | None) -> Letter:
    """Write to the supplier. If there is a critique of your last letter, mend what it names."""


@model_role(never="rewrite the letter")
def critic(facts: str, letter: Letter) -> Critique:
    """List each fact that the letter leaves out or gets wrong."""


flow = Flow("letter", roles=[reflection("drafting", writer, critic, drafts=3)], goal=Letter)

if __name__ == "__main__":
    script = ScriptedModel(
        tool_call("read_skill", name="supplier-notice"),
        Letter(text="We withheld R$ 130,00 of invoice 7."),
        Critique(problems=["It gives no reason and no deadline."]),
        Letter(text="We withheld R$ 130,00 of invoice 7, billed twice. You may contest it by 30/10."),
        Critique(problems=[]),
    )
    with Lastro(model=os.environ.get("LASTRO_MODEL") or script) as lastro:
        print(lastro.run(flow, "Invoice 7: R$ 130,00 billed twice and withheld. Contest by 30/10.").result)
# > text='We withheld R$ 130,00 of invoice 7, billed twice. You may contest it by 30/10.'
