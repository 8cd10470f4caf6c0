import tracemalloc
from typing import NamedTuple

import pytest

from lastro import Chunks, Citation, File, Flow, LastroError, Profile, Step, Value, role
from lastro.store import open_database


class Line(NamedTuple):
    number: int
    text: str


class Lines(Value):
    lines: Chunks[Line]


class Total(Value):
    total: int


@role(never="add up")
def writer(count: int, step: Step) -> Lines:
    return Lines(lines=step.chunk(Line, (Line(number, "x" * 500) for number in range(count)), size=100))


@role(never="write")
def adder(lines: Lines, step: Step) -> Total:
    return Total(total=sum(line.number for line in step.read(lines.lines)))


adding = Flow("adding", roles=[writer, adder], goal=Total)


def test_a_collection_crosses_a_handoff_in_order_and_can_be_read_from_the_case(lastro):
    case = lastro.run(adding, 250)
    lines = lastro.cases.get(case.id).get(Lines).lines
    assert (case.result.total, len(lines), len(lines.refs)) == (sum(range(250)), 250, 3)
    assert [line.number for line in case.read(Chunks() + lines + lines)] == [*range(250), *range(250)]
    assert not lastro.run(adding, 0).get(Lines).lines


def test_neither_running_nor_verifying_holds_the_collection_in_memory(lastro):
    lastro.run(adding, 1)
    tracemalloc.start()
    try:
        lastro.cases.verify(lastro.run(adding, 10_000).id)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10_000 * 500 / 2


@pytest.mark.parametrize("use", ["read", "deliver", "claim", "delegate"])
def test_a_role_cannot_use_chunks_that_it_was_not_given(lastro, use):
    foreign = lastro.run(adding, 3).get(Lines)

    @role(never="be given chunks", delegates=[adder])
    def stranger(text: str, step: Step) -> Lines:
        if use == "read":
            step.read(foreign.lines)
        if use == "claim":
            step.claim([(foreign, ["key"])])
        if use == "delegate":
            step.delegate(adder, foreign).result()
        return foreign if use == "deliver" else Lines(lines=Chunks())

    case = lastro.run(Flow("strange", roles=[stranger], goal=Lines), "go")
    assert case.result is None
    assert "was not given these chunks" in str(case.open_points[0].reason)


def test_verify_finds_a_chunk_that_was_changed(lastro, db):
    case = lastro.run(adding, 250)
    database = open_database(db)
    with database.transaction() as connection:
        changed = {"ref": case.get(Lines).lines.refs[1], "content": b"[]"}
        connection.run("UPDATE payloads SET content = :content WHERE ref = :ref", changed)
    database.close()
    with pytest.raises(LastroError, match="case_content_damaged"):
        lastro.cases.verify(case.id)


def test_erasing_a_case_takes_its_chunks(lastro):
    about_someone = Flow("personal", roles=[writer, adder], goal=Total)
    about_someone.intake(lambda step: Profile(subjects=["employee:1"]))
    case = lastro.run(about_someone, 250)
    lines = case.get(Lines).lines
    lastro.privacy.erase("employee:1", reason="Asked for.")
    with pytest.raises(LastroError, match="payload_missing"):
        list(case.read(lines))


class Cited(NamedTuple):
    evidence: tuple[Citation | None, ...]


class Filed(Value):
    files: dict[str, File]


@pytest.mark.parametrize("kind", [Citation, Cited, Filed, Lines])
def test_items_that_would_escape_the_gate_are_refused(lastro, kind):
    @role(never="pass the gate")
    def smuggler(text: str, step: Step) -> Total:
        return Total(total=len(step.chunk(kind, [])))

    case = lastro.run(Flow("smuggle", roles=[smuggler], goal=Total), "go")
    assert "the gate would never see" in str(case.open_points[0].reason)
