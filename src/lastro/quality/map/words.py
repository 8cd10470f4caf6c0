"""The map's sentences, from words.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lastro.core.wording import Language, Wording
from lastro.quality.map.model import Claim
from lastro.readers.yaml_text import load_yaml


@dataclass(frozen=True)
class Say:
    language: Language

    def __call__(self, name: str, /, **values: object) -> str:
        return _wordings()[name](**values).say(self.language)

    def standing(self, claim: Claim) -> str:
        return self("standing.case", case=claim.proof.case) if claim.proof else self(f"status.{claim.status}")

    def tally(self, relations: Sequence[Claim]) -> str:
        return self("tally", exercised=sum(bool(each.proof) for each in relations), total=len(relations))


def together(*sentences: object) -> str:
    """Those that are text, so that each can follow its condition and an `and`."""
    return " ".join(each for each in sentences if each and isinstance(each, str))


@cache
def _wordings() -> dict[str, Wording]:
    rows = load_yaml("words.yaml", files(__package__).joinpath("words.yaml").read_text(encoding="utf-8"))
    return {name: Wording(f"map.{name}", en, pt) for name, (en, pt) in rows.items()}
