import numpy as np
import pytest

from lastro import Lastro
from lastro.formats import fold
from lastro.search import Models

TOPICS = ({"capacete", "casco"}, {"ferias", "descanso"}, {"salario", "ordenado"}, {"escada", "degrau"})


def topics_of(text):
    found = fold(text).replace("?", " ").replace(".", " ").split()
    return np.array([sum(word in topic for word in found) for topic in TOPICS], np.float32)


class FakeEmbedder:
    """Knows a few synonyms, and keeps what it was given."""

    def __init__(self, space="fake", noise=60):
        self.space, self.noise, self.passages, self.queries = space, noise, [], []

    def embed_query(self, query):
        self.queries.append(query)
        return self._vector(query)

    def embed_passages(self, passages):
        self.passages += passages
        return np.array([self._vector(passage) for passage in passages])

    def _vector(self, text):
        vector = np.append(topics_of(text), np.random.default_rng(list(text.encode())).normal(0, 0.03, self.noise))
        return (vector / np.linalg.norm(vector)).astype(np.float32)


class FakeReranker:
    """Sure of a passage on the question's topic, and surer still if it has a `deve`."""

    def __init__(self):
        self.passages = []

    def score(self, query, passages):
        self.passages += passages
        return [2.0 + 4 * ("deve" in each) if topics_of(query) @ topics_of(each) else -9.0 for each in passages]


class Base:
    def __init__(self, lastro, models, folder):
        self.lastro, self.models, self.folder = lastro, models, folder

    def put(self, name, text, **options):
        (self.folder / name).write_text(text, "utf-8")
        report = self.lastro.documents.add(self.folder / name, owner="SESMT", **options)
        assert not report.refused
        return report

    def clauses(self, question, **options):
        return [hit.citation.clause for hit in self.lastro.search(question, **options).hits]

    def of(self, tenant):
        return Base(self.lastro.acting_as("ana", tenant=tenant), self.models, self.folder)


@pytest.fixture
def rules():
    return """1. REGRAS GERAIS
1.1 O capacete fica guardado no armário do vestiário.
1.2 O capacete deve ser trocado depois de qualquer impacto.
1.3 As férias são marcadas com trinta dias de antecedência.
1.4 O salário é pago até o quinto dia útil.
1.5 A escada portátil passa por inspeção mensal.
1.6 A permissão WP-10231 cobre a pintura do telhado.
"""


@pytest.fixture
def open_base(db, tmp_path):
    """Opens the same store again, as another process would, with fake models or the ones given."""
    opened = []

    def open_with(models=None, **embedder):
        models = models or Models(embedder=FakeEmbedder(**embedder), reranker=FakeReranker())
        opened.append(Lastro(db, models=models))
        return Base(opened[-1], models, tmp_path)

    yield open_with
    for lastro in opened:
        lastro.close()


@pytest.fixture
def base(open_base):
    return open_base()


@pytest.fixture
def cli(cli, base, monkeypatch):
    monkeypatch.chdir(base.folder)
    monkeypatch.setattr(Models, "from_environment", lambda: base.models)
    return cli
