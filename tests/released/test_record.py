"""The code keeps every promise in the record, and the record has every promise that the code makes."""

import re
import sys
from functools import cache
from importlib import import_module
from typing import Annotated

import pytest
import typer
from fastapi import FastAPI
from pydantic import create_model

from lastro.server.callers import Administrator, Reader
from scripts import record, references
from scripts.record import operating, python, wire


@cache
def current(part):
    return set(record.PARTS[part]())


@pytest.mark.parametrize("part", record.PARTS)
def test_no_promise_is_broken(part):
    assert record.recorded(part), "The record is missing."
    broken = sorted(record.recorded(part) - current(part))
    assert not broken, "Users rely on these, so put them back:\n" + "\n".join(broken)


@pytest.mark.parametrize("part", record.PARTS)
def test_every_promise_is_recorded(part):
    added = sorted(current(part) - record.recorded(part))
    assert not added, "Make these private, or run `make docs` to promise them for ever:\n" + "\n".join(added)


def test_the_record_names_no_private_module():
    files = (path.relative_to(references.ROOT / "src") for path in (references.ROOT / "src").rglob("*.py"))
    modules = {".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files}
    named = {name for line in current("python") for name in re.findall(r"(lastro[a-z_.]*)\.[A-Z]", line)}
    assert named & modules <= set(python.public.MODULES)


def test_the_generator_adds_freely_and_drops_only_when_told(tmp_path):
    assert record.write({"errors": ["a", "b"]}, tmp_path) == []
    assert record.write({"errors": ["c", "b", "a"]}, tmp_path) == []
    assert record.write({"mcp": ["new"], "errors": ["a", "c", "d"]}, tmp_path) == ["errors: b"]
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"errors.txt": "a\nb\nc\n"}
    assert record.write({"errors": ["a", "c"]}, tmp_path, drop=True) == ["errors: b"]
    assert record.recorded("errors", tmp_path) == {"a", "c"}


def change(before, after):
    return "break" if before - after else "addition" if after - before else "nothing"


SHOP = '''
from dataclasses import dataclass
from typing import Literal

__all__ = ["Order", "place"]

class Till:
    def open(self) -> None: ...

class Receipt:
    total: int

@dataclass(kw_only=True)
class Order:
    item: str
    size: Literal["S", "M"] = "S"
    till: Till | None = None
    batch: int = 0
    """Private."""

    def cancel(self) -> bool: ...
    def _pack(self) -> None: ...
    def audit(self) -> None:
        """Private."""

def place(order: Order, copies: int = 1, *, urgent: bool = False) -> "Receipt": ...
'''


@pytest.fixture
def promises_in(tmp_path, monkeypatch):
    monkeypatch.setattr("lastro.__path__", [*import_module("lastro").__path__, str(tmp_path)])

    def read(source, given):
        home = f"{tmp_path.name}_{len([*tmp_path.glob('*.py')])}"  # a module for each, so nothing is cached
        (tmp_path / f"{home}.py").write_text(source)
        sys.path_importer_cache.pop(str(tmp_path), None)
        api = python.Api([import_module(f"lastro.{home}")], {"Receipt": f"lastro.{home}.{given}"})
        return {line.replace(home, "shop") for line in api.promises()}

    return read


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"Order", "place"', '"place", "Till", "Order"', "addition"),
        ("def cancel", "def call_off", "break"),
        ("def cancel", "async def cancel", "break"),
        ("cancel(self) -> bool", "cancel(self) -> str", "break"),
        ("cancel(self)", "cancel(self, *, reason: str)", "break"),
        ("cancel(self)", "cancel(self, *, reason: str = '')", "addition"),
        ("cancel(self) -> bool: ...", 'cancel(self) -> bool:\n        """Private."""', "break"),
        ("urgent: bool = False", "urgent: bool = True", "break"),
        ("urgent: bool = False", "urgent: bool", "break"),
        ("copies: int = 1, *,", "*, copies: int = 1,", "break"),
        ("copies: int = 1", "note: str = '', copies: int = 1", "break"),
        ("    item: str\n", "    item: str\n    buyer: str\n", "break"),
        ("    item: str\n", "    item: str\n    buyer: str = ''\n", "addition"),
        ("till: Till | None = None", "till: Till", "break"),
        ('"S", "M"', '"S"', "break"),
        ('"S", "M"', '"S", "M", "L"', "addition"),
        ("total: int", "amount: int", "break"),
        ("Receipt", "Slip", "nothing"),
        ("def open", "def unlock", "nothing"),
        ("_pack", "_wrap", "nothing"),
        ("def audit", "def check", "nothing"),
        ("batch", "lot", "nothing"),
    ],
)
def test_a_change_planted_in_python_is_noticed(promises_in, old, new, expected):
    assert old in SHOP
    assert change(promises_in(SHOP, "place"), promises_in(SHOP.replace(old, new), "place")) == expected


def test_a_change_planted_in_a_command_is_noticed():
    def promises(function):
        app = typer.Typer(add_completion=False)
        app.command()(function)
        return set(operating.commands_of([typer.Context(typer.main.get_command(app), info_name="pay")]))

    def released(bill: str, limit: int = 5): ...
    def optional(bill: str, limit: int = 5, twice: bool = False): ...
    def required(bill: str, by: Annotated[str, typer.Option()], limit: int = 5): ...
    def renamed(bill: str, most: int = 5): ...
    def other_default(bill: str, limit: int = 6): ...

    changes = [change(promises(released), promises(each)) for each in (optional, required, renamed, other_default)]
    assert changes == ["addition", "break", "break", "break"]


def test_a_change_planted_in_a_route_is_noticed():
    def promises(path="/pay", needs=Reader, reply=int, **more):
        def pay(caller: needs, body: create_model("Body", bill=str, **more)) -> create_model("Paid", total=reply): ...

        app = FastAPI()
        app.post(path)(pay)
        return set(wire.routes_of(app))

    assert change(promises(), promises(note=(str, ""))) == "addition"
    for planted in ({"by": str}, {"needs": Administrator}, {"path": "/payments"}, {"reply": str}):
        assert change(promises(), promises(**planted)) == "break", planted
