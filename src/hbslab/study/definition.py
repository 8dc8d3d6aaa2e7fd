"""What a study file says about the study as a whole. `points` reads its axes."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hbslab.errors import InputError, nearest_names
from hbslab.paths import data_root
from hbslab.study.document import Document, Section
from hbslab.study.programs import Programs, read_programs

FORMAT = 1
NAME = r"\w[\w.-]{0,63}"
STUDY_KEYS = (
    "format",
    "name",
    "title",
    "description",
    "extensions",
    "notebook",
    "published",
    "groups",
    "programs",
    "covers",
)


@dataclass(frozen=True)
class Cover:
    """Says that the figure or table `ours` answers an item of a paper."""

    paper: str
    item: str
    ours: str


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    description: str
    extensions: tuple[Path, ...]
    notebook: Path | None
    covers: tuple[Cover, ...]
    overrides: Mapping[str, str]
    """Values from the command line, by the column whose axis they replace."""
    programs: Programs
    root: Section
    published: Sequence[Mapping[str, Any]] = ()
    """The content of the study's own files of published figures."""


def built_in_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_root() / "experiments").glob("*.toml"))}


def _locate(study: str | Path) -> Path:
    path, built_in = Path(study), built_in_studies()
    if path.is_file():
        return path
    if (name := str(study).strip().lower()) in built_in:
        return built_in[name]
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a study file, or a built-in study: {', '.join(built_in)}")
    if path.exists():
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"there is no study file {path}; check the path")
    raise InputError(f"unknown study {str(study)!r}; {nearest_names(name, built_in)}")


def _cover(entry: Section) -> Cover:
    keys = ("paper", "item", "ours")
    entry.allow(keys)
    if missing := [key for key in keys if not entry.text(key)]:
        raise entry.error(None, f"an entry of covers lacks {missing[0]!r}; give {', '.join(keys)}")
    return Cover(entry.text("paper").lower(), entry.text("item"), entry.text("ours"))


def _name(root: Section) -> str:
    if (name := root.text("name")) and not re.fullmatch(NAME, name):
        raise root.error("name", f"{name!r} cannot name the folder of results; use letters, digits, - and _")
    return name or root.document.path.stem


def _published(root: Section) -> list[Mapping[str, Any]]:
    if not (paths := dict.fromkeys(root.path("published", name) for name in root.items("published"))):
        return []
    from hbslab.study.published import read_source

    return [read_source(path).model_dump(mode="json") for path in paths]


def load_study(study: str | Path, extensions: Sequence[Path] = (), **overrides: str | None) -> Study:
    """Reads a built-in study by its name, or a file. `extensions` add to the file's."""
    path = _locate(study)
    root = Document.read(path).root()
    if str(root.values.get("format", FORMAT)).strip() != str(FORMAT):
        raise root.error(
            "format", f"this hbslab reads format {FORMAT}, not {root.values['format']!r}; update it"
        )
    folders = [root.path("extensions", folder) for folder in root.items("extensions")]
    folders += [folder.expanduser().resolve() for folder in extensions]
    return Study(
        name=_name(root),
        title=root.text("title") or _name(root),
        description=root.text("description"),
        extensions=tuple(dict.fromkeys(folders)),
        notebook=root.path("notebook", root.values["notebook"]) if "notebook" in root.values else None,
        covers=tuple(_cover(root.child("covers", entry)) for entry in root.items("covers")),
        overrides={column: value for column, value in overrides.items() if value is not None},
        programs=read_programs(root),
        root=root,
        published=_published(root),
    )
