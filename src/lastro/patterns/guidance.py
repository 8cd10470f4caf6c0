"""Instructions and reusable procedures, from files. A text's version is the hash of what the model is sent."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from lastro.cases.outcomes import CannotTell
from lastro.cases.roles import Role, role
from lastro.core.errors import Problem
from lastro.core.values import Value
from lastro.readers import Source

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

SKILL = "SKILL.md"
_READABLE = (".md", ".txt", ".csv", ".json", ".yaml", ".yml")

_NO_SKILLS = Problem(
    "skills_missing",
    en=("There is no SKILL.md in {folder}, or in a folder just inside it.", "Name the folder that holds one."),
    pt=("Não há SKILL.md em {folder}, nem em uma pasta logo abaixo.", "Informe a pasta que contém um."),
)
_UNDESCRIBED = Problem(
    "skill_undescribed",
    en=("{file} does not say when to use it.", "Start it with front matter that has a `description`."),
    pt=("{file} não diz quando deve ser usado.", "Comece-o com um cabeçalho YAML que tenha `description`."),
)
_TWICE = Problem(
    "skill_repeated",
    en=("{file} is a second skill called {name}.", "Change the `name` in its front matter."),
    pt=("{file} é um segundo procedimento chamado {name}.", "Mude o `name` no cabeçalho dele."),
)


class Guidance(Value):
    name: str
    text: str

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> "Guidance":
        text = Source.read(path).text.replace("\r\n", "\n").strip()
        return cls(name=name or (f"{path.parent.name}/{SKILL}" if path.name == SKILL else path.name), text=text)

    @property
    def mark(self) -> tuple[str, str]:
        """Its name and version."""
        return self.name, sha256(self.text.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    files: Mapping[str, Guidance]
    """By their paths in its folder."""


def read_guidance(paths: Paths) -> list[Guidance]:
    """A folder stands for its SKILL.md."""
    return [Guidance.read(path / SKILL if path.is_dir() else path) for path in _paths(paths)]


def read_skills(folders: Paths) -> dict[str, Skill]:
    skills: dict[str, Skill] = {}
    for folder in _paths(folders):
        if not (found := [*folder.glob(SKILL)] or sorted(folder.glob(f"*/{SKILL}"))):
            raise _NO_SKILLS(folder=folder)
        for file in found:
            skill = _skill(file)
            if skills.setdefault(skill.name, skill) != skill:
                raise _TWICE(file=file, name=skill.name)
    return skills


def skill_reader(skills: Mapping[str, Skill]) -> Role:
    @role(never="read outside a skill's folder")
    def read_skill(name: Annotated[str, "name"], file: Annotated[str, "file"] | None) -> Guidance | CannotTell:
        """Read a procedure by its name, or another file that it mentions."""
        if name not in skills:
            return CannotTell(f"The skills are: {', '.join(skills)}.")
        files = skills[name].files
        return files.get(file or SKILL) or CannotTell(f"Its files are: {', '.join(files)}.")

    return read_skill


def _skill(file: Path) -> Skill:
    declared, folder = Source.read(file).document().metadata, file.parent.resolve()
    if not declared.get("description"):
        raise _UNDESCRIBED(file=file)
    name, files = str(declared.get("name") or folder.name), {}
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder).as_posix()
        is_text = path.suffix.lower() in _READABLE and path.is_file() and path.stat().st_size
        if is_text and "/." not in f"/{inside}" and path.resolve().is_relative_to(folder):
            files[inside] = Guidance.read(path, f"{name}/{inside}")
    return Skill(name, " ".join(str(declared["description"]).split()), files)


def _paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]
