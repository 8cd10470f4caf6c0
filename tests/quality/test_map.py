import json
import re
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import combinations
from runpy import run_path

import apsw
import pytest
import yaml
from lxml import html

from lastro import Effect, File, Flow, Lastro, Retry, SendBack, Step, Value, role
from lastro.cli import main
from lastro.demands import Continuity, Demand, Reply
from lastro.patterns import model_role
from lastro.quality.map.design import read_design
from lastro.quality.map.layout import lay_out
from lastro.quality.map.mermaid import as_mermaid
from lastro.quality.map.of_flow import map_of
from lastro.quality.map.page import as_page
from lastro.readers import Source
from lastro.reviews import Approval, Ask, Choice
from lastro.testing import ScriptedModel
from tests.conftest import ROOT
from tests.quality import refunds as judged

DESIGN = ROOT / "examples" / "design" / "shared-queue.yaml"
HOSTILE = '"]--></title></style><img src=x onerror=alert(1)> `**a**` %% direction TB #35; |'


class Claim(Value):
    who: str
    amount: int
    receipt: File | None = None


class Small(Value):
    amount: int


class Large(Value):
    amount: int


class Checked(Value):
    amount: int


class Paid(Value):
    pass


class Filed(Value):
    pass


@role(reads=["receipt", "policies", "rates"], never="pay")
def sorter(claim: Claim, step: Step) -> Small | Large:
    if claim.receipt:
        step.open(claim.receipt)
        step.documents("policies")
    return Small(amount=claim.amount) if claim.amount < 10 else Large(amount=claim.amount + bool(step.feedback))


@sorter.accept
def is_positive(claim: Claim) -> Iterator[str]:
    if claim.amount < 0:
        yield "It is negative."


@role(never="pay")
def filer(small: Small, claim: Claim) -> Filed | Ask:
    return Ask(f"File it for {claim.who}?", approve=Choice("It is filed.", Filed()), to=claim.who)


@role(never="mend it")
def checker(large: Large) -> Checked | SendBack:
    return SendBack(Large, ["Thirteen is unlucky."]) if large.amount == 13 else Checked(amount=large.amount)


@role(
    never="choose the amount",
    effect=Effect(key=lambda checked: f"pay/{checked.amount}"),
    approval=Approval(
        question=lambda: "Pay?", amount=lambda checked: Decimal(checked.amount), above=100, to="treasurer"
    ),
    retry=Retry(attempts=7, to="bank desk"),
)
def payer(checked: Checked) -> Paid:
    return Paid()


def refunds(version="1"):
    return Flow("refunds", roles=[sorter, filer, checker, payer], goal=Paid | Filed, version=version)


flow = refunds()


@pytest.fixture
def lastro(db, clock):
    with Lastro(db, clock=clock) as workspace:
        yield workspace


@pytest.fixture
def empty(tmp_path):
    with Lastro(tmp_path / "empty.db") as workspace:
        yield workspace


def relations(lastro, of=flow, **options):
    drawn = map_of(lastro, of, **options)
    names = {each.id: each.name for each in drawn.components}
    return {f"{names[each.origin]} {each.label} {names[each.target]}": each for each in drawn.relations}


def solid(lastro, of=flow, **options):
    return {name: each.proof for name, each in relations(lastro, of, **options).items() if each.proof}


def decide(lastro, case, choice):
    lastro.reviews.decide(case.reviews[0].id, choice, by="Teobaldo", reason="Confidential reason.")
    return lastro.cases.resume(case.id)


