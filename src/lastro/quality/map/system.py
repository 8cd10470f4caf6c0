"""The system view: roles, and what passes between them, people and outside systems."""

from lastro.cases.outcomes import Ask, Demand, Disagreement, SendBack
from lastro.cases.slots import Slot
from lastro.quality.map.declared import Declared
from lastro.quality.map.sheet import Sheet
from lastro.quality.map.words import together

REQUESTER, RESULT = "requester", "result"


def draw_around(sheet: Sheet, it: Declared) -> None:
    say, role = sheet.say, it.role
    sheet.put(
        it.id, "model" if role.backing else "role", it.name, it.purpose(), ("ran", role.name),
        contribution=together(it.start(), it.authority(), it.code_name()),
    )  # fmt: skip
    if it.chief:
        _assignment(sheet, it, it.chief)
    else:
        for slot in role.needs:
            _handoff(sheet, it, slot)
        for slot in role.delivers:
            _ending(sheet, it, slot)
        _returns(sheet, it)
    if role.approval:
        _approval(sheet, it)
    for cause, outcome in (("role", Ask), ("disagreement", Disagreement), ("demand", Demand)):
        if it.role.may_return(outcome) or sheet.saw("asked", role.name, cause):
            _question(sheet, it, cause)
    if role.effect:
        _effect(sheet, it)
    elif role.capabilities:
        calls = [("called", role.name, name) for name in role.capabilities]
        for name, mark in zip(role.capabilities, calls, strict=True):
            outside = sheet.put(f"system:{role.name}:{name}", "system", name, say("outside.read", role=it.name), mark)
            relate_call(sheet, it, outside, name)


def relate_call(sheet: Sheet, it: Declared, target: str, name: str) -> None:
    say, capability = sheet.say, it.role.capabilities[name]
    if isinstance(capability, str):
        allowed = say("call.registered")
    else:
        allowed = say("call.roles" if capability.roles else "call.anyone", roles=sorted(capability.roles))
    sheet.relate(
        it.id, target, say("call"), ("called", it.role.name, name),
        kind="dependency",
        how=say("call.how", name=name),
        started_by=say("own_code", role=it.name),
        authority=allowed,
        result=say("call.result", role=it.name),
        failure=together(say("call.failure", role=it.name), it.recovery()),
        look=say("call.look", role=it.name, name=name),
    )  # fmt: skip


def _handoff(sheet: Sheet, it: Declared, slot: Slot) -> None:
    say, author = sheet.say, it.producer(slot)
    names = {"role": it.name, "slot": slot.label, "author": author.name if author else ""}
    if author:
        others = [each.label for each in author.role.delivers if each.name != slot.name]
        lack = "optional" if slot.optional else "gaps" if slot.with_gaps else "required"
        how = together(say("handoff.how", **names), others and say("handoff.branch", others=others, **names))
        failure = say(f"handoff.{lack}", **names)
    else:
        how = say("input.how", **names)
        failure = together(
            say("input.optional" if it.flow.inputs[slot.name].optional else "input.required", **names),
            it.flow.intake_hook and say("input.intake", name=it.flow.intake_hook.function.__name__),
        )
    is_each = slot.name in it.flow.fan_outs.get(it.role.name, ())
    label = say("handoff.all" if slot.many else "handoff.each", **names) if slot.many or is_each else slot.label
    sheet.relate(
        author.id if author else REQUESTER, it.id, label, ("received", it.role.name, slot.name),
        how=together(how, slot.many and say("handoff.gathers", **names)),
        started_by=it.start(),
        authority=it.authority(),
        result=say("handoff.result" if author else "input.result", **names),
        failure=failure,
        look=say("handoff.look", **names),
    )  # fmt: skip


def _ending(sheet: Sheet, it: Declared, slot: Slot) -> None:
    """A goal, or a delivery that nobody takes."""
    say, flow = sheet.say, it.flow
    is_goal = any(slot.name == each.name for each in flow.goal)
    if is_goal or all(slot.name != need.name for role in flow.order for need in role.needs):
        sheet.relate(
            it.id, RESULT, slot.label, ("delivered", it.role.name, slot.name),
            how=say("goal.how" if is_goal else "goal.aside", role=it.name, slot=slot.label),
            started_by=it.start(),
            authority=it.authority(),
            result=say("handoff.result", author=it.name, slot=slot.label),
            failure=together(it.refusal(), it.recovery()),
            look=say("goal.look", role=it.name, slot=slot.label),
        )  # fmt: skip


def _assignment(sheet: Sheet, it: Declared, chief: Declared) -> None:
    say, names = sheet.say, {"role": it.name, "chief": chief.name}
    sheet.relate(
        chief.id, it.id, say("assign"), ("ran", it.role.name),
        kind="control",
        how=say("assign.how", needs=it.takes(), **names),
        started_by=it.start(),
        authority=it.authority(),
        result=say("assign.result", **names),
        failure=it.recovery(),
        look=say("turn.look", role=it.name),
    )  # fmt: skip
    sheet.relate(
        it.id, chief.id, say("report"), ("reported", it.role.name),
        kind="reply",
        how=say("report.how", gives=it.gives(), **names),
        started_by=say("report.start", **names),
        authority=chief.authority(),
        result=say("assign.result", **names),
        failure=say("report.failure", **names),
        look=say("goal.look", role=it.name, slot=it.gives()),
    )  # fmt: skip


