import pytest

from lastro import File, Lastro
from lastro.checking import Opinion
from lastro.flows.audit import Audits, audit
from lastro.flows.audit.chart.model import Answer, Told
from lastro.testing import ScriptedModel
from tests.audit import builders
from tests.audit.test_chart_text import DAY, PRICES, billed

SENTENCE = "Dipirona 1 g correu em veia às 14h."
CHART = {"notes.txt": f"Paciente: Ana Lima  Guia: 0001\n{DAY}Soropositiva, em isolamento. {SENTENCE}"}
ANSWER = Answer(doses=(Told(status="given", name="Dipirona", dose="1 g", time="14h"),))


def opinion(verdict):
    return Opinion(quote=SENTENCE, reason="É o que a frase diz.", verdict=verdict)


@pytest.fixture
def with_model(tmp_path, request_of):
    def audited(model, quantity=1, allow=None):
        with Lastro(tmp_path / "lastro.db", model=model) as lastro:
            if allow:
                lastro.settings.set_remote_levels(allow)
            return lastro.run(audit, request_of(builders.bill(billed(quantity=quantity)), PRICES, CHART)).result

    return audited


def test_a_model_reads_only_the_sentence_that_code_could_not(with_model):
    model = ScriptedModel(ANSWER, opinion("supported"))
    assert with_model(model).totals.due == 100
    assert SENTENCE in model.requests[0].text
    assert not any(word in request.text for request in model.requests for word in ("Ana Lima", "Soropositiva"))


def test_a_refusal_by_a_models_reading_is_only_proposed(with_model):
    [item] = with_model(ScriptedModel(ANSWER, opinion("supported")), quantity=2).items
    assert (item.verdict.refused, item.verdict.pending, item.verdict.proposal.amount) == (0, 200, 100)


@pytest.mark.parametrize(
    "replies",
    [
        (ANSWER, opinion("unsupported")),
        (Answer(doses=(Told(status="given", name="Dipirona", dose="2 g", time="14h"),)),),
    ],
)
def test_a_reading_that_the_sentence_does_not_back_is_dropped(with_model, replies):
    [item] = with_model(ScriptedModel(*replies)).items
    assert (item.verdict.pending, item.verdict.proposal) == (100, None)


def test_a_chart_goes_to_a_remote_model_only_if_the_tenant_allows_it(with_model):
    remote = ScriptedModel(local=False)
    report = with_model(ScriptedModel(fallback=remote))
    assert report.totals.pending == 100
    assert "audit.chart_kept_from_model" in [note.code for note in report.notes]
    allowed = ScriptedModel(ANSWER, opinion("supported"), name="other", local=False)
    assert with_model(allowed, allow=["restricted"]).totals.due == 100


def test_a_late_file_has_no_earlier_one_read_again(tmp_path, request_of, monkeypatch):
    from lastro.flows.audit.chart import roles

    opened, read_sheet = [], roles.read_sheet
    monkeypatch.setattr(
        roles, "read_sheet", lambda source, *rest: opened.append(source.name) or read_sheet(source, *rest)
    )
    model = ScriptedModel(ANSWER, opinion("supported"))
    with Lastro(tmp_path / "lastro.db", model=model) as lastro:
        audits = Audits(lastro)
        case = audits.run(request_of(builders.bill(billed(quantity=2)), PRICES, CHART))
        audits.supply(
            case.id, by="Rui", chart=(File.of("late.txt", f"Guia: 0001\n{DAY}22:00 Feita dipirona 1 g.".encode()),)
        )
        assert audits.report(case.id).totals.due == 200
    assert opened == ["notes.txt", "late.txt"]
    assert len(model.requests) == 2


def test_those_who_conclude_and_write_get_only_the_cited_passages(tmp_path, request_of):
    with Lastro(tmp_path / "lastro.db") as lastro:
        case = lastro.run(audit, request_of(builders.bill(billed()), PRICES, CHART))
        messages = [each for entry in lastro.cases.timeline(case.id) for each in entry.get("messages", ())]
    for name in ("analyst", "reviewer", "writer"):
        given = str([each["carga"] for each in messages if each["destinatario"] == name])
        assert "correu em veia" in given
        assert "Soropositiva" not in given
        assert "chart" not in audit.roles[name].reads
    gathered = str([each["carga"] for each in messages if each["emissor"] in ("chart_reader", "researcher")])
    assert "correu em veia" in gathered
    assert "refused" not in gathered
