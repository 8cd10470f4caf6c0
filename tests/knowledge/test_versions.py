import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lastro import InputError, Lastro
from lastro.knowledge import usage
from lastro.readers import Source


def outcomes(report):
    return {each.id: each.outcome for each in report.entries}


def revision(base):
    return base.lastro.knowledge.desk.own.current().revision.number


def edition(number, title="POP-12 Trabalho a quente"):
    return f"---\ntitle: {title}\nversao: {number}\n---\nO vigia fica {number} horas."


def test_adding_again_reads_and_writes_only_what_changed(base, monkeypatch):
    for name in "abc":
        base.write(f"d/{name}.md", f"---\nreview_every: 30\n---\nPrazo {name}.")
    base.add("d")
    with monkeypatch.context() as patch:
        patch.delattr(Source, "_document")
        before = revision(base)
        assert (base.add("d").counts["unchanged"], revision(base)) == (3, before)

    old = base.search("prazo b").hits[0].citation
    base.write("d/b.md", "Prazo novo.")
    Path("d/c.md").unlink()
    assert outcomes(base.add("d")) == {"a.md": "unchanged", "b.md": "updated", "c.md": "removed"}
    assert sorted(base.quotes("prazo")) == ["Prazo a.", "Prazo novo."]
    kept = base.documents.source(old.source, old.version)
    assert (kept.text_at(old), kept.data) == ("Prazo b.", b"---\nreview_every: 30\n---\nPrazo b.")
    assert outcomes(base.add("d")) == {"a.md": "unchanged", "b.md": "unchanged"}

    base.write("d/c.md", "---\nreview_every: 30\n---\nPrazo c.")
    base.add("d")
    assert "c.md" in base.sources("prazo")


def test_only_its_own_folder_can_remove_a_file_and_moving_it_does_not(base):
    base.put("d2/outro.txt", "Prazo um.")
    base.put("d/a.txt", "Prazo dois.")
    Path("d2/outro.txt").unlink()
    Path("d/sub").mkdir()
    Path("d/a.txt").rename("d/sub/a.txt")
    assert outcomes(base.add("d")) == {"a.txt": "unchanged"}
    assert base.sources("prazo") == ["a.txt", "outro.txt"]


def test_a_file_that_goes_bad_leaves_its_last_version_answering(base):
    base.put("d/a.txt", "Prazo.")
    base.write("d/a.txt", "")
    assert base.add("d").refused
    assert base.sources("prazo") == ["a.txt"]


def test_a_line_that_left_a_corpus_is_removed_only_with_its_folder(base):
    first, second = (json.dumps({"_id": id, "text": "Prazo."}) for id in "ab")
    base.put("d/c.jsonl", f"{first}\n{second}")
    assert "no longer has 1" in str(base.add(base.write("d/c.jsonl", first)).notes[0])
    assert base.sources("prazo") == ["a", "b"]
    assert outcomes(base.add("d")) == {"a": "unchanged", "b": "removed"}


def test_each_version_holds_for_its_own_validity_as_it_was_known(base):
    base.put("v1.txt", "Diária de 100.", id="contrato", valid_from="2025-01-01")
    base.clock.advance(days=10)
    base.put("v2.txt", "Diária de 120.", id="contrato", valid_from="2025-06-01", valid_until="15/09/2025")
    days = ["2024-12-31", "2025-05-31", "2025-06-01", "2025-09-15", "2025-09-16T02:59:59Z", "2025-09-16T03:00:00Z"]
    assert ["".join(base.quotes("diária", at=day))[-4:-1] for day in days] == ["", "100", "120", "120", "120", "100"]
    assert base.quotes("diária", at="2025-07-01", known_at="2026-01-05") == ["Diária de 100."]
    assert [tuple(each.validity_json().values()) for each in base.documents.in_force()] == [
        ("2025-01-01", "2025-05-31"),
        ("2025-06-01", "2025-09-15"),
        ("2025-09-16", None),
    ]
    [then] = base.documents.in_force(at="2025-07-01")
    assert (then.source().text, then.freshness(base.clock.micros())) == ("Diária de 120.", "EXPIRED")


