import pytest

from lastro import LastroError, Problem
from lastro.knowledge.search.vectors import Embedded

DOWN = Problem("test_down", en=("Down.", "Wait."), pt=("Fora.", "Espere."), kind=LastroError)


def test_only_prose_is_embedded_and_a_short_row_is_still_found(base, rules):
    base.put("regras.txt", rules)
    base.put("precos.csv", "codigo;descricao;valor\n10101012;Consulta em consultório;90,00\n20202020;Gaze;1,00\n")

    assert not [text for text in base.models.embedder.passages if "Consulta" in text]
    results = base.lastro.search("consulta em consultório", mode="hybrid")
    assert (results.hits[0].citation.row, results.notes) == (2, ())


def test_a_new_version_embeds_only_what_changed(base, rules):
    base.put("regras.txt", rules)
    base.models.embedder.passages.clear()

    base.put("regras.txt", rules.replace("quinto", "terceiro"))
    base.put("regras.txt", rules.replace("quinto", "terceiro"))

    assert [text.splitlines()[-1] for text in base.models.embedder.passages] == [
        "O salário é pago até o terceiro dia útil."
    ]
    assert base.clauses("ordenado", mode="hybrid")[0] == "1.4"


def test_what_was_added_without_vectors_is_embedded_later_for_every_process(base, cli, rules):
    base.put("regras.txt", rules, embed=False)
    before = base.lastro.search("ordenado", mode="hybrid")
    assert (before.mode, before.hits, base.models.embedder.passages) == ("lexical", (), [])
    assert "lastro docs embed" in str(before.notes[0])

    assert cli("docs embed --json")["made"] == 6

    assert base.clauses("ordenado", mode="hybrid")[0] == "1.4"
    assert base.lastro.knowledge.embed() == Embedded()


def test_a_failure_keeps_the_documents_and_the_vectors_made(base, monkeypatch):
    embedder = base.models.embedder
    working = embedder.embed_passages

    def once(passages):
        if embedder.passages:
            raise DOWN()
        return working(passages)

    monkeypatch.setattr(embedder, "embed_passages", once)
    report = base.put("longa.txt", "".join(f"1.{n} O capacete número {n} fica guardado.\n" for n in range(1, 91)))
    assert "Down. Wait." in str(report.notes[0])
    assert base.lastro.search("capacete número 90").answered

    monkeypatch.undo()
    assert 0 < base.lastro.knowledge.embed().made < 90
    assert len(embedder.passages) == 90


def test_another_model_makes_its_own_vectors(base, open_base, rules):
    base.put("regras.txt", rules)
    other = open_base(space="other", noise=4)

    assert other.lastro.search("ordenado", mode="hybrid").mode == "lexical"
    assert other.lastro.knowledge.embed().made == 6
    assert other.clauses("ordenado", mode="hybrid")[0] == base.clauses("ordenado", mode="hybrid")[0] == "1.4"


def test_a_model_that_changed_under_its_name_is_noticed(base, open_base, rules):
    base.put("regras.txt", rules)

    results = open_base(noise=4).lastro.search("capacete", mode="hybrid")

    assert results.mode == "lexical"
    assert "not of the size" in str(results.notes[0])


def test_a_revoked_document_is_not_sent_to_the_model(base, rules):
    base.put("regras.txt", rules, embed=False)
    base.lastro.documents.revoke("regras.txt", reason="errado")

    assert base.lastro.knowledge.embed() == Embedded()


def test_global_documents_are_found_by_their_vectors(base, rules):
    base.put("local.txt", "O refeitório abre ao meio-dia nos dias úteis.")
    (base.folder / "regras.txt").write_text(rules, "utf-8")
    base.lastro.knowledge.shared.documents.add(base.folder / "regras.txt", owner="SESMT")

    assert base.clauses("ordenado", mode="hybrid")[0] == "1.4"


SECRET = "1. SIGILO\n1.1 O ordenado do diretor deve subir com o salário.\n1.2 Vale o Salário Pago - SP, em casco.\n"
HIDINGS = {
    "tenant": lambda base: base.of("other").put("sigilo.txt", SECRET),
    "role": lambda base: base.put("sigilo.txt", SECRET, readers="rh"),
    "role, not embedded": lambda base: base.put("sigilo.txt", SECRET, readers="rh", embed=False),
    "expired": lambda base: base.put("sigilo.txt", SECRET, valid_until="2001-01-01"),
    "revoked": lambda base: (base.put("sigilo.txt", SECRET), base.lastro.documents.revoke("sigilo.txt", reason="x")),
}


@pytest.mark.parametrize("hiding", HIDINGS)
def test_what_is_hidden_moves_nothing_in_any_mode(base, open_base, rules, hiding):
    def everything(reader):
        asked = [
            (question, mode) for question in ("ordenado", "salário pago", "casco") for mode in ("hybrid", "rerank")
        ]
        return [reader.lastro.search(question, mode=mode).to_json() for question, mode in asked]

    base.put("regras.txt", rules)
    before = everything(base)

    HIDINGS[hiding](base)
    base.lastro.search("ordenado", roles="rh")  # a cleared reader warms every cache
    base.models.reranker.passages.clear()

    assert everything(base) == everything(open_base()) == before
    assert not [text for text in base.models.reranker.passages if "diretor" in text]


def test_what_is_redacted_moves_no_score(base):
    def scores(tenant, secret):
        reader = base.of(tenant)
        text = f"# Ficha {secret}\n\nAfastamento por {secret} na obra.\n\n# Prazo\n\nO retorno ocorre em março.\n"
        reader.put("ficha.md", text, sensitive=["/escada|capacete/"], cleared="medico")
        return [(hit.score, hit.stages) for hit in reader.lastro.search("afastamento por degrau").hits]

    assert scores("one", "escada") == scores("two", "capacete") != []
