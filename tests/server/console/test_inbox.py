import pytest

from lastro.server.console.entering import figure
from tests.server.console.expenses import claim, disagree
from tests.server.console.reading import page_of, texts, words


def decide(client, review, choice="approve", reason="It is in order.", **more):
    return client.post(f"/inbox/{review.id}", data={"choice": choice, "reason": reason, **more})


def test_the_queue_has_the_most_money_first_a_page_at_a_time(lastro, signed_in):
    for amount in range(11, 43):
        claim(lastro, amount)
    ana = signed_in("auditor")
    first = page_of(ana.get("/inbox"))
    assert texts(first, "//ol/li//strong")[:2] == ["R$ 42.00", "R$ 41.00"]
    assert texts(first, "//label[@class='choice']")[0].startswith("ApprovePays 42")
    second = page_of(ana.get(first.xpath("//a[@rel='next']/@href")[0]))
    assert texts(second, "//ol/li//strong") == ["R$ 12.00", "R$ 11.00"]


def test_a_decision_is_signed_by_the_session_and_leads_to_the_next_question(lastro, signed_in):
    _, middle, last = (claim(lastro, amount).reviews[0] for amount in (90, 50, 20))
    ana = signed_in("auditor")
    following = decide(ana, middle, by="someone else").headers["location"]
    assert following.startswith(f"/inbox/{last.id}")
    assert "Decision recorded." in words(page_of(ana.get(following)))
    assert lastro.reviews.get(middle.id).decision.by == "ana"


def test_whoever_comes_second_is_told_who_decided_and_keeps_their_words(lastro, signed_in):
    [review] = claim(lastro, 50).reviews
    decide(signed_in("auditor", name="bia"), review, "reject", "No receipt.")
    said = words(page_of(decide(signed_in("auditor"), review, reason="My long reason."), 409))
    for part in ("bia decided this first", "bia chose “Reject”", "No receipt.", "My long reason."):
        assert part in said
    assert "lastro review" not in said


def test_a_question_that_was_withdrawn_says_so(lastro, signed_in):
    case = claim(lastro, 50)
    lastro.cases.cancel(case.id)
    assert "was not recorded" in words(page_of(decide(signed_in("auditor"), case.reviews[0]), 409))


def test_a_question_for_another_role_can_be_read_but_not_decided(lastro, signed_in):
    [review] = claim(lastro, 50).reviews
    ana = signed_in("safety")
    assert page_of(ana.get("/inbox")).xpath("//fieldset[@disabled]")
    assert decide(ana, review).status_code == 403
    assert lastro.reviews.get(review.id).status == "open"


def test_a_correction_is_typed_in_fields_and_a_bad_one_leaves_the_question_open(lastro, signed_in):
    case = claim(lastro, 5000)
    ana = signed_in("auditor")
    ana.headers["Accept-Language"] = "pt-BR"
    assert "precisa de uma opção e de um motivo" in words(page_of(decide(ana, case.reviews[0], reason=" "), 422))
    refused = page_of(decide(ana, case.reviews[0], "edit", **{"answer.due": "muito"}), 422)
    assert "não é válido" in words(refused)
    assert refused.xpath("//input[@name='answer.due']/@value") == ["muito"]
    decide(ana, case.reviews[0], "edit", **{"answer.due": "1.230"})
    assert lastro.cases.resume(case.id).result.due == 1230


@pytest.mark.parametrize(
    ("typed", "language", "read"),
    [
        ("R$ 1.234,50", "pt", "1234.50"),
        ("16.90", "pt", "16.90"),
        ("0.125", "pt", "0.125"),
        ("1,234.50", "pt", "1,234.50"),
        ("1,234", "en", "1234"),
        ("16,90", "en", "16.90"),
    ],
)
def test_a_figure_is_read_as_its_language_writes_it(typed, language, read):
    assert figure(typed, language) == read


def test_of_several_decided_together_each_stands_or_falls_by_itself(lastro, signed_in):
    reviews = [claim(lastro, amount).reviews[0] for amount in (90, 50)]
    ana, ids = signed_in("auditor"), [review.id for review in reviews]
    asking = page_of(ana.get("/inbox/together", params={"review": ids}))
    assert "R$ 140.00" in words(asking)
    assert asking.xpath("//input[@name='choice']/@value") == ["approve", "reject"]
    decide(signed_in("auditor", name="bia"), reviews[1], "reject")
    said = words(page_of(ana.post("/inbox/together", data={"review": ids, "choice": "approve", "reason": "Fine."})))
    assert "1 of 2" in said
    assert "bia decided this first" in said
    assert [lastro.reviews.get(id).decision.choice for id in ids] == ["approve", "reject"]
    assert ana.get("/inbox/together").status_code == 422


def test_sources_that_disagree_stand_side_by_side(lastro, signed_in):
    disagree(lastro)
    ana = signed_in("reviewer")
    page = page_of(ana.get("/inbox"))
    lms, payroll = texts(page, "//div[@class='sides']/article")
    for part in (
        "Verified",
        "night",
        f"{(lastro.now().date() - lastro.now().date().replace(2020, 1, 10)).days:,} days",
    ):
        assert part in lms
    assert "From 2020-03-05 on" in payroll
    assert "morning" in words(page_of(ana.get(page.xpath("//div[@class='sides']//a/@href")[1])))


def test_a_disagreement_with_a_restricted_side_is_only_for_its_readers(lastro, signed_in):
    disagree(lastro, readers=["rh"])
    [review] = lastro.reviews.list()
    assert "morning" in words(page_of(signed_in("reviewer", "rh", name="bia").get("/inbox")))
    ana = signed_in("reviewer")
    assert "Nothing waits" in words(page_of(ana.get("/inbox")))
    assert ana.get(f"/inbox/{review.id}").status_code == 403
