"""The settings of a check, from `[tool.symagg]` in the nearest pyproject.toml."""

import os
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from symagg.errors import SymaggError

_LISTS = ("paths", "exclude", "macros")
_MARKS_OF_A_ROOT = ("pyproject.toml", "_quarto.yml", "myst.yml", "_config.yml", "_bookdown.yml")


@dataclass(frozen=True)
class Settings:
    """`paths` are checked when none is given. `exclude` holds patterns, seen from `root`."""

    strict: bool = False
    paths: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    macros: tuple[Path, ...] = ()
    root: Path = Path()

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches the file's name, its path or a folder above it."""
        if not self.exclude:
            return False
        relative = Path(os.path.relpath(path, self.root))
        names = [*relative.parts, *(part.as_posix() for part in (relative, *relative.parents))]
        return any(
            fnmatchcase(name, Path(pattern).as_posix())
            for pattern in self.exclude
            for name in names
        )


def load_settings(start: Path) -> Settings:
    """The settings for a file or folder: the nearest `[tool.symagg]` at or above it."""
    start = start.resolve()
    for folder in (start, *start.parents):
        if (folder / "pyproject.toml").is_file():
            file = Path(os.path.relpath(folder / "pyproject.toml"))
            if (table := _table(file)) is not None:
                return _settings(table, file)
    return Settings()


def project_root(folder: Path, settings: Settings) -> Path:
    """The folder outside which no document in this one may input a file.

    It is that of the settings, or else of the repository, or else of the nearest project file.
    """
    folder = folder.resolve()
    if settings.root != Path() and folder.is_relative_to(settings.root.resolve()):
        return settings.root.resolve()
    # A home folder may be a repository of its owner's settings, and is no project.
    home = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (Path.home may raise)
    above = [each for each in (folder, *folder.parents) if not home.is_relative_to(each)]
    marked = (
        each
        for marks in ((".git",), _MARKS_OF_A_ROOT)
        for each in above
        if any(os.path.lexists(each / mark) for mark in marks)
    )
    return next(marked, folder)


def _table(file: Path) -> object:
    try:
        tools = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("tool")
    except (OSError, ValueError) as error:
        raise SymaggError(f"{file}: cannot read the settings: {error}") from None
    return tools.get("symagg") if isinstance(tools, dict) else None


def _settings(table: object, file: Path) -> Settings:
    where = f"{file}, [tool.symagg]"
    if not isinstance(table, dict):
        raise SymaggError(f"{where}: this must be a table")
    if unknown := sorted(table.keys() - {"strict", *_LISTS}):
        raise SymaggError(
            f'{where}: there is no setting "{unknown[0]}"; choose from strict, {", ".join(_LISTS)}'
        )
    strict = table.get("strict", False)
    if not isinstance(strict, bool):
        raise SymaggError(f"{where}: strict must be true or false")
    paths, exclude, macros = (_strings(table.get(key, []), f"{where}: {key}") for key in _LISTS)
    root = file.parent
    return Settings(
        strict,
        tuple(root / path for path in paths),
        exclude,
        tuple(root / path for path in macros),
        root.resolve(),
    )


def _strings(value: object, where: str) -> tuple[str, ...]:
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in values):
        raise SymaggError(f"{where} must be a string or a list of strings")
    return tuple(map(str, values))
