"""The stages of a search in order, as far as the mode and the models allow."""

from collections.abc import Iterator
from contextlib import contextmanager

from lastro.core.errors import LastroError
from lastro.core.wording import Reason, Wording
from lastro.inference.models import Embedder, Models, Reranker
from lastro.knowledge.search import lexical
from lastro.knowledge.search.confidence import Signs, lead_of
from lastro.knowledge.search.fusion import Fusion, reranker_parts, scaled
from lastro.knowledge.search.query import Query
from lastro.knowledge.search.reading import for_a_model
from lastro.knowledge.search.results import Mode
from lastro.knowledge.search.vectors import similarity
from lastro.knowledge.search.view import Scores, View, best

_NAMED = 5.0  # more than the models can give, since they cannot tell one clause's number from another's

_NO_VECTORS = Wording(
    "search.no_vectors",
    en="Searched without vectors, so a passage in other words than the question's may be missed. {why} {fix}",
    pt="Busca sem vetores: um trecho com palavras diferentes das da pergunta pode escapar. {why} {fix}",
)
_NO_RERANKER = Wording(
    "search.no_reranker",
    en="Searched without reranking, so the order and `answered` are less sure. {why} {fix}",
    pt="Busca sem reordenação: a ordem e `answered` são menos seguros. {why} {fix}",
)
_WAITING = Wording(
    "search.waiting_for_vectors",
    en="Passages not yet embedded, and found only by their words: {count:number}. Run `lastro docs embed`.",
    pt="Trechos ainda sem vetores, achados só pelas palavras: {count:number}. Rode `lastro docs embed`.",
)


class Ranking:
    """Runs the stages. With no mode it uses the models that there are; one that is lacking or fails leaves a note."""

    def __init__(self, view: View, query: Query, models: Models, mode: Mode | None) -> None:
        self._view, self._query = view, query
        self.mode: Mode = "lexical"
        self.notes: list[Reason] = []
        self.stages = lexical.stages(view, query)
        """Each one's part in every row's score."""
        words = self.scores
        self._coverage, worth = lexical.coverage(view, query)
        self._fusion = Fusion(words.max(initial=0) / worth if worth else 0.0)
        first = best(words, 1)
        named = [row for row in first if lexical.is_named(view, query, row)]
        is_misplaced = any(lexical.is_of_another_document(view, query, row) for row in named)
        self.signs = Signs(
            coverage=float(self._coverage[first].sum()),
            words=sum(lexical.words_in(view, query, row) for row in first),
            identified=False if is_misplaced or lexical.lacks_a_code(view, query) else bool(named) or None,
        )
        if mode != "lexical" and view.size and not query.is_only_identifiers:
            self._use(models, mode)
        if self.mode != "lexical":
            self.stages["exact"][named] += _NAMED
        self.stages["definition"] = lexical.definitions(view, query, self.scores)

    @property
    def scores(self) -> Scores:
        return sum(self.stages.values(), self._view.zeros())

    def _use(self, models: Models, mode: Mode | None) -> None:
        with self._noting(_NO_VECTORS):
            if mode or models.embedder or models.lack_extra:
                self._compare(models.required_embedder())
        with self._noting(_NO_RERANKER):
            if mode == "rerank" or (not mode and (models.reranker or models.lack_extra)):
                self._rerank(models.required_reranker())

    def _compare(self, embedder: Embedder) -> None:
        cosines, waiting = similarity(self._view, embedder, self._query.expanded)
        if waiting:
            self.notes.append(_WAITING(count=waiting))
        if waiting < self._view.size:
            self.stages = self._fusion.fuse(self.stages, cosines, self._coverage)
            self.signs.lead = lead_of(cosines)
            self.mode = "hybrid"

    def _rerank(self, reranker: Reranker) -> None:
        view = self._view
        stages = self.stages if self.mode == "hybrid" else scaled(self.stages, 1.0)
        rows = self._fusion.contenders(sum(stages.values(), view.zeros()))
        texts = list(map(for_a_model, map(view.origin, rows), view.passages(rows)))
        log_odds = reranker.score(self._query.expanded, texts) if texts else []
        self.stages = stages | {"rerank": view.zeros()}
        self.stages["rerank"][rows] = reranker_parts(log_odds)
        self.signs.log_odds = max(log_odds, default=None)
        self.mode = "rerank"

    @contextmanager
    def _noting(self, lack: Wording) -> Iterator[None]:
        try:
            yield
        except LastroError as error:
            self.notes.append(lack(why=error.message, fix=error.hint))
