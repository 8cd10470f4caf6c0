"""Questions in plain words."""

from pathlib import Path

import pytest

from lastro import InputError, Principal
from lastro.flows.ask import ask
from lastro.testing import ScriptedModel
from tests.permit.site import JOAO, UNTIL

NORM = "1. EPI\n1.1 O capacete deve ser trocado a cada 5 anos.\n1.2 A validade da Permissão de Entrada é de um turno.\n"


def said(site, question, **options):
    return ask(site.lastro, question, **options).to_json()


def with_norm(site):
    Path("norma.txt").write_text(NORM, "utf-8")
    site.lastro.documents.add("norma.txt", owner="SESMT", embed=False)
    return site


def test_status_names_its_source_and_age_with_no_model(open_site, db):
    site = open_site(db, model=(model := ScriptedModel()))
    site.simple()
    site.clock.advance(hours=30)
    statement = said(site, "Qual o status do treinamento de João?")["statements"][-1]
    assert "2026-09-15" in statement["text"]
    assert "stale" in statement["text"]
    [source] = statement["sources"]
    assert (source["sourceId"], round(source["ageSeconds"] / 3600), source["freshness"]) == ("lms", 30, "STALE")
    assert not model.requests


@pytest.mark.parametrize(
    ("question", "outcome", "words"),
    [
        ("Qual o status do treinamento de João?", "clarify", "João Pereira (2), João da Silva (EMP-104)"),
        ("Qual o status do treinamento de João Souza?", "clarify", "João Souza"),
        ("qual a situacao do treinamento do joao da silva", "answered", "2026-09-15"),
        ("When does EMP-104's NR-10 training expire?", "answered", "2026-09-15"),
        ("O treinamento de João (EMP-104) está em dia?", "answered", "2026-09-15"),
        ("Quando vence o NR 35 de João da Silva?", "no_evidence", "no evidence"),
        ("Qual o status do treinamento de João Pereira?", "no_evidence", "no evidence"),
        ("Qual o status do treinamento de Zeca?", "no_evidence", "Zeca"),
        ("Por que a WP-1 ainda não pode ser liberada?", "answered", "WP-1 can be released. Nobody has signed"),
        ("A WP 1 pode ser liberada em 16/09?", "answered", "WP-1 is blocked"),
        ("A permissão de João da Silva pode ser liberada no mês que vem?", "answered", "WP-1 is blocked"),
        ("Por que a WP-10 não foi liberada?", "no_evidence", "WP-10"),
        ("Por que a permissão dele não pode ser liberada?", "clarify", "--about"),
        ("Qual a validade da Permissão de Entrada?", "answered", "um turno"),
        ("O treinamento de eletricidade do João da Silva continua válido?", "answered", "2026-09-15"),
        ("Qual o status do treinamento em altura de João da Silva?", "no_evidence", "João da Silva (EMP-104)"),
        ("Qual o status do pagamento de João Pereira?", "no_evidence", "The base has no"),
        ("Qual a validade do curso de 2 horas?", "no_evidence", "The base has no"),
        (
            "Qual o status do treinamento de primeiros socorros de João da Silva?",
            "clarify",
            '"primeiros socorros" was not',
        ),
        ("A WP-1 pode ser liberada com chuva?", "answered", '"chuva" was not understood'),
        ("Quem está com treinamento vencido?", "clarify", "cannot list people"),
        ("O treinamento de João da Silva estará válido em 2029?", "answered", "Expired"),
        ("O treinamento de João da Silva vale em 10/05/2029?", "answered", "Expired"),
        ("João da Silva tem treinamento válido para o ano de 2029?", "answered", "Expired"),
        ("Quando vencem a NR-10 e a NR-35 de João da Silva?", "answered", "NR35: there is no evidence"),
        ("Qual o cardápio do almoço?", "no_evidence", "no evidence"),
    ],
)
def test_a_question_is_answered_put_back_or_declined(desk, question, outcome, words):
    with_norm(desk).simple()
    desk.say("employee:2", {"name": "João Pereira"})
    reply = said(desk, question)
    assert (reply["outcome"], words in reply["answer"]) == (outcome, True), reply["answer"]


def test_a_pronoun_is_whoever_the_question_is_about(desk):
    desk.simple("2026-08-15")
    assert "blocked" in said(desk, "Por que a permissão dele não pode ser liberada?", about="João")["answer"]


