import pytest

from lastro import CannotTell, Flow, InputError, LastroError, SendBack, Step, role
from lastro.patterns import Model, model_role
from lastro.testing import Crash, ScriptedModel, tool_call
from tests.patterns.desk import QUESTION, YES, Answer, Question, codes, desk, flow_with, quoting, requests_in


@role(never="guess")
def limit(kind: str) -> int:
    return 80


def test_an_invented_quote_goes_back_and_a_real_one_gets_its_whole_address(workspace):
    model = ScriptedModel(quoting("Taxis are free"), quoting("up to 80.00"))
    lastro = workspace(model)
    case = lastro.run(desk, QUESTION)
    assert (case.result.citations[0].quote, case.result.citations[0].clause) == ("up to 80.00", "1")
    assert "The quote is not in policy.txt" in model.requests[1].text
    assert lastro.cases.verify(case.id).events
    assert not lastro.cases.replay(case.id).departures


def test_a_model_that_keeps_inventing_delivers_nothing(workspace):
    model = ScriptedModel(quoting("free"), quoting("Taxis", source="law.pdf"), quoting(""))
    case = workspace(model).run(desk, QUESTION)
    assert (case.status, case.result, codes(case)) == ("partial", None, ["never_accepted"])
    assert [turn.by for turn in model.requests[2].turns] == ["user", "model", "user", "model", "user"]


@pytest.mark.parametrize("wrong", [b"Yes, I think so.", b"", b'{"result": {"kind": "Other", "value": 1}}', {"txt": 1}])
def test_an_answer_of_the_wrong_form_goes_back(workspace, wrong):
    assert workspace(ScriptedModel(wrong, YES)).run(desk, QUESTION).result == YES


def test_a_model_may_abstain(workspace):
    case = workspace(ScriptedModel(CannotTell("Not in the policy."))).run(desk, QUESTION)
    assert str(case.open_points[0].reason) == "clerk cannot tell: Not in the policy."


def test_criteria_and_reviewers_continue_the_same_conversation(workspace):
    clerk = flow_with().order[0]

    @clerk.accept
    def is_a_sentence(answer: Answer):
        if not answer.text.endswith("."):
            yield "End with a full stop."

    @role(never="rewrite")
    def reviewer(answer: Answer) -> str | SendBack:
        return answer.text if "80" in answer.text else SendBack(Answer, ["Give the limit."])

    model = ScriptedModel(Answer(text="Yes"), YES, Answer(text="Up to 80."))
    assert workspace(model).run(Flow("f", roles=[clerk, reviewer], goal=str), QUESTION).result == "Up to 80."
    assert all(each in model.requests[2].text for each in ("full stop", "Give the limit."))


def test_a_file_outside_reads_is_not_shown(workspace):
    @model_role(never="read")
    def blind(question: Question) -> Answer:
        """Answer."""

    model = ScriptedModel(YES)
    workspace(model).run(Flow("f", roles=[blind], goal=Answer), QUESTION)
    assert "80.00" not in model.requests[0].text


def test_a_finished_request_is_not_paid_for_again_after_a_crash(workspace):
    flow, after = flow_with(tools=[limit]), ScriptedModel(YES)
    with pytest.raises(Crash):
        workspace(ScriptedModel(tool_call("limit", kind="taxi"), Crash())).run(flow, QUESTION)
    lastro = workspace(after)
    case = lastro.run(flow, QUESTION)
    assert (case.result, len(requests_in(lastro, case))) == (YES, 2)
    assert after.requests[0].turns[-1].text == '{"data": 80}'


def test_without_a_model_the_body_answers_and_roles_can_see_that(workspace):
    @model_role(never="invent")
    def wording(text: str, step: Step) -> Answer:
        """Reword."""
        return Answer(text=f"{text} {step.model}")

    flow = Flow("f", roles=[wording], goal=Answer)
    assert workspace().run(flow, "as is").result.text == "as is None"
    assert codes(workspace().run(desk, QUESTION)) == ["no_model"]