def _returns(sheet: Sheet, it: Declared) -> None:
    say, role = sheet.say, it.role
    by_role = it.returnable() if it.role.may_return(SendBack) else []
    by_approver = role.need(role.approval.send_back) if role.approval and role.approval.send_back else None
    for slot in role.needs:
        if not (author := it.producer(slot)) or author.role.effect:
            continue
        names = {"role": it.name, "slot": slot.label, "author": author.name}
        common = {"kind": "return", "result": say("return.result", **names), "look": say("return.look", **names)}
        if slot in by_role or sheet.saw("returned", role.name, slot.name):
            sheet.relate(
                it.id, author.id, say("return", **names), ("returned", role.name, slot.name),
                how=say("return.how", **names),
                started_by=say("return.start", **names),
                authority=say("return.authority", limit=role.rounds.limit, **names),
                failure=say("return.failure", to=role.rounds.to or it.owner),
                **common,
            )  # fmt: skip
        if slot == by_approver or sheet.saw("person_returned", role.name, slot.name):
            sheet.relate(
                it.id, author.id, say("person_return", **names), ("person_returned", role.name, slot.name),
                how=say("return.how", **names),
                started_by=say("person_return.start", **names),
                authority=say("person_return.authority"),
                failure=together(author.refusal(), author.recovery()),
                **common,
            )  # fmt: skip


def _approval(sheet: Sheet, it: Declared) -> None:
    say, role = sheet.say, it.role
    to = (role.approval and role.approval.to) or it.owner
    asked = ("asked", role.name, "approval")
    person = sheet.put(f"approver:{role.name}", "person", to, say("approver", role=it.name), asked)
    common = {"authority": say("approval.authority", to=to), "result": say("review.result")}
    sheet.relate(
        it.id, person, say("approval.ask"), asked,
        kind="control",
        how=say("approval.how", role=it.name, needs=it.takes()),
        started_by=together(say("approval.start", role=it.name), it.approval()),
        failure=_unanswered(it),
        look=say("review.look", role=it.name),
        **common,
    )  # fmt: skip
    sheet.relate(
        person, it.id, say("approval.grant"), ("chose", role.name, "approval", "approve"),
        kind="reply",
        how=say("decision.how"),
        started_by=say("approval.grant.start", to=to),
        failure=say("approval.failure", role=it.name),
        look=say("decision.look"),
        **common,
    )  # fmt: skip


def _question(sheet: Sheet, it: Declared, cause: str) -> None:
    """Whom it asks is chosen as a case runs, and may be that case's content, so the map does not name them."""
    say, names = sheet.say, {"role": it.name, "owner": it.owner}
    asked, is_demand = ("asked", it.role.name, cause), cause == "demand"
    topic = "demand" if is_demand else "ask"
    other = sheet.put(
        f"asked:{it.role.name}:{cause}", "record" if is_demand else "person",
        say(f"{topic}.name"), say(f"{topic}.purpose", **names), asked,
    )  # fmt: skip
    common = {
        "authority": say(f"{topic}.authority", **names),
        "result": say("demand.result" if is_demand else "review.result"),
    }
    sheet.relate(
        it.id, other, say(f"question.{cause}"), asked,
        kind="control",
        how=say(f"question.{cause}.how", **names),
        started_by=say("own_code", **names),
        failure=_unanswered(it),
        look=say("review.look", **names),
        **common,
    )  # fmt: skip
    sheet.relate(
        other, it.id, say(f"{topic}.answer"), ("decided", it.role.name, cause),
        kind="reply",
        how=say("demand.answer.how" if is_demand else "decision.how"),
        started_by=say(f"{topic}.answer.start"),
        failure=say(f"{topic}.answer.failure", **names),
        look=say("decision.look"),
        **common,
    )  # fmt: skip


def _effect(sheet: Sheet, it: Declared) -> None:
    say, role = sheet.say, it.role
    assert role.effect
    done = ("effect", role.name)
    writes = [name for name, each in role.capabilities.items() if isinstance(each, str) or each.effect]
    name = ", ".join(writes) or say("effect.target")
    target = sheet.put(f"system:{role.name}", "system", name, say("effect.purpose", role=it.name), done)
    sheet.relate(
        it.id, target, say("effect"), done,
        kind="control",
        how=together(say("effect.how", role=it.name), say("effect.key" if role.effect.key else "effect.own_key")),
        started_by=it.start(),
        authority=together(it.authority(), say("effect.gated" if role.effect.gated else "effect.ungated")),
        result=say("effect.result", gives=it.gives()),
        failure=it.doubt(),
        look=say("effect.look", role=it.name),
    )  # fmt: skip


def _unanswered(it: Declared) -> str:
    days = f"{it.flow.deadline.total_seconds() / 86_400:.4f}"
    return it.say("unanswered", days=days, owner=it.flow.owner)
