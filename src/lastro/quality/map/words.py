"""The map's sentences, from words.yaml."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from lastro.core.wording import Language, Wording
from lastro.quality.map.model import Claim, Map
from lastro.readers.yaml_text import load_yaml


@dataclass(frozen=True)
class Say:
    language: Language

    def __call__(self, name: str, /, **values: object) -> str:
        return _wordings()[name](**values).say(self.language)

    def standing(self, claim: Claim) -> str:
        return self("standing.case", case=claim.proof.case) if claim.proof else self(f"status.{claim.status}")

    def tally(self, drawn: Map) -> str:
        exercised, total = sum(bool(each.proof) for each in drawn.relations), len(drawn.relations)
        inside = total - len(drawn.view().relations)
        return together(
            self("tally", exercised=exercised, total=total),
            inside and self("tally.inside", system=total - inside, inside=inside),
        )


def together(*sentences: object) -> str:
    """Those that are text, so that each can follow its condition and an `and`."""
    return " ".join(each for each in sentences if each and isinstance(each, str))


@cache
def _wordings() -> dict[str, Wording]:
    rows = load_yaml("words.yaml", files(__package__).joinpath("words.yaml").read_text(encoding="utf-8"))
    return {name: Wording(f"map.{name}", en, pt) for name, (en, pt) in rows.items()}
