"""A model role's turn: the whole conversation again from its start, with every finished step found and not redone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lastro.cases.acceptance import Parcel, Refusal
from lastro.cases.assignments import Assignment
from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role
from lastro.cases.step import Step
from lastro.core.language_models import Model
from lastro.core.wording import Reason, Wording
from lastro.patterns.answers import Evidence, read_answer
from lastro.patterns.building import Known, as_json, slot_of
from lastro.patterns.exchange import Brief, ToolCall, ToolSpec, Turn
from lastro.patterns.guidance import Guidance
from lastro.patterns.requesting import NO_TOKENS
from lastro.patterns.tools import WRONG_ARGUMENTS, Tool

MOST_CALLS_AT_ONCE = 16

_SENT_BACK = "Your answer was sent back. Mend this and answer again, or say that you cannot tell:"
_WRAP_UP = "This is your last turn, and no tool will run. Answer with what you have, or say that you cannot tell."
_NO_TURNS = Wording(
    "model_turns", en="{role} used all of its {turns} turns.", pt="{role} usou todas as suas {turns} rodadas."
)
_PARTIAL = Wording(
    "model_partial",
    en="{cause} The answer of {role} rests only on what it had found by then.",
    pt="{cause} A resposta de {role} se apoia só no que havia achado até ali.",
)


@dataclass(frozen=True)
class Part:
    """What a model plays."""

    role: Role
    """As its author declared it."""
    request: Role
    brief: Brief
    tools: Mapping[str, Tool]
    turns: int


class Conversation:
    def __init__(self, part: Part, model: Model, step: Step) -> None:
        self._part, self._model, self._step = part, model, step
        self._evidence = Evidence()
        self._history: list[Turn] = []
        self._specs: dict[str, ToolSpec] = {}
        self._has_acted = False

    def run(self, known: Known) -> object:
        """The model's answer. The engine checks it, and calls again with what was missing in `step.returns`."""
        part, returns = self._part, list(self._step.returns)
        for name, tool in part.tools.items():
            if isinstance(spec := tool.spec(self._step), CannotTell):
                return spec
            self._specs[name] = spec
        self._history.append(self._opening(known))
        stopped: Reason | None = None
        used = 0
        while True:
            turn = self._ask(last=bool(stopped))
            if isinstance(turn, CannotTell):
                cause = Reason.of(turn.reason)
                if stopped or cause.code != NO_TOKENS.code:
                    return turn
                stopped = self._wrap_up(cause)
            elif turn.calls and stopped:
                return CannotTell(stopped)
            elif turn.calls:
                self._history += [turn, *self._use(turn.calls)]
                if (used := used + 1) >= part.turns:
                    stopped = self._wrap_up(_NO_TURNS(role=part.role.name, turns=part.turns))
            elif returns:
                missing = "".join(f"\n- {reason}" for reason in returns.pop(0))
                self._history += [turn, Turn(by="user", text=_SENT_BACK + missing)]
            else:
                if stopped and used:
                    self._step.leave_open(_PARTIAL(cause=stopped, role=part.role.name))
                return read_answer(part.role.name, part.role.delivers, turn.text, self._evidence)

    def _opening(self, known: Known) -> Turn:
        role, inputs, files, citations = self._part.role, {}, {}, []
        for name, slot in role.body.parameters.items():
            if (value := known[slot.label]) is None:
                continue
            inputs[name], cited = as_json(slot, value)
            citations += cited
            for file in Parcel.pack(slot, value).files:
                if file.kind in role.reads:
                    source = self._step.open(file)
                    passages = [source.cite(passage) for passage in source.passages()]
                    citations += passages
                    files[file] = [{"source": c.source, "locator": c.locator, "quote": c.quote} for c in passages]
        shown = {"inputs": inputs} | ({"files": list(files.values())} if files else {})
        return Turn(by="user", text=_dumps(shown), sources=self._evidence.show(citations))

    def _ask(self, *, last: bool) -> Turn | CannotTell:
        brief = self._part.brief.model_copy(update={"tools": tuple(self._specs.values()), "last": last})
        history = {str(number): turn for number, turn in enumerate(self._history, 1)}
        key = f"message {len(history) + 1}"
        turn: Turn | CannotTell = self._step.delegate(self._part.request, brief, history, key=key).result()
        return turn

    def _wrap_up(self, cause: Reason) -> Reason:
        self._history.append(Turn(by="user", text=_WRAP_UP))
        return cause

    def _use(self, calls: Sequence[ToolCall]) -> list[Turn]:
        """All at once."""
        started = [self._start(call, index) for index, call in enumerate(calls)]
        results = [self._result(call, each) for call, each in zip(calls, started, strict=True)]
        tools = filter(None, (self._part.tools.get(call.name) for call in calls))
        self._has_acted |= any(tool.role.effect for tool in tools)
        return results

    def _start(self, call: ToolCall, index: int) -> Assignment | str:
        """The assignment, or why there is none."""
        if not (tool := self._part.tools.get(call.name)):
            return f"There is no such tool. You have: {', '.join(self._part.tools) or 'none'}."
        if index >= MOST_CALLS_AT_ONCE:
            return f"Not run: the most is {MOST_CALLS_AT_ONCE} calls in a turn."
        try:
            arguments = self._evidence.loads(call.arguments or "{}")
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return str(WRONG_ARGUMENTS(problem="they must be a JSON object"))
        # The same call is one step, which keeps an effect from repeating. But a reading may be stale after an effect.
        afresh = self._has_acted and not (tool.role.effect or tool.role.delegates)
        try:
            values = tool.values(arguments, self._specs[call.name], self._evidence, self._model)
            return self._step.delegate(tool.role, *values, key=f"call {len(self._history)}.{index}" if afresh else None)
        except Refusal as refusal:
            return " ".join(map(str, refusal.missing))

    def _result(self, call: ToolCall, started: Assignment | str) -> Turn:
        result = CannotTell(started) if isinstance(started, str) else started.result()
        if isinstance(result, CannotTell):
            return Turn(by="tool", text=_dumps({"failed": str(result.reason)}))
        if isinstance(result, Guidance):
            return Turn(by="tool", text=result.text, guidance=(result.mark,))
        value, citations = as_json(slot_of(self._part.tools[call.name].role, result), result)
        return Turn(by="tool", text=_dumps({"data": value}), sources=self._evidence.show(citations))


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
