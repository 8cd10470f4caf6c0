from dataclasses import replace

import pytest

from lastro import InputError
from lastro.inference.local import LocalEmbedder, LocalReranker
from lastro.search import Models

MODES = ("lexical", "hybrid", "rerank")


def test_vectors_find_a_passage_in_other_words(base, rules):
    base.put("regras.txt", rules)

    assert base.clauses("quando cai o ordenado?", mode="lexical") == []
    assert base.clauses("quando cai o ordenado?", mode="hybrid")[0] == "1.4"


def test_the_default_is_the_best_that_the_models_allow(base, open_base, rules):
    base.put("regras.txt", rules)
    others = open_base(replace(base.models, reranker=None)), open_base(Models())

    results = [each.lastro.search("onde fica o capacete?") for each in (base, *others)]

    assert [(each.mode, each.notes) for each in results] == [("rerank", ()), ("hybrid", ()), ("lexical", ())]


def test_the_reranker_reorders_the_contenders(base, rules):
    base.put("regras.txt", rules)

    assert base.clauses("casco no armário molhado", mode="hybrid")[:2] == ["1.1", "1.2"]
    assert base.clauses("casco no armário molhado", mode="rerank")[:2] == ["1.2", "1.1"]


def test_words_weigh_more_the_better_they_are_matched(base, rules):
    base.put("regras.txt", rules)

    def share_of_words(question):
        hit = base.lastro.search(question, mode="hybrid").hits[0]
        return hit.stages["bm25"] / hit.score

    assert share_of_words("salário pago quinto dia") > 0.6 > 0.3 > share_of_words("firma deposita ordenado pago cedo")


@pytest.mark.parametrize("mode", MODES)
def test_the_stages_add_up_to_scores_that_do_not_depend_on_the_limit(base, rules, mode):
    base.put("regras.txt", rules)

    hits = base.lastro.search("troca do capacete", mode=mode).hits

    assert [hit.score for hit in hits] == pytest.approx([sum(hit.stages.values()) for hit in hits], abs=1e-5)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert hits[0].score == base.lastro.search("troca do capacete", mode=mode, limit=1).hits[0].score
    assert ("vector" in hits[0].stages, "rerank" in hits[0].stages) == (mode != "lexical", mode == "rerank")


@pytest.mark.parametrize("mode", MODES)
def test_answered_tells_what_the_base_has_from_what_it_lacks(base, rules, mode):
    base.put("regras.txt", rules)

    def answered(question):
        return base.lastro.search(question, mode=mode).answered

    assert answered("quando o capacete é trocado?")
    assert answered("WP-10231")
    assert not answered("qual o cardápio de cada dia?")
    assert not answered("a permissão WP-10232 cobre a pintura do telhado?")


@pytest.mark.parametrize("mode", MODES)
def test_a_clause_asked_by_number_comes_first_whatever_the_models_prefer(base, rules, mode):
    base.put("regras.txt", rules)

    assert base.clauses("o item 1.5 fala de capacete?", mode=mode)[0] == "1.5"


def test_a_lexical_search_and_a_look_up_use_no_model(base, rules):
    base.put("regras.txt", rules)

    assert base.clauses("capacete", mode="lexical")
    assert base.clauses("wp-10231") == ["1.6"]
    assert base.models.embedder.queries == base.models.reranker.passages == []


def test_an_abbreviation_that_a_document_defines_is_followed(base):
    base.put(
        "norma.txt",
        "1. PERMISSÕES\n1.1 Todo serviço exige Permissão de Trabalho - PT.\n1.2 A PT vale por um turno.\n"
        "1.3 O crachá vale por um ano.\n",
    )

    results = base.lastro.search("quanto vale a permissão de trabalho aqui?")

    assert results.expansions == ("PT",)
    assert base.models.embedder.queries == ["quanto vale a permissão de trabalho (PT) aqui?"]
    assert base.clauses("permissão de trabalho vale", mode="lexical")[:2] in (["1.1", "1.2"], ["1.2", "1.1"])


def test_a_glossarys_entry_yields_unless_a_meaning_is_asked(base):
    base.put(
        "norma.md", "# Glossário\n\nTalabarte duplo: liga o cinto.\n\n# Conduta\n\nTalabarte duplo: ate o cinto.\n"
    )

    def losses(question):
        return {hit.headings[-1]: hit.stages["definition"] for hit in base.lastro.search(question, mode="lexical").hits}

    assert losses("talabarte duplo no cinto")["Glossário"] < 0
    assert set(losses("o que é talabarte duplo no cinto?").values()) == {0}


def test_without_the_extra_search_works_and_says_what_it_lacks(open_base, rules):
    base = open_base(Models(lack_extra=True))
    report = base.put("regras.txt", rules)

    results = base.lastro.search("quando o capacete é trocado?")

    assert (results.mode, results.answered, results.hits[0].citation.clause) == ("lexical", True, "1.2")
    assert all('pip install "lastro[semantic]"' in str(note) for note in (report.notes[0], *results.notes))
    assert results.notes
    assert base.lastro.search("capacete", mode="lexical").notes == ()


def test_a_model_that_cannot_be_had_leaves_a_note_and_the_other_still_works(base, open_base, rules, tmp_path):
    base.put("regras.txt", rules)
    absent = str(tmp_path / "absent")
    no_embedder = open_base(replace(base.models, embedder=LocalEmbedder(absent)))
    no_reranker = open_base(replace(base.models, reranker=LocalReranker(absent)))

    first, second = (each.lastro.search("troca do capacete") for each in (no_embedder, no_reranker))

    assert (first.mode, [note.code for note in first.notes]) == ("rerank", ["search.no_vectors"])
    assert (second.mode, [note.code for note in second.notes]) == ("hybrid", ["search.no_reranker"])
    assert first.hits[0].citation.clause == second.hits[0].citation.clause == "1.2"


def test_an_unknown_mode_is_refused(base):
    with pytest.raises(InputError, match="search_mode_invalid"):
        base.lastro.search("capacete", mode="best")


def test_the_command_explains_each_stage(cli, base, rules):
    base.put("regras.txt", rules)

    result = cli("search 'troca do capacete' --mode rerank --json")

    assert result["mode"] == "rerank"
    assert {"bm25", "vector", "rerank", "authority", "freshness"} <= result["hits"][0]["explain"].keys()


def test_a_quote_is_never_cut_inside_a_number(base):
    base.put("diarias.txt", "A diária é de R$ 1.500,00 por pessoa.")

    [hit] = base.lastro.search("diária", mode="lexical", max_chars=len("A diária é de R$ 1.5")).hits

    assert hit.citation.quote.strip() == "A diária é de R$"
