from datetime import date
from decimal import Decimal
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import TypeAdapter, ValidationError

import lastro
from lastro import Money, Reason, Wording
from lastro.core.wording import default_language

DUE = Wording("test.due", en="{amount:money} by {day:date}: {why}", pt="{amount:money} até {day:date}: {why}")


def test_a_reason_is_worded_when_shown_and_its_values_stay_text():
    stored = TypeAdapter(Reason).dump_json(DUE(amount=Decimal("1234.505"), day=date(2026, 9, 1), why=Reason.of("{x}")))
    reason = TypeAdapter(Reason).validate_json(stored)
    assert reason.say("en") == "R$ 1,234.505 by 2026-09-01: {x}"
    assert reason.say("pt") == "R$ 1.234,505 até 01/09/2026: {x}"


def test_a_reason_whose_wording_is_not_loaded_shows_its_code_and_values():
    assert str(Reason("elsewhere.late", {"days": 3})) == "elsewhere.late (days: 3)"


def test_the_two_languages_must_agree_and_a_code_has_one_wording():
    with pytest.raises(ValueError, match="different placeholders"):
        Wording("test.odd", en="{a}", pt="{b}")
    with pytest.raises(ValueError, match="another wording"):
        Wording("test.due", en="a", pt="b")


def test_no_two_modules_word_one_code_differently():
    """A clash is raised only once both are loaded, which may first happen in a long-lived server."""
    package = Path(lastro.__file__).parent
    lacking = set()
    for path in sorted(package.rglob("*.py")):
        if path.stem != "__main__":
            try:
                import_module(
                    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
                )
            except ModuleNotFoundError as error:
                if error.name.startswith("lastro"):
                    raise
                lacking.add(error.name)
    if lacking:
        pytest.skip(f"no clash so far, but some modules need {', '.join(sorted(lacking))}")


@pytest.mark.parametrize(("name", "language"), [("pt_BR.UTF-8", "pt"), ("Portuguese_Brazil", "pt"), ("C", "en")])
def test_the_language_follows_the_locale(monkeypatch, name, language):
    monkeypatch.delenv("LASTRO_LANG")
    monkeypatch.setenv("LC_ALL", name)
    assert default_language() == language


def test_money_has_two_decimals_and_is_never_rounded():
    money = TypeAdapter(Money)
    assert money.dump_json(money.validate_python("1.5")) == b'"1.50"'
    with pytest.raises(ValidationError):
        money.validate_python("1.005")
