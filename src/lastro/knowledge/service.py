"""One principal's way into a tenant's knowledge. Each part is imported on first use, since most commands need none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import lastro.knowledge.facts.questions  # noqa: F401 - words the reviews that have no case
from lastro.core.period import When
from lastro.knowledge.scope import Names
from lastro.knowledge.settings import Settings
from lastro.knowledge.shelf import Desk, Progress

if TYPE_CHECKING:
    from lastro.knowledge.acknowledgements import Alerts
    from lastro.knowledge.documents.service import Documents
    from lastro.knowledge.facts.service import Facts
    from lastro.knowledge.health import Health
    from lastro.knowledge.search.evaluation import Evaluation
    from lastro.knowledge.search.questions import Question
    from lastro.knowledge.search.record import Asking
    from lastro.knowledge.search.results import Results
    from lastro.knowledge.search.vectors import Embedded
    from lastro.knowledge.sources import Sources
    from lastro.knowledge.trust import Trust
    from lastro.knowledge.versions.service import Versions


class Knowledge:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.settings = Settings(desk)

    @property
    def shared(self) -> "Knowledge":
        """The global knowledge, which every tenant reads. Whoever serves tenants must not let them write to it."""
        return Knowledge(replace(self.desk, own=self.desk.shared))

    @property
    def trusted(self) -> "Knowledge":
        """Private. For a write that a declared rule makes, whoever's request set it off."""
        return Knowledge(self.desk.trusted())

    @property
    def documents(self) -> "Documents":
        from lastro.knowledge.documents.service import Documents

        return Documents(self.desk)

    @property
    def facts(self) -> "Facts":
        from lastro.knowledge.facts.service import Facts

        return Facts(self.desk)

    @property
    def sources(self) -> "Sources":
        from lastro.knowledge.sources import Sources

        return Sources(self.desk)

    @property
    def trust(self) -> "Trust":
        from lastro.knowledge.trust import Trust

        return Trust(self.desk)

    @property
    def versions(self) -> "Versions":
        from lastro.knowledge.versions.service import Versions

        return Versions(self.desk)

    @property
    def alerts(self) -> "Alerts":
        from lastro.knowledge.acknowledgements import Alerts

        return Alerts(self.desk)

    def health(self, questions: Sequence["Question"] = (), *, index: bool = False) -> "Health":
        """With `questions` it measures retrieval too, and with `index` it checks the index, which takes longer."""
        from lastro.knowledge.health import health

        return health(self.desk, questions, index=index)

    def search(self, text: str, **options: Any) -> "Results":
        """Private. Takes the options of `lastro.knowledge.search.pipeline.search`."""
        from lastro.knowledge.search.pipeline import search

        return search(self.desk, text, **options)

    def evaluate(self, questions: Sequence["Question"], **options: Any) -> "Evaluation":
        """Search measured on known answers. Takes the options of `lastro.knowledge.search.evaluation.evaluate`."""
        from lastro.knowledge.search.evaluation import evaluate

        return evaluate(self.desk, questions, **options)

    def embed(self, progress: Progress | None = None) -> "Embedded":
        """Make the vectors that are lacking: after adding without them, or after a change of model."""
        from lastro.knowledge.search.vectors import embed

        return embed(self.desk, progress)

    def asking(self, text: str, *, at: When | None = None, known_at: When | None = None) -> "Asking":
        """Call it before reading the base, and `record_answer` on it afterwards, to put an answer among `queries`."""
        from lastro.knowledge.search.record import Asking

        catalogues = self.desk.catalogues()
        return Asking(self.desk, catalogues, self.desk.scope(catalogues[0].zone, at=at, known_at=known_at), text)

    def queries(
        self, *, by: str | None = None, case: str | None = None, roles: Names | None = None, limit: int = 50
    ) -> list[dict[str, Any]]:
        """The record of searches and answers, newest first, without those made with a role that `roles` lack."""
        from lastro.knowledge.search.record import recorded_queries

        return recorded_queries(self.desk, by=by, case=case, roles=roles, limit=limit)
