"""Which files of a folder a count reads: no ignored, excluded or binary ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from pathspec import GitIgnoreSpec

from tokcore.documents.file_kinds import format_by_name, is_code
from tokcore.documents.files import LocalFile, children, local_file
from tokcore.documents.records import open_content
from tokcore.errors import TokcoreError, refusing

Rules = list[tuple[Path, GitIgnoreSpec]]
"""Ignore patterns with the folder that they are relative to, the outermost first."""


class FolderFilter:
    """Lists files and keeps count of those that it leaves out."""

    def __init__(self, exclude: Sequence[str] = (), encoding: str | None = None) -> None:
        with refusing("An exclude pattern is not valid"):
            self._exclude = GitIgnoreSpec.from_lines(exclude)
        self._encoding = encoding
        self._left_out: dict[Path, str] = {}
        self._named: set[Path] = set()

    @property
    def left_out(self) -> Counter[str]:
        """How many were "binary", "ignored", "excluded" or "hidden". A folder counts as one."""
        return Counter(why for path, why in self._left_out.items() if path not in self._named)

    def files(self, path: Path) -> list[LocalFile]:
        if self._excludes(path, path if path.is_dir() else path.parent):
            self._left_out[path] = "excluded"
            return []
        self._named.add(path)
        if not path.is_dir():
            return [local_file(path)]
        left_out = dict(self._left_out)
        found = list(self._walk(path, path, _rules_above(path.resolve())))
        in_repository = _is_repository(path, found)
        # A folder of data is often ignored by git, and whoever names it wants it counted.
        if not in_repository and not (found and _is_checkout(path)):
            self._left_out = left_out
            found = list(self._walk(path, path, None))
        files = [replace(local_file(each), in_repository=in_repository) for each in found]
        binary = {file.name for file in files if self._is_binary(file)}
        self._left_out |= dict.fromkeys(map(Path, binary), "binary")
        return [file for file in files if file.name not in binary]

    def _walk(self, folder: Path, root: Path, rules: Rules | None) -> Iterator[Path]:
        real = folder.resolve()
        if rules is not None:
            rules = [*rules, *_read_rules(real, real / ".gitignore")]
            # Prompts are often kept in such a folder, as in .github or .cursor.
            for hidden in folder.glob(".*"):
                is_tracked = hidden.name != ".git" and not _ignores(rules, real / hidden.name)
                if hidden.is_dir() and is_tracked and not self._excludes(hidden, root):
                    self._left_out[hidden] = "hidden"
        for child in children(folder):
            if self._excludes(child, root):
                self._left_out[child] = "excluded"
            elif rules and _ignores(rules, real / child.name):
                self._left_out[child] = "ignored"
            elif child.is_dir():
                yield from self._walk(child, root, rules)
            else:
                yield child

    def _excludes(self, path: Path, root: Path) -> bool:
        """A pattern may start at the folder that was named, or at the working folder."""
        if not self._exclude.patterns:
            return False
        whole = path.absolute()
        bases = {base for base in (root.absolute(), Path.cwd()) if base in whole.parents}
        return any(_ignores([(base, self._exclude)], whole) for base in bases)

    def _is_binary(self, file: LocalFile) -> bool:
        # A file that is named as data is left to the reader, which says what is wrong with it.
        if format_by_name(file.name) not in (None, "files"):
            return False
        try:
            with open_content(file) as content:
                return content.is_binary(self._encoding)
        except TokcoreError:
            return False


def _is_repository(folder: Path, files: list[Path]) -> bool:
    """A checkout with Markdown or source files, or a folder of source files inside one."""
    if _is_checkout(folder):
        return any(format_by_name(file.name) == "files" for file in files)
    return bool(_git_root(folder.resolve())) and any(is_code(file.name) for file in files)


def _is_checkout(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / ".gitignore").is_file()


def _git_root(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def _rules_above(folder: Path) -> Rules:
    if not (top := _git_root(folder)):
        return []
    rules = _read_rules(top, top / ".git/info/exclude")
    for parent in reversed(folder.parents):
        if parent.is_relative_to(top):
            rules += _read_rules(parent, parent / ".gitignore")
    return rules


def _read_rules(base: Path, file: Path) -> Rules:
    if not file.is_file():
        return []
    with refusing(f"{file} cannot be read"):
        lines = file.read_text("utf-8-sig", "surrogateescape").splitlines()
        return [(base, GitIgnoreSpec.from_lines(lines))]


def _ignores(rules: Rules, path: Path) -> bool:
    """As in git, the innermost file with a matching pattern decides."""
    end = "/" if path.is_dir() else ""
    for base, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(base).as_posix() + end).include
        if verdict is not None:
            return verdict
    return False