def test_days_are_whole_in_the_tenants_zone(base):
    base.lastro.settings.set_zone("America/Manaus")
    base.put("a.txt", "Prazo.", valid_until="2025-09-15")
    assert [bool(base.quotes("prazo", at=f"2025-09-16T0{hour}:30:00Z")) for hour in (3, 4)] == [True, False]
    assert base.of("other").lastro.settings.zone().key == "America/Sao_Paulo"


def test_the_same_text_with_other_dates_corrects_them(base):
    base.put("a.txt", "Prazo.")
    assert base.put("a.txt", "Prazo.", valid_until="2025-12-31").outcome == "updated"
    assert (base.quotes("prazo"), base.listed("a.txt")["status"]) == ([], "expired")
    assert base.add("a.txt").entries[0].outcome == "unchanged"


def test_adding_again_without_readers_never_widens_them(base):
    base.put("a.txt", "Salário antigo.", readers="rh")
    assert "Only rh" in str(base.put("a.txt", "Salário novo.").notes[0])
    assert base.quotes("salário") == []
    base.add("a.txt", readers="*")
    assert base.quotes("salário") == ["Salário novo."]


@pytest.mark.parametrize("order", [(9, 10), (10, 9)])
def test_the_later_edition_answers_whichever_came_first(base, order):
    for number in order:
        base.put(f"d/quente {number}.md", edition(number))
    assert base.quotes("vigia") == ["O vigia fica 10 horas."]
    assert base.listed("quente 9.md")["superseded_by"] == "quente 10.md"
    base.documents.revoke("quente 10.md", reason="Errada.")
    assert outcomes(base.add("d")) == {"quente 9.md": "superseded"}
    assert base.quotes("vigia") == []
    base.add("d/quente 9.md", reinstate=True)
    assert base.quotes("vigia") == ["O vigia fica 9 horas."]


def test_the_earlier_edition_answers_until_the_later_one_is_in_force(base):
    base.put("a.md", edition(1))
    base.put("b.md", edition(2), valid_from="2026-03-01")
    assert (base.sources("vigia"), base.sources("vigia", at="2026-03-01")) == (["a.md"], ["b.md"])


def test_documents_that_only_share_a_title_or_have_other_readers_both_answer(base):
    base.put("hospital-a.md", edition(1, "Contrato de prestação"))
    base.put("hospital-b.md", edition(2, "Contrato de prestação"))
    base.put("pop.md", edition(1))
    base.put("pop-rh.md", edition(2), readers="rh")
    assert base.sources("vigia") == ["hospital-a.md", "hospital-b.md", "pop.md"]
    base.put("hospital-a_v3.md", edition(3, "Contrato de prestação"))
    assert base.sources("vigia") == ["hospital-a_v3.md", "hospital-b.md", "pop.md"]


def test_a_copy_of_a_replaced_version_is_refused_and_a_file_marked_superseded_stops_answering(base):
    base.put("a.md", "Prazo velho.")
    base.put("a.md", "Prazo novo.")
    assert "replaced version of a.md" in str(base.add(base.write("a (1).md", "Prazo velho.")).refused[0].error)
    assert base.add(base.write("a.md", "---\nstatus: superado\n---\nPrazo novo.")).refused
    assert (base.quotes("prazo"), base.listed("a.md")["status"]) == ([], "superseded")


