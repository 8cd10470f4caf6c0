from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastro import Citation
from lastro.checking import Checker, Opinion, claims_in
from lastro.inference.entailment import Odds
from lastro.readers import Source

LINES = Path(__file__).with_name("pairs.txt").read_text("utf-8").splitlines()
PAIRS = [tuple(line.split(" | ")) for line in LINES if not line.startswith("#")]


class Entailer:
    """Has the same odds for everything, and remembers what it was shown."""

    def __init__(self, entailment=1.0, contradiction=0.0):
        self.odds, self.premises = Odds(entailment, contradiction), []

    def weigh(self, premise, hypothesis):
        self.premises.append(premise)
        return self.odds


def cited(*quotes):
    return [Citation(f"source {number}", "1", "start", quote) for number, quote in enumerate(quotes, 1)]


def saying(verdict, quote):
    return Checker(
        judge=lambda inquiries: [Opinion(verdict=verdict, quote=quote, reason="So it seems.")] * len(inquiries)
    )


@pytest.mark.parametrize(("expected", "source", "claim"), PAIRS)
def test_code_rules_on_the_pair_and_no_model_overrules_it(expected, source, claim):
    alone = Checker().check(claim, cited(source)).verdict
    gullible = Checker(entailer=Entailer()).check(claim, cited(source)).verdict
    if expected == "never":
        assert "supported" not in (alone, gullible)
    elif expected == "judge":
        assert alone == "undecided"
    elif expected == "left":
        assert (alone in ("supported", "undecided"), gullible) == (True, "supported")
    else:
        assert (alone, gullible, saying("supported", source).check(claim, cited(source)).verdict) == (expected,) * 3


def test_a_plan_claimed_as_done_cites_the_plan():
    finding = Checker().check("The launch was approved.", cited("We met at noon. We will discuss the launch. Bye."))
    assert (finding.verdict, [each.quote for each in finding.citations]) == (
        "unsupported",
        ["We will discuss the launch."],
    )


def test_a_judge_is_not_shown_what_is_only_planned():
    entailer = Entailer()
    Checker(entailer=entailer).check("O galpão ficou limpo.", cited("A equipe lavou o galpão e pintará o muro."))
    assert entailer.premises == ["A equipe lavou o galpão"]


@pytest.mark.parametrize(
    ("odds", "verdict"),
    [((0.95, 0), "supported"), ((0.6, 0), "undecided"), ((0.02, 0.1), "unsupported"), ((0, 0.95), "contradicted")],
)
def test_the_entailment_model_is_believed_only_when_it_is_sure(odds, verdict):
    assert Checker(entailer=Entailer(*odds)).check("O cão dorme.", cited("O cão cochila.")).verdict == verdict


@pytest.mark.parametrize(
    ("quote", "verdict"),
    [("o cão cochila", "supported"), ("o cão dorme", "undecided"), ("Chove", "undecided"), ("", "undecided")],
)
def test_a_language_model_must_quote_real_words_about_the_claim(quote, verdict):
    assert saying("supported", quote).check("O cão dorme.", cited("Chove, e o cão cochila.")).verdict == verdict


def test_sources_that_disagree_settle_nothing():
    finding = Checker().check("A nota 7 foi paga.", cited("A nota 7 foi paga.", "A nota 7 não foi paga."))
    assert (finding.verdict, [each.source for each in finding.citations]) == ("undecided", ["source 1", "source 2"])


@pytest.mark.parametrize(
    "text",
    [
        "## Próximos passos\n\n- Contrato assinado\n",
        "Serão votados:\n\n- contrato assinado\n",
        "- [ ] Contrato assinado\n",
        "~~Contrato assinado~~\n",
        "## Requisitos para a posse\n\n- O contrato foi assinado.\n",
        "A chave sai quando:\n\n- o contrato foi assinado.\n",
    ],
)
def test_an_item_is_read_under_what_introduces_it(text):
    assert Checker().check("O contrato foi assinado.", [Source("a.md", b"- Contrato assinado")]).verdict == "supported"
    finding = Checker(entailer=Entailer()).check("O contrato foi assinado.", cited(text))
    assert finding.verdict != "supported"


def test_a_draft_is_split_into_claims():
    draft = (
        "---\ntitle: x\n---\n# Pauta\n\nPrezados,\n\nA Dra. Ana pagou R$ 1.200,50 e o conselho assinou o\ncontrato."
        " Quem vem? Se chover, a obra para e o prazo mudará.\n\nAprovados:\n- Orçamento\n\n"
        "```\ncode\n```\n## Fusão aprovada\n"
    )
    assert [" ".join(claim.statement.text.split()) for claim in claims_in(draft)] == [
        "A Dra. Ana pagou R$ 1.200,50",
        "o conselho assinou o contrato.",
        "Se chover, a obra para e o prazo mudará.",
        "Aprovados Orçamento",
        "Fusão aprovada",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "The council granted $300 for the party:\n\n- The hall was booked.",
        "```text\nThe party was approved.\n```",
        "## **Party approved**",
    ],
)
def test_no_layout_keeps_a_statement_from_being_checked(text):
    assert len(list(Checker().unbacked(text, cited("The hall was booked.")))) == 1


def test_a_passage_about_something_else_is_not_cited():
    finding = Checker().check("The mayor approved 3 grants.", cited("The board approved the budget."))
    assert (finding.verdict, finding.citations) == ("unsupported", ())


WORDS = sorted({word for _, *texts in PAIRS for text in texts for word in text.split()} | {*",;:\n#|-", "İ", "²", "ﬁ"})
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=25).map(" ".join)


@settings(max_examples=150)
@given(TEXTS, TEXTS)
def test_any_text_gets_verdicts_that_quote_the_source(draft, source):
    for finding in Checker(entailer=Entailer()).check_text(draft, cited(source)):
        assert finding.text in draft
        assert all(each.is_quoted_in(source) for each in finding.citations)
        assert finding.citations or finding.verdict not in ("supported", "contradicted")


def test_an_item_is_backed_by_the_same_item_under_the_same_words():
    rule = "O treinamento deve incluir:\n\n- riscos da atividade\n"
    assert [each.verdict for each in Checker().check_text(rule, cited(rule))] == ["supported"]
    assert Checker().check_text(rule.replace("deve incluir", "incluiu"), cited(rule))[0].verdict != "supported"
