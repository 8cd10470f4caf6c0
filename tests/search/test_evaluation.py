import json

import pytest


@pytest.fixture
def write(base, rules):
    base.put("regras_2025.txt", rules)

    def write(name, *lines):
        text = "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)
        (base.folder / name).write_text(text, "utf-8")

    return write


def test_known_answers_are_scored_and_the_failures_listed(cli, write):
    write(
        "q.jsonl",
        {"id": "first", "question": "capacete trocado", "document": "regras", "items": ["1.2"]},
        {"id": "second", "question": "capacete trocado", "document": "regras", "items": ["1.1"]},
        {"id": "by-quote", "question": "salário pago", "quote": "QUINTO dia util"},
        {"id": "missed", "question": "ordenado [b]", "document": "outro"},
        {"id": "none", "question": "cardápio do refeitório", "document": None},
    )

    result = cli("search-eval q.jsonl --mode lexical --json")

    assert [each["rank"] for each in result["results"]] == [1, 2, 1, None, None]
    assert [result[name] for name in ("first", "found", "mrr", "answered", "declined")] == [0.5, 0.75, 0.625, 0.75, 1]
    assert result["ndcg@10"] == pytest.approx((2 + 0.6309) / 4, abs=1e-4)
    assert "outro" in result["notes"][0]
    text = cli("search-eval q.jsonl --mode lexical --top 1 --threshold 0.8", code=1)
    assert all(part in text for part in ("ordenado [b]", "found in place 2", "in the top 1: 50%"))
    assert "by-quote" not in text


def test_questions_may_come_in_a_spreadsheet(cli, write):
    write("q.csv", "Pergunta;Documento;Cláusula", "quando cai o ordenado?;regras_2025.txt;1.3, 1.4", "cardápio;;")

    result = cli("search-eval q.csv --json")

    assert [result[name] for name in ("questions", "with_answer", "first", "declined")] == [2, 1, 1, 1]


def test_judgments_of_a_beir_set_count_a_document_once(cli, write):
    write("queries.jsonl", {"_id": "a", "text": "capacete"}, {"_id": "unjudged", "text": "escada"})
    write("qrels.tsv", "query-id\tcorpus-id\tscore", "a\tregras_2025.txt\t2")

    result = cli("search-eval queries.jsonl --qrels qrels.tsv --json")

    assert (result["questions"], result["ndcg@10"]) == (1, 1)


@pytest.mark.parametrize(
    "line",
    ["{", "[]", {"question": "capacete"}, {"question": " ", "document": None}, {"question": "x", "items": [1.1]}],
)
def test_a_bad_question_is_refused_with_its_line(cli, write, line):
    write("q.jsonl", {"question": "capacete", "document": "regras"}, line)

    error = cli("search-eval q.jsonl --json", code=2)["error"]

    assert (error["code"], "q.jsonl:2" in error["message"]) == ("question_unreadable", True)
