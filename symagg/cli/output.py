"""Where a command's output goes and in what format: `--format`, `--output` and `--plot`."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symagg.errors import SymaggError
from symagg.render import formats

if TYPE_CHECKING:
    from symagg.render.report import Report

FINDING = 1
BAD_INPUT = 2

Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        readable=False,
        help="Write to this file, in the format of its suffix, instead of standard output.",
    ),
]
PlotFile = Annotated[
    Path | None,
    typer.Option(
        "--plot", metavar="FILE", readable=False, help="Draw a plot in this .png, .svg or .pdf."
    ),
]


class Destination:
    """A file, or standard output, that has been checked before the work begins."""

    def __init__(self, format: str, path: Path | None, inputs: Iterable[Path | None] = ()) -> None:
        self.format = format
        self.path = None if path == Path("-") else path
        if self.path:
            _check(self.path, inputs)

    def send(self, report: Report) -> None:
        """Write a report in this destination's format."""
        if self.format == "text" and self.path is None and _shows_colour():
            from symagg.render import terminal

            self.write(terminal.write(report, colour=True))
        else:
            self.write(formats.write(report, self.format))

    def write(self, content: str | bytes) -> None:
        """Write the content. A file is replaced whole, or left as it was."""
        if self.path is None or _is_standard_output(self.path):
            write_standard_output(content)
            return
        data = content.encode() if isinstance(content, str) else content
        try:
            if self.path.exists() and not self.path.is_file():
                self.path.write_bytes(data)  # A device or a pipe must not be replaced.
            else:
                _replace(Path(os.path.realpath(self.path)), data)
        except OSError as error:
            raise SymaggError(f"{self.path}: cannot write it: {error.strerror}") from error


class Formats:
    """The formats that a command offers. The first is its default.

    Keywords add formats that the command writes itself, each with its file suffix.
    """

    def __init__(self, *shared: str, **own: str) -> None:
        self.suffixes = {name: formats.FORMATS[name].suffixes for name in shared}
        self.suffixes |= {name: (suffix,) if suffix else () for name, suffix in own.items()}
        self.default = next(iter(self.suffixes))
        self.option = typer.Option(
            "--format",
            metavar="FORMAT",
            help=f"{', '.join(self.suffixes)}. By default, that of --output, or {self.default}.",
        )

    def destination(
        self, format: str | None, output: Path | None, inputs: Iterable[Path | None] = ()
    ) -> Destination:
        """Where the two options send the output, which is never over one of the inputs."""
        name = self._of_suffix(output) if format is None else self._named(format)
        return Destination(name, output, inputs)

    def _named(self, format: str) -> str:
        wanted = "text" if format.lower() == "terminal" else format.lower()
        for name, suffixes in self.suffixes.items():
            if wanted == name or f".{wanted}" in suffixes:
                return name
        raise SymaggError(f'--format: "{format}" is not one of {", ".join(self.suffixes)}')

    def _of_suffix(self, output: Path | None) -> str:
        suffix = output.suffix.lower() if output else ""
        for name, suffixes in self.suffixes.items():
            if suffix in suffixes:
                return name
        if suffix in ("", ".txt", ".log", ".out"):
            return self.default
        raise SymaggError(
            f"{output}: this command writes no {suffix} files; "
            f"change the suffix, or give --format {'|'.join(self.suffixes)}"
        )


def plot_destination(path: Path, inputs: Iterable[Path | None] = ()) -> Destination:
    """Where `--plot` sends its image. The destination's format is the suffix."""
    from symagg.render.plot import IMAGE_FORMATS, require_matplotlib

    if path.suffix.lower() not in IMAGE_FORMATS:
        raise SymaggError(f"{path}: the name of a plot must end in {', '.join(IMAGE_FORMATS)}")
    require_matplotlib()
    return Destination(path.suffix.lower(), path, inputs)


def write_standard_output(content: str | bytes) -> None:
    """Write to standard output. A reader that stops early, as `head` does, is no failure."""
    if sys.stdout is None:
        raise SymaggError("standard output is closed")
    try:
        if isinstance(content, str):
            sys.stdout.write(content)
        else:
            sys.stdout.buffer.write(content)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise SymaggError(f"cannot write to standard output: {error.strerror}") from error


def _shows_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout is not None and sys.stdout.isatty()


def _is_standard_output(path: Path) -> bool:
    """True of /dev/stdout, which may lead to a file that the shell is appending to."""
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def _check(path: Path, inputs: Iterable[Path | None]) -> None:
    target = Path(os.path.realpath(path))
    for source in filter(None, inputs):
        same_file = path.is_file() and source.is_file() and path.samefile(source)
        if same_file or (not path.exists() and target == Path(os.path.realpath(source))):
            raise SymaggError(f"{path}: this command already uses that file; choose another name")
    if path.is_dir():
        raise SymaggError(f"{path}: this is a folder; give the name of a file")
    if not path.exists() and not target.parent.is_dir():
        raise SymaggError(f"{path}: the folder {path.parent} does not exist")
    if not os.access(path if path.exists() else target.parent, os.W_OK):
        raise SymaggError(f"{path}: cannot write it: Permission denied")


def _replace(target: Path, data: bytes) -> None:
    """Write beside the target, then rename. An existing file keeps its permissions."""
    draft = target.with_name(f".symagg-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