def test_only_the_ways_that_a_case_took_are_solid_and_each_cites_its_event(lastro):
    assert solid(lastro) == {}
    case = lastro.run(flow, Claim(who="ana", amount=20))

    proven = solid(lastro)
    assert {"sorter Large checker", "payer effect The effect's target", "payer Paid The case's result"} <= set(proven)
    assert set(relations(lastro)) - set(proven) >= {
        "sorter Small filer", "checker returns Large sorter", "payer asks approval treasurer", "filer asks A person",
        "Work that is refused goes back sorter", "policies is read sorter", "The case's files is opened sorter",
    }  # fmt: skip
    proof = proven["sorter Large checker"]
    entry = lastro.cases.timeline(proof.case)[proof.event - 1]
    assert (proof.case, entry["role"], entry["kind"]) == (case.id, "checker", "delivered")

    returned = lastro.run(flow, Claim(who="ana", amount=13, receipt=File.of("r.txt", b"taxi")))
    refused = lastro.run(flow, Claim(who="ana", amount=-1))
    proven = solid(lastro)
    for name in ("checker returns Large sorter", "policies is read sorter", "The case's files is opened sorter"):
        assert proven[name].case == returned.id
    assert proven["Work that is refused goes back sorter"].case == refused.id
    assert proven["sorter Large checker"].cases == 2
    assert "rates is read sorter" not in proven


def test_a_rejection_proves_neither_the_approval_nor_the_effect(lastro):
    decide(lastro, lastro.run(flow, Claim(who="ana", amount=200)), "reject")
    proven = solid(lastro)
    assert "payer asks approval treasurer" in proven
    assert not {"treasurer approves payer", "payer effect The effect's target"} & set(proven)

    approved = decide(lastro, lastro.run(flow, Claim(who="ana", amount=300)), "approve")
    assert solid(lastro)["treasurer approves payer"].case == approved.id


def test_only_work_that_goes_back_is_drawn_as_a_return(empty):
    kinds = {name: each.kind for name, each in relations(empty).items()}
    assert (kinds["checker returns Large sorter"], kinds["treasurer approves payer"]) == ("return", "reply")


def test_the_tally_says_how_many_relations_are_inside_roles(empty):
    drawn = map_of(empty, flow)
    system, *insides = (len(view.relations) for view in drawn.views())
    assert f"The system view has {system}, and the other {sum(insides)} are" in as_page(drawn)


def test_a_demand_is_solid_once_put_and_its_answer_once_given(empty):
    @role(never="do it")
    def asker(claim: Claim) -> Reply | Demand:
        stop = Continuity(result="It was read.", gap="No opinion.", next_move="Decide.")
        return Demand(to="lawyer", request="Is it due?", expects="An opinion", continuity=stop)

    def proven():
        return {each.kind for name, each in relations(empty, asking).items() if "Demand queue" in name and each.proof}

    asking = Flow("asking", roles=[asker], goal=Reply)
    assert proven() == set()
    case = empty.run(asking, Claim(who="ana", amount=1))
    assert proven() == {"control"}
    empty.demands.take(case.demands[0].id, as_role="lawyer")
    empty.demands.answer(case.demands[0].id, as_role="lawyer", result="It is.")
    empty.cases.resume(case.id)
    assert proven() == {"control", "reply"}


def test_a_disagreement_is_solid_once_put_and_its_answer_once_given(empty):
    def proven():
        drawn = map_of(empty, judged.refunds).relations
        return {each.id.rpartition(": ")[2] for each in drawn if each.proof and "asked:judge" in each.id}

    [case] = judged.run(empty, "rule")
    assert proven() == {"asked/judge/disagreement"}
    decide(empty, case, "pay")
    assert proven() == {"asked/judge/disagreement", "decided/judge/disagreement"}


@pytest.mark.parametrize("arrived", [True, False])
def test_a_doubt_is_settled_only_by_finding_the_effect_at_its_target(lastro, arrived):
    @role(effect=Effect(), never="decide")
    def sender(claim: Claim) -> Paid:
        raise TimeoutError

    @sender.reconcile
    def looks(claim: Claim):
        return Paid() if arrived else None

    sending = Flow("sending", roles=[sender], goal=Paid)
    case = lastro.run(sending, Claim(who="ana", amount=1))

    [settling] = [each for each in relations(lastro, sending).values() if each.label == "settles a doubt"]
    assert (settling.proof and settling.proof.case) == (case.id if arrived else None)
    assert ("sender effect The effect's target" in solid(lastro, sending)) == arrived


