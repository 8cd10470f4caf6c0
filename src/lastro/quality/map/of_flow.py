"""The map of a flow, from its definition and its cases' logs."""

from lastro.cases.events import UNDER
from lastro.cases.flow import Flow
from lastro.core.wording import Language
from lastro.quality.map.declared import Declared, file_fields
from lastro.quality.map.exercise import Exercise
from lastro.quality.map.inside import Inside
from lastro.quality.map.model import Map, Source, Stage
from lastro.quality.map.sheet import DEFINITION, LOG, Sheet
from lastro.quality.map.system import REQUESTER, RESULT, draw_around
from lastro.quality.map.words import Say, together
from lastro.workspace import Lastro

CASES_READ = 500


def map_of(lastro: Lastro, flow: Flow, language: Language = "en", *, cases: int = CASES_READ) -> Map:
    """Solid is what one of the newest `cases` did under this version of the flow."""
    say, exercise = Say(language), Exercise.of(lastro, flow, cases)
    sheet = Sheet(say, exercise)
    roles = [each for role in flow.roles.values() if not (each := Declared(flow, role, say)).is_request]

    events = [name for types, _ in flow.triggers for name in types]
    inputs = [slot.label for slot in flow.inputs.values()] or [say("nothing")]
    opens = together(say("requester.purpose", inputs=inputs), events and say("requester.events", events=events))
    sheet.put(REQUESTER, "person", say("requester"), opens, ("opened", ""))
    for each in roles:
        draw_around(sheet, each)
    goal = say("or").join(slot.label for slot in flow.goal)
    reached = [("delivered", flow.producers[slot.name].name, slot.name) for slot in flow.goal]
    sheet.put(RESULT, "record", say("result"), say("result.purpose", goal=goal, owner=flow.owner), *reached)
    files = file_fields(slot for role in flow.roles.values() for slot in role.needs)
    for each in roles:
        Inside(sheet, each, files).draw()

    defined = say("source.definition.about", flow=flow.name)
    return Map(
        title=flow.labels[flow.name].say(language) if flow.name in flow.labels else flow.name,
        version=flow.version or None,
        purpose=flow.purpose.strip() or None,
        components=tuple(sheet.components.values()),
        relations=tuple(sheet.relations),
        path=tuple(_stage(each) for each in roles if not each.chief),
        sources=(
            Source(id=DEFINITION, title=say("source.definition"), version=flow.version or None, description=defined),
            Source(id=LOG, title=say("source.log"), description=say("source.log.about", cases=exercise.cases)),
        ),
        limits=tuple(filter(None, _limits(say, flow, exercise, cases))),
    )


def _stage(it: Declared) -> Stage:
    members = (it.flow.roles[f"{it.role.name}{UNDER}{each.name}"] for each in it.role.delegates if not it.role.backing)
    team = [Declared(it.flow, each, it.say).name for each in members]
    return Stage(
        title=it.name,
        at=it.id,
        input=it.start(),
        transformation=together(it.purpose(), team and it.say("stage.team", names=team)),
        output=together(it.say("stage.output", gives=it.gives()), it.role.effect and it.say("role.effect")),
        exception=together(it.role.criteria and it.refusal(), it.recovery()),
    )


def _limits(say: Say, flow: Flow, exercise: Exercise, most: int) -> list[str]:
    budget = flow.budget
    return [
        say("limit.solid" if exercise.cases else "limit.no_case"),
        together(exercise.others and say("limit.others", cases=exercise.others)),
        together(exercise.has_older and say("limit.older", cases=most)),
        together(exercise.damaged and say("limit.damaged", cases=exercise.damaged)),
        say("limit.version", version=flow.version),
        say("limit.code"),
        together(flow.backings and say("limit.models")),
        together(
            say("limit.calls", calls=budget.calls),
            *(
                say(f"limit.{name}", most=str(most))
                for name, most in (("seconds", budget.seconds), ("tokens", budget.tokens), ("cost", budget.cost))
                if most is not None
            ),
        ),
        say("limit.content"),
    ]