def test_the_model_is_part_of_the_identity_only_of_flows_that_use_it(workspace):
    one, other = workspace(ScriptedModel(YES, name="one")), workspace(ScriptedModel(YES, name="other"))
    assert one.run(desk, QUESTION).id != other.run(desk, QUESTION).id
    assert one.run(desk, QUESTION).repeated
    plain = Flow("plain", roles=[limit], goal=int)
    assert one.run(plain, "taxi").id == other.run(plain, "taxi").id


def test_a_role_keeps_its_own_model(workspace):
    assert workspace(ScriptedModel()).run(flow_with(model=ScriptedModel(YES)), QUESTION).result == YES


def test_the_fallback_answers_when_the_first_fails(workspace):
    lastro = workspace(ScriptedModel(ConnectionError(), fallback=ScriptedModel(YES, name="spare")))
    assert [usage["model"] for usage in requests_in(lastro, lastro.run(desk, QUESTION))] == ["spare"]


def test_an_outage_goes_to_a_person_unless_the_role_is_optional(workspace):
    lastro = workspace(ScriptedModel(*[ConnectionError()] * 6, YES))
    waiting = lastro.run(desk, QUESTION)
    assert waiting.status == "waiting"

    @model_role(never="invent", optional=True)
    def wording(text: str) -> Answer:
        """Reword."""
        return Answer(text=text)

    assert lastro.run(Flow("f", roles=[wording], goal=Answer), "as is").result.text == "as is"
    lastro.reviews.decide(waiting.reviews[0].id, "retry", by="operator", reason="It is back.")
    assert lastro.cases.resume(waiting.id).result == YES


def test_each_request_records_the_guidance_that_was_in_it(workspace, tmp_path):
    skill, style = tmp_path / "skills" / "refunds", tmp_path / "style.md"
    skill.mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\ndescription: On refunds.\n---\nAsk for the receipt.")
    (tmp_path / "secret.md").write_text("hunter2")
    versions = []
    for text in ("Be brief.", "Be kind."):
        style.write_text(text)
        reads = [
            tool_call("read_skill", name="refunds"),
            tool_call("read_skill", name="refunds", file="../../secret.md"),
        ]
        lastro = workspace(model := ScriptedModel(reads, YES))
        first, second = requests_in(lastro, lastro.run(flow_with(guidance=style, skills=skill.parent), QUESTION))
        assert list(first["guidance"]) == ["instructions", "style.md"]
        assert list(second["guidance"]) == ["instructions", "style.md", "refunds/SKILL.md"]
        assert [text in each.text for each in model.requests] == [True, True]
        assert ["receipt" in each.text for each in model.requests] == [False, True]
        assert "hunter2" not in model.requests[1].text
        versions.append(first["guidance"]["style.md"])
    assert versions[0] != versions[1]


def test_mistakes_in_a_declaration_are_named(tmp_path):
    with pytest.raises(InputError, match="skills_missing"):
        flow_with(skills=tmp_path)
    (tmp_path / "SKILL.md").write_text("No front matter.")
    with pytest.raises(InputError, match="skill_undescribed"):
        flow_with(skills=tmp_path)

    def silent(text: str) -> str: ...

    def twins(a: str, b: str) -> str:
        """Compare."""

    for function, problem in ((silent, "no instructions"), (twins, "same type")):
        with pytest.raises(LastroError, match=problem):
            model_role(never="guess")(function)


@pytest.mark.parametrize(
    "options",
    [
        {"url": "http://me:s3cret@127.0.0.1/v1"},
        {"url": "http://127.0.0.1/v1?key=s3cret"},
        {"settings": {"extra_headers": {"X-Key": "s3cret"}}},
        {"key_env": "sk-s3cret"},
    ],
)
def test_a_description_that_could_hold_a_key_is_refused(options):
    with pytest.raises(InputError, match="model_secret") as refused:
        Model("m", **options)
    assert "s3cret" not in str(refused.value)