def test_a_nested_flows_roles_are_drawn_and_proven_under_its_name(empty):
    inner = Flow("checking", roles=[checker, payer], goal=Paid, owner="desk")
    outer = Flow("outer", roles=[sorter, filer, inner], goal=Paid | Filed)
    case = empty.run(outer, Claim(who="ana", amount=13))

    proven = solid(empty, outer)
    handoffs = "sorter Large checking/checker", "checking/checker Checked checking/payer"
    assert {proven[name].case for name in (*handoffs, "checking/checker returns Large sorter")} == {case.id}
    assert "desk" in relations(empty, outer)["checking/checker returns Large sorter"].failure


def test_an_effect_that_another_case_had_done_is_not_credited_to_this_one(empty):
    first = empty.run(flow, Claim(who="ana", amount=20))
    empty.run(flow, Claim(who="bia", amount=20))
    proof = solid(empty)["payer effect The effect's target"]
    assert (proof.case, proof.cases) == (first.id, 1)


def test_cases_of_another_version_or_tenant_or_beyond_the_limit_prove_nothing(lastro):
    lastro.run(flow, Claim(who="ana", amount=20))
    assert solid(lastro, refunds("2")) == solid(lastro.acting_as("x", tenant="other")) == solid(lastro, cases=0) == {}
    assert any("other versions" in each for each in map_of(lastro, refunds("2")).limits)
    assert any("Older cases were not read" in each for each in map_of(lastro, flow, cases=0).limits)


def test_a_log_that_was_altered_proves_nothing_and_is_named(empty, tmp_path):
    case = empty.run(flow, Claim(who="ana", amount=20))
    with closing(apsw.Connection(str(tmp_path / "empty.db"))) as store:
        store.execute("UPDATE events SET body = replace(body, 'Large', 'Small')")
    assert solid(empty) == {}
    assert any(case.id in each for each in map_of(empty, flow).limits)


def test_facts_are_solid_only_under_the_prefix_that_was_asked_for(empty):
    @role(reads=["facts/training", "facts/health"], never="judge")
    def clerk(subject: str, step: Step) -> Filed:
        step.facts.get(subject, "training:NR10")
        return Filed()

    asking = Flow("asking", roles=[clerk], goal=Filed)
    empty.run(asking, "health:1")
    assert [name for name in solid(empty, asking) if "is read" in name] == ["facts/training is read clerk"]


def test_a_fan_out_over_no_items_exercises_no_handoff(empty):
    @role(never="work")
    def splitter(count: int) -> dict[str, Small]:
        return {str(each): Small(amount=each) for each in range(count)}

    @role(never="add")
    def worker(small: Small) -> Large:
        return Large(amount=1)

    @role(never="work")
    def gatherer(done: dict[str, Large]) -> Filed:
        return Filed()

    fan = Flow("fan", roles=[splitter, worker, gatherer], goal=Filed)
    assert empty.run(fan, 0).status == "completed"
    assert "worker all Large gatherer" not in solid(empty, fan)
    empty.run(fan, 2)
    assert "worker all Large gatherer" in solid(empty, fan)
    assert "once for each item" in relations(empty, fan)["splitter each Small worker"].started_by


def test_guidance_is_solid_only_once_that_very_text_reached_a_model(tmp_path):
    def drafting(instructions):
        def drafter(topic: str) -> Small:
            return Small(amount=0)

        drafter.__doc__ = instructions
        return Flow("drafting", roles=[model_role(never="guess")(drafter)], goal=Small)

    guided = "instructions guides drafter"
    with Lastro(tmp_path / "db") as without:
        assert without.run(drafting("Be brief."), "tax").status == "completed"
        assert not {guided, "drafter asks Language model"} & set(solid(without, drafting("Be brief.")))
    with Lastro(tmp_path / "db", model=ScriptedModel(Small(amount=1))) as lastro:
        lastro.run(drafting("Be brief."), "tax")
        assert guided in solid(lastro, drafting("Be brief."))
        assert guided not in solid(lastro, drafting("Be thorough."))


