"""The files of a sheet: what students get, and the keys beside it, which are never lost unasked."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import typer

from symagg.cli.output import Destination
from symagg.errors import SymaggError
from symagg.render import formats

Content = str | bytes
# The formats that a key is written in, by suffix.
KEY_FORMATS = {
    suffix: name
    for name, format in formats.FORMATS.items()
    for suffix in format.suffixes
    if name != "csv"
}


def is_file(path: Path | None) -> bool:
    """Whether the output is a file, and not standard output or a device."""
    return path is not None and (path.is_file() or not path.exists())


def key_path(sheet: Path, suffix: str) -> Path:
    return sheet.with_name(f"{sheet.stem}-key{suffix}")


def key_paths(sheet: Path, format: str) -> list[Path]:
    """The key in the sheet's own format, if it has one, and the key as data."""
    own = [suffix for suffix, name in KEY_FORMATS.items() if name == format != "json"]
    suffix = sheet.suffix if sheet.suffix.lower() in own else next(iter(own), None)
    return [key_path(sheet, suffix) for suffix in (suffix, ".json") if suffix]


def stale_keys(sheet: Path, key: Callable[[str], Content], inputs: Sequence[Path]) -> list[Path]:
    """The keys under this sheet's name, in any format, that are not those of these exercises."""
    paths = {key_path(sheet, suffix): format for suffix, format in KEY_FORMATS.items()}
    stale = [
        path
        for path, format in paths.items()
        if differs(path, lambda format=format: key(format))  # type: ignore[misc]
        and not any(path.samefile(source) for source in inputs)
    ]
    compiled = key_path(sheet, ".pdf")
    same = [path for path in paths if path.is_file() and path not in stale]
    return stale + [compiled] * (compiled.is_file() and (bool(stale) or not same))


def differs(path: Path, content: Callable[[], Content]) -> bool:
    """Whether the file exists, with other content than this."""
    if not path.is_file():
        return False
    new = content()
    return path.read_bytes() != (new.encode() if isinstance(new, str) else new)


def refuse(precious: Sequence[Path]) -> None:
    """Stop at files that would be lost, and say how to set the same exercises again."""
    if not precious:
        return
    with precious[0].open("rb") as file:
        seed = re.search(rb'(?:"seed": "|Seed )(-?\d+)', file.read(1_000_000))
    again = (
        f"give --seed {seed[1].decode()} with the same options to set those again, " if seed else ""
    )
    raise SymaggError(
        f"{precious[0]}: this is from other exercises, and a class may depend on it; "
        f"choose another --output, {again}or replace it with --force"
    )


def write(files: Mapping[Path, Content], stale: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Write the files, the keys first, and remove the stale keys that they do not replace."""
    places = {path: Destination("", path, inputs) for path in files}
    removed = [path for path in stale if path not in files]
    for path in removed:
        path.unlink()
    for path, content in reversed(list(files.items())):
        places[path].write(content)
    if removed:
        typer.echo(f"Removed {', '.join(map(str, removed))}, of the earlier exercises", err=True)
