"""A flow's map while it is being drawn. The one place where something becomes solid."""

from dataclasses import dataclass, field
from typing import Any

from lastro.quality.map.exercise import Exercise, Mark
from lastro.quality.map.model import Component, Kind, Relation
from lastro.quality.map.words import Say

DEFINITION, LOG = "definition", "log"


@dataclass
class Sheet:
    say: Say
    exercise: Exercise
    components: dict[str, Component] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)

    def saw(self, *mark: str) -> bool:
        return mark in self.exercise.proofs

    def put(self, id: str, kind: Kind, name: str, purpose: str, *marks: Mark, **more: str | None) -> str:
        """Add a component, which any of the marks proves."""
        made = {"id": id, "kind": kind, "name": name, "purpose": purpose, **self._standing(marks), **more}
        self.components.setdefault(id, Component.model_validate(made))
        return id

    def relate(self, origin: str, target: str, label: str, mark: Mark, *, look: str, **answers: str) -> None:
        """`look` is what shows it in a case's record."""
        standing = self._standing((mark,))
        proof = standing["proof"]
        check = self.say("check.case", case=proof.case, event=proof.event) if proof else self.say("check.none")
        ends = {"id": f"{origin} -> {target}: {'/'.join(mark)}", "from": origin, "to": target}
        made = {**ends, "label": label, "check": f"{check} {look}", **standing, **answers}
        self.relations.append(Relation.model_validate(made))

    def _standing(self, marks: tuple[Mark, ...]) -> dict[str, Any]:
        proof = next(filter(None, map(self.exercise.proofs.get, marks)), None)
        return {"proof": proof, "status": "exercised" if proof else "declared", "source": LOG if proof else DEFINITION}
