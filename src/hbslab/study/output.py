"""A study's output folder. hbslab lists what it wrote there, and replaces or deletes nothing else."""

import json
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from hbslab import cache, progress
from hbslab.errors import InputError, refusing_os_errors

MANIFEST = ".hbslab-files.json"
RESULT_FILES = ("results.json", "results.csv")
REPORT_FILE = "report.html"
NOT_A_PACKAGE = "__init__.py"
_DRAFT = ".hbslab-draft"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _written(self) -> dict[str, list[str]]:
        """Returns each file of ours, with the digests that it may have."""
        try:
            files = json.loads((self.path / MANIFEST).read_bytes())["files"]
            inside = [name for name in files if not Path(name).is_absolute() and ".." not in Path(name).parts]
            return {name: list(files[name]) for name in inside}
        except (OSError, ValueError, KeyError, TypeError):
            return {}

    def _record(self, files: dict[str, list[str]]) -> None:
        draft = self.path / _DRAFT / MANIFEST
        draft.write_text(json.dumps({"format": 1, "files": files}, indent=1))
        draft.replace(self.path / MANIFEST)

    def claim(self, names: Collection[str]) -> None:
        """Makes the folder, and refuses it before any work is done if these names are someone else's."""
        with refusing_os_errors(f"cannot write to {self.path}", "choose another --out"):
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / ".hbslab.lock").touch()
        written = self._written()
        for name in names:
            if (self.path / name).exists() and name not in written:
                raise InputError(f"hbslab did not write {self.path / name}; move it, or choose another --out")

    def _is_ours(self, name: str, written: dict[str, list[str]]) -> bool:
        path = self.path / name
        return path.is_file() and not path.is_symlink() and cache.file_digest(path) in written.get(name, ())

    def _set_aside(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}.kept{number}") for number in count(1))
        free = next(name for name in names if not name.exists())
        path.rename(free)
        progress.notice(f"{path} is not as hbslab left it, so it is kept as {free.name}")

    @contextmanager
    def replacing(self, keep: Collection[str] = ()) -> Iterator[Path]:
        """Yields an empty folder, whose files then take the place of ours. Those in `keep` stay."""
        from filelock import FileLock

        draft = self.path / _DRAFT
        with FileLock(self.path / ".hbslab.lock"):
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            try:
                yield draft
                self._publish(draft, keep)
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def _publish(self, draft: Path, keep: Collection[str]) -> None:
        old = self._written()
        files = sorted(path for path in draft.rglob("*") if path.is_file())
        new = {path.relative_to(draft).as_posix(): [cache.file_digest(path)] for path in files}
        # If this process dies halfway, both the old and the new files are still known as ours.
        self._record({name: old.get(name, []) + new.get(name, []) for name in old | new})
        for name in new:
            target = self.path / name
            if (target.exists() or target.is_symlink()) and not self._is_ours(name, old):
                self._set_aside(target)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft / name, target)
        for name in old.keys() - new.keys() - set(keep):
            if self._is_ours(name, old):
                (self.path / name).unlink()
        self._record({name: old[name] for name in keep if name in old} | new)