def test_the_answers_come_from_this_flows_own_declarations(empty):
    found = relations(empty)
    effect = found["payer effect The effect's target"]
    assert "treasurer when the amount is above 100" in effect.started_by
    assert "never choose the amount" in effect.authority
    assert "bank desk" in effect.failure
    assert not re.search("sent again under|can be asked", effect.failure)  # neither idempotent nor reconciled
    assert "may deliver Small instead" in found["sorter Large checker"].how
    assert "is positive" in found["sorter delivers Small, checked"].how
    assert "no criteria" in found["checker delivers Checked, checked"].how


def test_no_format_holds_anything_of_a_case_but_its_id(cli, db, tmp_path):
    with Lastro(db) as lastro:
        claim = Claim(who="Zuleica", amount=7, receipt=File.of("Zuleica.txt", b"biopsy"))
        case = decide(lastro, lastro.run(flow, claim), "approve")
    cli(f"map {__name__}:flow --out m.html --out m.json --out m.mmd")
    for name in ("m.html", "m.json", "m.mmd"):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert case.id in text
        assert not re.search("Zuleica|biopsy|Teobaldo|Confidential", text, re.IGNORECASE)
    assert json.loads((tmp_path / "m.json").read_text(encoding="utf-8")) == cli(f"map {__name__}:flow --json")
    assert "only declared" in cli(f"map {__name__}:flow")


def test_hostile_text_stays_text(empty):
    def work(claim: Claim) -> Paid: ...

    work.__doc__ = HOSTILE
    name = re.sub("[/>]", "", HOSTILE)
    drawn = map_of(empty, Flow(HOSTILE, roles=[role(name=name, never=HOSTILE)(work)], goal=Paid, purpose=HOSTILE))
    page = html.fromstring(as_page(drawn))
    assert not page.xpath("//img | //*[@onerror]")
    assert (page.findtext(".//title"), len(page.xpath("//script | //style"))) == (f"Map of {HOSTILE}", 2)
    line = next(each for each in as_mermaid(drawn.view()).splitlines() if "onerror" in each)
    label = re.fullmatch(r' +n2\["((?:[\w ]|#\d+;)+)<br>only declared"\]', line)[1]
    assert "direction TB" not in label
    assert re.sub(r"#(\d+);", lambda found: chr(int(found[1])), label) == name


@pytest.mark.parametrize(
    "name",
    ["audit", "voucher", "permit", "factcheck", *sorted(each.name for each in ROOT.glob("examples/patterns/*.py"))],
)
def test_every_shipped_flow_is_worded_and_drawn_with_nothing_on_top_of_anything(empty, name):
    shipped = run_path(str(ROOT / "examples/patterns" / name))["flow"] if "." in name else empty.cases.flow(name)
    drawn = map_of(empty, shipped, "pt")
    assert not re.search(r"\bmap\.\w", drawn.model_dump_json())  # a sentence that lacks a value shows its code
    assert len({each.id for each in drawn.relations}) == len(drawn.relations)
    assert all(each.origin != each.target for each in drawn.relations)
    for abreast, room in ((4, 960), (1, 380)):
        drawing = lay_out(drawn.view(), abreast, room)
        assert drawing.width <= 1.3 * room
        spots = {spot for _, spot in drawing.boxes} | {line.label for line in drawing.lines}
        for one, other in combinations(spots, 2):
            assert one.row != other.row or abs(one.x - other.x) >= (one.width + other.width) / 2


