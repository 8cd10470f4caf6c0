"""The view inside a role: guidance, knowledge, sources, procedure, tools and continuity."""

from collections.abc import Collection
from dataclasses import dataclass

from lastro.cases.outcomes import CannotTell
from lastro.quality.map.declared import Declared, summary
from lastro.quality.map.exercise import Mark
from lastro.quality.map.model import Aspect
from lastro.quality.map.sheet import Sheet
from lastro.quality.map.system import relate_call
from lastro.quality.map.words import together


@dataclass(frozen=True)
class Inside:
    sheet: Sheet
    it: Declared
    file_fields: Collection[str]

    def draw(self) -> None:
        self._guidance()
        self._knowledge()
        self._sources()
        self._procedure()
        self._tools()
        self._continuity()

    def _say(self, phrase: str, /, **values: object) -> str:
        return self.sheet.say(phrase, role=self.it.name, **values)

    def _part(self, aspect: Aspect, name: str, purpose: str, *marks: Mark, key: str = "") -> str:
        id = f"{self.it.id}#{aspect}" + (f":{key}" if key else "")
        return self.sheet.put(id, aspect, name, purpose, *marks, inside=self.it.id)

    def _guidance(self) -> None:
        it, say, role = self.it, self._say, self.it.role
        if not role.backing:
            ran = ("ran", role.name)
            part = self._part("guidance", say("bounds.name"), together(it.purpose(), it.authority()), ran)
            self.sheet.relate(
                part, it.id, say("bounds"), ran,
                kind="knowledge",
                how=say("bounds.how"),
                started_by=it.start(),
                authority=it.authority(),
                result=say("bounds.result", version=it.flow.version),
                failure=say("bounds.failure"),
                look=say("bounds.look"),
            )  # fmt: skip
        for name, version in role.backing.guidance if role.backing else ():
            sent = ("guided", (it.request or role).name, name, version)
            part = self._part("guidance", name, say("guidance.purpose", version=version), sent, key=name)
            self.sheet.relate(
                part, it.id, say("guidance"), sent,
                kind="knowledge",
                how=say("guidance.how", name=name),
                started_by=say("model.start"),
                authority=it.authority(),
                result=say("guidance.result"),
                failure=say("guidance.failure"),
                look=say("guidance.look", name=name, version=version),
            )  # fmt: skip

    def _knowledge(self) -> None:
        it, say = self.it, self._say
        for name in sorted(it.role.reads):
            read = ("read", it.role.name, name)
            if name in self.file_fields and not self.sheet.saw(*read):
                continue
            what = "any" if name == "*" else "facts" if name.partition("/")[0] == "facts" else "collection"
            title = say("knowledge.any.name") if name == "*" else name
            part = self._part("knowledge", title, say(f"knowledge.{what}", name=name), read, key=name)
            self.sheet.relate(
                part, it.id, say("knowledge"), read,
                kind="knowledge",
                how=say(f"knowledge.{what}", name=name),
                started_by=say("own_code"),
                authority=say("knowledge.authority"),
                result=say("knowledge.result"),
                failure=say("knowledge.failure.effect" if it.role.effect else "knowledge.failure"),
                look=say("knowledge.look"),
            )  # fmt: skip

    def _sources(self) -> None:
        it, say, role = self.it, self._say, self.it.role
        if role.needs:
            ran = ("ran", role.name)
            part = self._part("sources", say("inputs.name"), say("inputs.purpose", needs=it.takes()), ran)
            self.sheet.relate(
                part, it.id, say("inputs"), ran,
                how=say("inputs.purpose", needs=it.takes()),
                started_by=it.start(),
                authority=say("inputs.authority"),
                result=say("inputs.result"),
                failure=say("inputs.failure.effect" if role.effect else "inputs.failure"),
                look=say("turn.look"),
            )  # fmt: skip
        opened, kinds = ("files", role.name), sorted(role.reads.intersection(self.file_fields))
        if kinds or self.sheet.saw(*opened):
            purpose = say("files.purpose", names=kinds or sorted(role.reads))
            self.sheet.relate(
                self._part("sources", say("files.name"), purpose, opened, key="files"), it.id, say("files"), opened,
                how=purpose,
                started_by=say("own_code"),
                authority=say("files.authority"),
                result=say("files.result"),
                failure=it.doubt() if role.effect else say("files.failure"),
                look=say("files.look"),
            )  # fmt: skip

    def _procedure(self) -> None:
        it, say, role = self.it, self._say, self.it.role
        criteria = [
            each.function.__name__.strip("_").replace("_", " ") + (f" ({doc})" if doc else "")
            for each in role.criteria
            for doc in [summary(each.function).rstrip(".")]
        ]
        checks = together(say("checks"), say("checks.criteria" if criteria else "checks.none", criteria=criteria))
        common = {"authority": it.authority(), "failure": it.refusal()}
        for slot in role.delivers:
            delivered = ("delivered", role.name, slot.name)
            name = say("procedure.name", slot=slot.label)
            part = self._part("procedure", name, together(it.purpose(), checks), delivered, key=slot.label)
            self.sheet.relate(
                it.id, part, say("procedure"), delivered,
                how=checks,
                started_by=say("procedure.start"),
                result=say("handoff.result", author=it.name, slot=slot.label),
                look=say("goal.look", slot=slot.label),
                **common,
            )  # fmt: skip
        refused = ("refused", role.name)
        if not role.effect and (criteria or self.sheet.saw(*refused)):
            part = self._part("procedure", say("refused.name"), checks, refused, key="refused")
            self.sheet.relate(
                part, it.id, say("refused"), refused,
                kind="return",
                how=say("refused.how"),
                started_by=say("procedure.start"),
                result=say("refused.result"),
                look=say("refused.look"),
                **common,
            )  # fmt: skip

    def _tools(self) -> None:
        it, say, role = self.it, self._say, self.it.role
        for name, capability in role.capabilities.items():
            does = "" if isinstance(capability, str) else summary(capability.function)
            purpose = does or say("call.how", name=name)
            relate_call(self.sheet, it, self._part("tools", name, purpose, ("called", role.name, name), key=name), name)
        if request := it.request:
            answered = ("answered", request.name)
            part = self._part("tools", say("model.name"), say("model.purpose"), answered)
            self.sheet.relate(
                it.id, part, say("model"), answered,
                kind="dependency",
                how=say("model.how", needs=it.takes()),
                started_by=say("model.start"),
                authority=say("model.authority"),
                result=say("model.result"),
                failure=it.recovery(),
                look=say("model.look"),
            )  # fmt: skip

    def _continuity(self) -> None:
        it, say, role = self.it, self._say, self.it.role
        ran = ("ran", role.name)
        log = self._part("continuity", say("log.name"), say("log.purpose"), ran)
        common = {"authority": say("log.authority", calls=it.flow.budget.calls), "result": say("log.result")}
        self.sheet.relate(
            it.id, log, say("log"), ran,
            how=say("log.how"),
            started_by=say("log.start"),
            failure=it.doubt() if role.effect else say("log.failure"),
            look=say("log.look"),
            **common,
        )  # fmt: skip
        again = "settled" if role.effect else "again"
        self.sheet.relate(
            log, it.id, say(again), (again, role.name),
            kind="return",
            how=say(f"{again}.how"),
            started_by=say(f"{again}.start"),
            failure=it.recovery(),
            look=say(f"{again}.look"),
            **common,
        )  # fmt: skip
        declined = ("declined", role.name)
        if it.role.may_return(CannotTell) or self.sheet.saw(*declined):
            goes = say("declined.chief", chief=it.chief.name) if it.chief else say("declined.point", owner=it.owner)
            self.sheet.relate(
                it.id, self._part("continuity", say("declined.name"), goes, declined, key="declined"),
                say("declined"), declined,
                how=goes,
                started_by=say("declined.start"),
                authority=it.authority(),
                result=say("declined.result"),
                failure=say("inputs.failure.effect" if role.effect else "inputs.failure"),
                look=say("declined.look"),
            )  # fmt: skip
