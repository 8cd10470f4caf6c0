import subprocess
import sys
from datetime import date, timedelta
from itertools import count
from typing import NamedTuple

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from lastro import InputError, Lastro, Principal
from lastro.readers import Column
from tests.readers.making import xlsx

WORDS = ["cinto", "altura", "luva", "resgate", "WP-10231", "[[a]]", "[[g]]", "529.982.247-25", "111.444.777-35"]
DAYS = [date(2025, 1, 1) + timedelta(days=number) for number in range(4)]
GLOBAL = "g.md"

texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(lambda words: " ".join(["Regra", *words]))


class Act(NamedTuple):
    id: str
    text: str
    days: list[date]
    readers: str
    collection: str
    sensitive: bool
    kind: str


acts = st.builds(
    Act,
    st.sampled_from(["a.md", "b.md", "c.md", GLOBAL]),
    texts,
    st.lists(st.sampled_from(DAYS), min_size=2, max_size=2).map(sorted) | st.just([DAYS[0], DAYS[-1]]),
    st.sampled_from(["*", "*", "rh", "sst"]),
    st.sampled_from(["normas", "normas", "contratos"]),
    st.booleans(),
    st.sampled_from(["add", "add", "add", "add", "revoke", "elsewhere"]),
)


def visible(history, known, day, role, collection):
    """The text of each document that a caller may see, worked out naively."""
    found, cards = {}, {act.id: act for act in history if act.kind == "add"}
    for number, act in enumerate(history[:known]):
        if act.kind == "revoke":
            found.pop(act.id, None)
        elif act.kind == "add" and act.days[0] <= day <= act.days[1]:
            found[act.id] = f"{act.text} n{number}"
    for id, text in found.items():
        card = cards[id]
        if card.readers in ("*", role) and collection in (None, card.collection):
            for cpf in WORDS[-2:] if card.sensitive and role != "rh" else ():
                text = text.replace(cpf, "[***]")
            yield id, text


def play(base, tenant, history):
    """Gives the instant after each act."""
    for number, act in enumerate(history):
        name = f"{tenant}-other" if act.kind == "elsewhere" else "*" if act.id == GLOBAL else tenant
        actor = base.of(name)
        base.clock.advance(minutes=1)
        if act.kind != "revoke":
            card = {"readers": act.readers, "collection": act.collection, "cleared": "rh"}
            dates = {"valid_from": act.days[0], "valid_until": act.days[1]}
            text = f"---\nrun: {tenant}\n---\n{act.text} n{number}"
            actor.put(act.id, text, sensitive="cpf" if act.sensitive else "none", reinstate=True, **card, **dates)
        elif any(item.id == act.id for item in actor.documents.inventory(restricted=True)):
            actor.documents.revoke(act.id, reason="Errado.")
        actor.search("regra", roles="rh,sst", at=DAYS[1])  # fills every cache with what the caller may not see
        base.clock.advance(minutes=1)
        yield base.clock.now()


def test_what_a_caller_may_not_see_neither_appears_nor_moves_a_score(base, tmp_path):
    """Each search must equal that of another store, which was given only what the caller may see."""
    tenants = (f"t{number}" for number in count())

    def seen(results):
        hits = {hit.citation.source: (hit.citation.quote, round(hit.score, 4)) for hit in results.hits}
        return hits, len(results.hits)

    @settings(max_examples=30, phases=[Phase.generate])  # shrinking a failure takes minutes
    @given(st.lists(acts, min_size=4, max_size=9), st.data())
    def check(history, data):
        tenant = next(tenants)
        if base.of("*").documents.in_force(roles="rh,sst"):
            base.of("*").documents.revoke(GLOBAL, reason="Of the last example.")
        instants = list(play(base, tenant, history))
        for _ in range(3):
            known = len(history) - data.draw(st.integers(0, 3))
            day, role = data.draw(st.sampled_from(DAYS)), data.draw(st.sampled_from(["rh", "sst", "none"]))
            collection, question = data.draw(st.sampled_from([None, "normas"])), data.draw(texts)
            alone = type(base)(clean.acting_as("ana", tenant=next(tenants)), base.clock)
            for id, text in visible(history, known, day, role, collection):
                alone.put(id, text)
            asked = base.of(tenant).search(
                question, at=day, known_at=instants[known - 1], roles=role, collections=collection
            )
            assert seen(asked) == seen(alone.search(question))

    with Lastro(tmp_path / "clean.db") as clean:
        check()