@pytest.fixture
def design(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        assert main(["map", *map(str, arguments), "--json"]) == code
        return json.loads(capsys.readouterr().out)

    return run


def test_a_design_is_all_proposed_needs_no_store_and_reads_back_from_its_json(design, tmp_path):
    drawn = design(DESIGN, "--out", "d.json", "--lang", "pt")
    assert drawn["title"] == "Dois agentes e uma fila compartilhada"
    assert {each["status"] for each in drawn["components"] + drawn["relations"]} == {"proposed"}
    assert design("d.json", "--lang", "pt") == drawn
    assert not (tmp_path / ".lastro").exists()
    assert design("d.json", "--out", "d.json", code=2)["error"]["code"] == "usage"
    assert design("d.json", "--out", "d.pdf", code=2)["error"]["code"] == "usage"
    assert design("d.json", "--inside", "nobody", code=2)["error"]["code"] == "map_view_not_found"


def test_the_design_in_the_manual_is_valid_and_may_have_a_loop(design, tmp_path):
    written = yaml.safe_load(
        re.search(r"```yaml design.yaml\n(.*?)```", (ROOT / "docs/reference/quality.md").read_text("utf-8"), re.DOTALL)[
            1
        ]
    )
    written["relations"].append(written["relations"][0] | {"id": "again", "from": "checker"})
    (tmp_path / "d.json").write_text(json.dumps(written))
    design("d.json", "--out", "d.html")
    assert "Checker → sends the receipt → Checker" in (tmp_path / "d.html").read_text("utf-8")
    loop = html.parse(tmp_path / "d.html").xpath("//a[title[starts-with(., 'Checker')]][contains(@class, 'line')]/path")
    before, last = map(int, re.search(r" (\d+)V(\d+)$", loop[0].get("d")).groups())
    assert before - last >= 9, "its arrowhead needs a straight run"


def test_a_relation_from_a_part_to_the_outside_is_in_the_system_view_too(design, tmp_path):
    written = yaml.safe_load(
        re.search(r"```yaml design.yaml\n(.*?)```", (ROOT / "docs/reference/quality.md").read_text("utf-8"), re.DOTALL)[
            1
        ]
    )
    written["components"].append({"id": "rules", "kind": "guidance", "name": "R", "purpose": "P", "inside": "checker"})
    written["relations"][0] |= {"from": "rules", "to": "clerk"}
    (tmp_path / "d.json").write_text(json.dumps(written))

    system, inside = (drawn := read_design(Source.read(tmp_path / "d.json"), "en")).views()

    assert [(each.origin, each.target) for each in system.relations] == [("checker", "clerk")]
    assert [(each.origin, each.target) for each in inside.relations] == [("rules", "clerk")]
    ids = html.fromstring(as_page(drawn)).xpath("//@id")
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("to: queue", "to: queu", "relations[1].to: there is no component queu. Did you mean queue?"),
        ("started_by:", "startedby:", "relations[0].startedby: there is no such field."),
        ("kind: record", "kind: table", "components[3].kind: use one of 'person', 'agent'"),
        ("id: planner", "id: reviewer ", "components[2].id: the id reviewer is already taken."),
        ("inside: reviewer", "inside: method", "components[4].inside: there is no component method in the system"),
        ("source: scenario", "status: exercised", "components[0].status: a design only proposes"),
        ("at: take", "at: took", "path[2].at: there is no relation or component took."),
    ],
)
def test_a_fault_in_a_design_is_named_by_line_and_place(design, tmp_path, old, new, told):
    text = DESIGN.read_text("utf-8")
    (tmp_path / "d.yaml").write_text(text.replace(old, new, 1), "utf-8")
    line = text[: text.index(old)].count("\n") + 1
    assert f"Line {line}, {told}" in design("d.yaml", "--out", "d.html", code=2)["error"]["message"]
    assert not (tmp_path / "d.html").exists()


def test_a_flow_and_its_roles_are_drawn_under_their_labels(empty):
    labels = {"refunds": ("Refunds", "Reembolsos"), "checker": ("Price check", "Conferência")}
    labelled = Flow("refunds", roles=[sorter, filer, checker, payer], goal=Paid | Filed, labels=labels)
    drawn = map_of(empty, labelled, "pt")
    box = drawn.view("checker").of
    assert (drawn.title, box.name, drawn.view("Conferência").of) == ("Reembolsos", "Conferência", box)
    assert "`checker`" in box.contribution
    assert "sorter Large Price check" in relations(empty, labelled)
