"""Random histories, against a model that keeps a list and reads all of it for every question."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import count, product

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.facts.site import GUESS, JOAO, NR10, fact

DAYS = [date(2025, 3, day) for day in range(1, 5)]
ASKED = [DAYS[0] - timedelta(1), *DAYS, DAYS[-1] + timedelta(1)]
IMPORTED = datetime(2026, 1, 1, tzinfo=UTC)
TENANTS = map("t{}".format, count())


@dataclass(frozen=True)
class Said:
    type: str
    source: str
    value: str
    deleted: bool
    days: tuple[date | None, date | None]
    observed: datetime | None

    @property
    def predicate(self):
        return "KNOWS" if self.type == "RELATIONSHIP" else NR10

    @property
    def line(self):
        return self.type, self.source, self.value if self.type == "RELATIONSHIP" else None

    @property
    def content(self):
        return self.line, None if self.deleted else self.value, self.days

    def holds_on(self, day):
        return (self.days[0] or day) <= day <= (self.days[1] or day)

    def repeats(self, other):
        is_fact = not (self.deleted or other.deleted) and self.type != "INFERENCE" and self.source != "bot"
        return is_fact and self.value == other.value and any(self.holds_on(d) and other.holds_on(d) for d in ASKED)

    def record(self, nonce):
        times = {"validFrom": self.days[0], "validUntil": self.days[1], "observedAt": self.observed}
        record = fact(self.value, self.source, JOAO, self.predicate, type=self.type, deleted=self.deleted, **times)
        return record | {"createdAt": nonce} | (GUESS if self.type == "INFERENCE" else {})


@dataclass
class Kept:
    said: Said
    id: str
    step: int
    order: datetime


class Model:
    def __init__(self):
        self.kept, self.revoked, self.one_by_one = [], {}, {}

    def add(self, said, id, step):
        line = [each for each in self.kept if each.said.line == said.line]
        twins = [each for each in line if each.said.content == said.content]
        if not twins and any(self.bans(each, said, line, step) for each in line):
            return
        for twin in twins[-1:]:
            if twin.id in self.revoked or (said.observed and said.observed <= twin.order):
                return
        self.kept.append(Kept(said, id, step, said.observed or IMPORTED))

    def bans(self, kept, said, line, step):
        """A revoked value stays out for its days, until the source has stated it there again."""
        since = self.one_by_one.get(kept.id, step)
        is_back = any(since < each.step < step and each.said.repeats(kept.said) for each in line)
        return since < step and said.repeats(kept.said) and not is_back

    def holding(self, predicate, day, step):
        last = {}
        for each in sorted(self.kept, key=lambda each: each.order):
            if each.step <= step and each.said.predicate == predicate and each.said.holds_on(day):
                last[each.said.line] = each
        return [
            each
            for each in last.values()
            if not each.said.deleted and self.revoked.get(each.id, step + 1) > step
            if each.said.type != "INFERENCE" and each.said.source != "bot"
        ]

    def answer(self, predicate, day, step):
        holding = self.holding(predicate, day, step)
        values, ids = sorted({each.said.value for each in holding}), {each.id for each in holding}
        if predicate == "KNOWS" and values:
            return "known", values, ids
        return ("known", values[0], ids) if len(values) == 1 else ("conflict" if values else "unknown", None, ids)


ends = st.none() | st.sampled_from(DAYS)
statements = st.builds(
    Said,
    st.sampled_from(["FACT", "FACT", "FACT", "RELATIONSHIP", "INFERENCE"]),
    st.sampled_from(["lms", "lms", "sst", "bot"]),
    st.sampled_from(["x:a", "x:b"]),
    st.sampled_from([False, False, False, True]),
    st.tuples(ends, ends).filter(lambda days: None in days or days[0] <= days[1]),
    st.sampled_from([*(datetime(2025, 12, day, tzinfo=UTC) for day in (2, 1, 3)), None]),
)
uploads = st.lists(statements, min_size=4, max_size=8)
revocations = st.sampled_from([*range(12), "lms", "sst"])
histories = st.tuples(uploads, uploads | revocations, uploads, revocations, uploads)


def play(site, model, step, move):
    """An upload, the revocation of a record, or that of a source, which is then let back in."""
    site.clock.advance(minutes=1)
    if isinstance(move, list):
        for said, id in zip(move, site.facts.add([said.record(step) for said in move]).ids, strict=True):
            model.add(said, id, step)
    elif isinstance(move, str):
        declared = site.lastro.sources.get(move).declared
        site.lastro.sources.revoke(move, reason="breached")
        site.lastro.sources.add([declared], reinstate=True)
        model.revoked = {each.id: step for each in model.kept if each.said.source == move} | model.revoked
    elif model.kept:
        id = model.kept[move % len(model.kept)].id
        site.facts.revoke(id, reason="wrong")
        if id not in model.revoked:
            model.revoked[id] = model.one_by_one[id] = step
    site.clock.advance(minutes=1)
    return site.clock.now()


def answered(site, predicate, day, known_at):
    answer = site.facts.get(JOAO, predicate, at=day, known_at=known_at)
    return answer.status, answer.value, {each.id for each in answer.records if each.freshness != "EXPIRED"}


def everything(site):
    """All that a tenant can see, but for the salted ids of reviews and alerts."""
    history = [version.to_json() for version in site.facts.history(JOAO)]
    asked = [site.facts.get(JOAO, predicate, at=day).to_json() for predicate, day in product([NR10, "KNOWS"], ASKED)]
    reviews = [review.question for review in site.lastro.reviews.list()]
    return history, asked, reviews, site.facts.subjects("x"), [each.to_json() for each in site.lastro.sources.all()]


def test_every_temporal_query_agrees_with_a_naive_model(site):
    @settings(max_examples=25)
    @given(histories)
    def check(history):
        here, model = site.of(next(TENANTS)), Model()
        times = [play(here, model, step, move) for step, move in enumerate(history)]
        for step, known_at in enumerate(times):
            versions, disputes = (
                here.facts.history(JOAO, NR10, known_at=known_at),
                here.facts.conflicts(known_at=known_at),
            )
            for day in ASKED:
                status, _, ids = expected = model.answer(NR10, day, step)
                assert answered(here, NR10, day, known_at) == expected
                _, others, _ = related = model.answer("KNOWS", day, step)
                assert answered(here, "KNOWS", day, known_at) == related
                inward = here.facts.walk("x:a", direction="in", at=day, known_at=known_at).relations
                assert bool(inward) == ("x:a" in (others or ()))
                noon = int(datetime(day.year, day.month, day.day, 15, tzinfo=UTC).timestamp() * 1e6)
                held = [each.record for each in versions if any(noon in period for period in each.periods)]
                assert {record.id for record in held if record.stands and not record.is_advisory} == ids
                assert any(noon in dispute.period for dispute in disputes) == (status == "conflict")
        assert len(here.lastro.reviews.list()) == bool(here.facts.conflicts())

    check()


def test_no_later_write_changes_the_values_at_an_earlier_revision(site):
    @settings(max_examples=15)
    @given(histories, st.sampled_from(["authority", "freshness"]))
    def check(history, rule):
        here, model, seen = site.of(next(TENANTS)), Model(), {}
        for step, move in enumerate(history):
            now = play(here, model, step, move)
            seen |= {(*asked, now): answered(here, *asked, None) for asked in product([NR10, "KNOWS"], DAYS)}
            here.clock.advance(minutes=1)
            for review in here.lastro.reviews.list()[: step % 2]:
                here.lastro.reviews.decide(review.id, review.choices[0], by="Bia", reason="checked")
        here.policy(conflicts=[rule])
        here.clock.advance(days=365)
        here.facts.sweep()
        assert {asked: answered(here, *asked) for asked in seen} == seen

    check()


def test_no_tenant_changes_anything_that_another_sees(site):
    @settings(max_examples=10)
    @given(histories, histories)
    def check(mine, theirs):
        here, there, own, other = site.of(next(TENANTS)), site.of(next(TENANTS)), Model(), Model()
        for step, move in enumerate(mine):
            play(here, own, step, move)
        there.clock = type(site.clock)()  # so that their moves do not age my records
        before = everything(here)
        for step, move in enumerate(theirs):
            play(there, other, step, move)
        there.policy(conflicts=["authority"], readers=["rh"])
        assert everything(here) == before

    check()


def test_adding_the_same_again_writes_nothing(site):
    @settings(max_examples=25)
    @given(uploads, uploads)
    def check(earlier, upload):
        here = site.of(next(TENANTS))
        here.facts.add([said.record(0) for said in earlier])
        here.facts.add(records := [said.record(1) for said in upload])
        revision = here.lastro.knowledge.desk.own.current().revision
        assert here.facts.add(records).counts["unchanged"] == len(records)
        assert here.lastro.knowledge.desk.own.current().revision == revision

    check()