def test_a_revocation_in_another_process_holds_for_the_next_query(base, db):
    base.put("a.txt", "Prazo.")
    assert base.sources("prazo") == ["a.txt"]
    revoke = [sys.executable, "-m", "lastro", "docs", "revoke", "a.txt", "--reason", "Errado.", "--db", db]
    subprocess.run(revoke, check=True, capture_output=True)
    assert base.sources("prazo") == []


def test_a_document_that_may_not_be_read_is_like_one_that_does_not_exist(base):
    entry = base.put("a.md", "# Demissões\nLista.", readers="rh")
    for reader, roles in ((base, None), (base, "sst"), (base.of("other"), "rh")):
        assert reader.documents.in_force(roles=roles) == reader.documents.inventory(roles=roles) == []
        with pytest.raises(InputError, match="document_not_found"):
            reader.documents.source("a.md", entry.version, roles=roles)
    assert base.documents.inventory(restricted=True)[0].to_json()["title"] is None
    assert base.lastro.acting_as(Principal("bia", frozenset({"RH"}))).documents.in_force()[0].title == "Demissões"
    assert base.documents.in_force(roles="rh", collections=[]) == []


SECRETS = ["529.982.247-25", "52998224725", "lombalgia", "9100", "jsilva@example.org", "MAT-4471"]
NOTE = """---
title: Ficha 529.982.247-25
aliases: [MAT-4471]
diagnostico: lombalgia
---
# Ficha 529.982.247-25
## Dados de 52998224725
João, MAT-4471, escreve de <jsilva@example.org>. CPF **529.982**.247-25.

**Diagnóstico:** lombalgia crônica

| Nome | Salário base |
|---|---|
| João | **9100** |

## Diagnóstico
Suspeita de lombalgia em João.
"""
ROWS = [["Nome", "Salário (R$)", "Obs", "Setor"], ["João", 9100, "CPF 52998224725", "Obras"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("ficha.md", NOTE),
        ("folha.xlsx", xlsx(ROWS)),
        ("folha.csv", "\n".join(";".join(map(str, row)) for row in ROWS)),
        ("ficha.csv", "Nome;João\nSalário;9100\nSetor;Obras"),
    ],
    ids=lambda each: each if len(each) < 12 else "",
)
def test_sensitive_fields_reach_only_the_cleared_roles(base, name, content):
    entry = base.put(name, content)
    base.add(name, sensitive=["cpf, e-mail; salário", "diagnóstico", r"/MAT-\d{1,4}/"], cleared="rh")
    source = base.documents.source(name, entry.version)
    hits = base.search("João").hits
    shown = f"{[hit.to_json() for hit in hits]} {source.data} {source.document()} {base.listed(name)['title']}"
    assert hits
    assert [secret for secret in SECRETS if secret in shown.replace(entry.version, "") or base.quotes(secret)] == []
    assert all(source.text_at(hit.citation) == hit.citation.quote for hit in hits)
    assert "9100" in base.quotes("9100", roles="rh")[0]


def test_a_redacted_table_still_gives_its_other_columns(base):
    entry = base.put("folha.xlsx", xlsx(ROWS), sensitive="salário")
    source = base.documents.source("folha.xlsx", entry.version)
    [row] = source.table([Column("setor", required=True)])
    assert (row["setor"], row.cite().quote) == ("Obras", "João | [***] | CPF 52998224725 | Obras")
    with pytest.raises(InputError, match="table_bad_cell"):
        source.table([Column("salario", "number")])