def test_a_revoked_document_opens_for_its_cases_and_does_not_come_back_by_itself(base):
    entry = base.put("d/a.txt", "Prazo.")
    base.clock.advance(days=2)
    base.documents.revoke("a.txt", reason="Contrato rescindido.")
    assert (base.quotes("prazo"), base.quotes("prazo", at="2026-01-01"), base.documents.in_force()) == ([], [], [])
    assert base.search("prazo", known_at="2026-01-02").hits[0].edition.revoked
    assert base.documents.source("a.txt", entry.version).text == "Prazo."
    assert "Contrato rescindido." in str(base.add("d").refused[0].error)
    base.add("d", reinstate=True)
    assert not base.search("prazo").hits[0].edition.revoked
    with pytest.raises(InputError, match="document_not_here"):
        base.of("other").documents.revoke("a.txt", reason="Engano.")


def test_a_review_falls_due_by_its_interval_and_at_once_after_an_overturn(base):
    base.put("a.txt", "Prazo.", review_every="30d", readers="rh", valid_until="2030-01-01")

    def state():
        listed, [hit] = base.listed("a.txt", roles="rh"), base.search("prazo", roles="rh").hits
        return listed["flags"], listed["review_due"], hit.freshness

    assert state() == ([], "2026-01-31", "FRESH")
    base.clock.advance(days=31)
    assert state() == (["overdue"], "2026-01-31", "STALE")
    base.documents.reviewed("a.txt")
    cited = [base.search("prazo", roles="rh").hits[0].citation]
    with base.lastro.knowledge.desk.own.store.transaction() as transaction:
        for record in (usage.record_use, usage.record_use, usage.record_overturn):
            record(transaction, cited, case="c-1", decision="item 3", at=base.clock.micros())
    assert state()[:2] == (["overturned"], "2026-02-01")
    assert [(use.case, use.decision) for use in base.documents.uses("a.txt")] == [("c-1", "item 3")]
    base.documents.reviewed("a.txt")
    assert state() == ([], "2026-03-03", "FRESH")


def test_the_fingerprint_changes_exactly_with_what_the_roles_can_read_there(base):
    def moved(action):
        before = base.documents.fingerprint(["contracts"], roles=["auditor"])
        action()
        return base.documents.fingerprint(["contracts"], roles=["auditor"]) != before

    def put(name, text, tenant="default", **options):
        return moved(lambda: base.of(tenant).put(name, text, **{"collection": "contracts"} | options))

    assert put("a.txt", "Um.", valid_until="2026-01-05")
    assert not put("b.txt", "Um.", readers="rh")
    assert not put("c.txt", "Um.", collection="protocols")
    assert not put("d.txt", "Um.", tenant="other")
    assert not put("a.txt", "Um.", owner="Outro", readers="auditor,rh", sensitive="cpf", cleared="auditor")
    assert not moved(lambda: base.documents.reviewed("a.txt"))
    assert not moved(lambda: base.clock.advance(days=30))
    assert put("a.txt", "Um.", cleared="rh")
    assert put("a.txt", "Um.", valid_until="2026-01-06")
    assert put("a.txt", "Dois.")
    assert put("b.txt", "Um.", readers="auditor")
    assert put("g.txt", "Um.", tenant="*")
    assert moved(lambda: base.documents.revoke("a.txt", reason="Fim."))


def test_writers_that_add_the_same_folder_at_once_keep_one_copy(base, db):
    for number in range(20):
        base.write(f"d/{number}.txt", f"Prazo {number}.")

    def add(_):
        with Lastro(db) as lastro:
            return lastro.documents.add("d", owner="RH", embed=False).counts["added"]

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(add, range(4))) == 20
    assert [len(item.history_json()) for item in base.documents.inventory()] == [1] * 20
    assert len(base.quotes("prazo", limit=99)) == 20


def test_a_failed_write_leaves_nothing_of_its_batch(base, monkeypatch):
    base.write("a.txt", "Prazo.")
    with monkeypatch.context() as patch:
        patch.setattr("lastro.knowledge.documents.news.write_changes", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            base.add("a.txt")
    assert (revision(base), base.documents.inventory()) == (0, [])
    assert (base.add("a.txt").counts["added"], base.quotes("prazo")) == (1, ["Prazo."])