def test_last_week_is_answered_for_both_its_ends_and_as_it_was_known(site):
    site.simple("2026-12-31", "sst")
    site.clock.advance(days=21)
    site.say(JOAO, {UNTIL: "2026-09-15"})
    answer = said(site, "Como estava o treinamento de João na semana passada?")["answer"]
    assert (
        answer.index("On 2026-09-14") < answer.index("Valid") < answer.index("On 2026-09-20") < answer.index("Expired")
    )
    assert "2026-12-31" in said(site, "O que sabíamos do treinamento de João na semana passada?")["answer"]
    history = said(site, "Qual o histórico do treinamento de João?")["statements"]
    assert ["SUPERSEDED" in each["text"] for each in history] == [True, False]


def test_a_certificate_that_a_leave_voided_is_not_reported_as_simply_valid(desk):
    desk.job("NR35", {"leave:2026-06-01.until": "2026-07-15", "leave:2026-06-01.medical": True})
    assert "7.5.9" in said(desk, "EMP-104 está apto?")["statements"][1]["text"]


def test_restricted_facts_stay_hidden(desk):
    desk.simple()
    desk.lastro.sources.set_policies([{"predicate": "training:", "readers": ["rh"]}])
    assert said(desk, "Quando vence o treinamento de João?")["outcome"] == "no_evidence"


def sentence(text):
    return {
        "text": text,
        "citation": {"source": "norma.txt", "locator": "clause 1.1", "quote": "O capacete deve ser trocado"},
    }


def test_a_models_sentence_is_kept_only_if_its_passage_backs_it(open_site):
    true, false = (f"O capacete deve ser trocado a cada {years} anos." for years in (5, 8))
    model = ScriptedModel({"sentences": [sentence(true), sentence(false)]}, {"sentences": [sentence(false)]})
    site = with_norm(open_site(model=model))
    reply = said(site, "Quando o capacete deve ser trocado?")
    assert (reply["how"], reply["answer"], len(reply["notes"])) == ("model", true, 1)
    [entry] = site.lastro.knowledge.queries()
    assert (entry["mode"], entry["case"], true in str(entry)) == ("model", reply["written_in_case"], False)
    reply = said(site, "O capacete deve ser trocado?")
    assert (reply["how"], false in reply["answer"]) == ("passages", False)


@pytest.mark.parametrize("question", ["", " ?", "a" * 2001, "Qual o status de João em 31/02?"])
def test_what_is_no_question_is_refused(desk, question):
    with pytest.raises(InputError):
        ask(desk.lastro, question)


def test_a_general_exam_is_no_answer_on_fitness_for_an_activity(desk):
    desk.job("NR35", {"aso:NR33.result": None})
    assert said(desk, "EMP-104 está apto para espaço confinado?")["outcome"] == "no_evidence"
    assert said(desk, "EMP-104 está apto para altura?")["outcome"] == "answered"


def test_of_two_permits_both_decisions_come_first(desk):
    desk.simple()
    desk.say("workPermit:WP-2", {"status": "CANCELLED"})
    reply = said(desk, "Posso liberar a WP-1 e a WP-2?")
    assert reply["outcome"] == "answered"
    assert [each["text"] for each in reply["statements"][1:3]] == ["WP-1 can be released.", "WP-2 is blocked."]


def test_an_answer_is_recorded_for_who_may_read_it_until_its_subject_is_erased(open_site, db):
    site = open_site(db)
    site.simple()
    lastro, knowledge = site.lastro, site.lastro.knowledge
    reply = ask(lastro, "Qual o status do treinamento dele?", about=JOAO)
    [entry] = knowledge.queries()
    assert (entry["mode"], entry["answered"], entry["answer"]["subjects"]) == ("facts", True, [JOAO])
    assert [each["code"] for each in entry["answer"]["statements"]] == [each.text.code for each in reply.statements]
    assert {hit["version"] for hit in entry["hits"]} == {c.version for each in reply.statements for c in each.citations}
    assert "quote" not in str(entry)

    lastro.sources.set_policies([{"predicate": "training", "readers": ["rh"]}])
    assert knowledge.queries()[0]["answer"]["statements"] is None
    assert knowledge.queries(roles="rh") == [entry]
    ask(lastro.acting_as(Principal("bia", frozenset({"rh"}))), "Qual o status do NR-35 de João?")
    assert [len(knowledge.queries(roles=roles)) for roles in ((), "rh")] == [1, 2]

    lastro.privacy.erase(JOAO, reason="request 17")
    assert knowledge.queries(roles="rh") == []
