"""The `symagg` command: its subcommands, and the exit status of each kind of failure."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from itertools import pairwise
from typing import Annotated

import typer

from symagg import __version__
from symagg.cli.bugs import reporting_bugs
from symagg.cli.output import BAD_INPUT, write_standard_output
from symagg.cli.progress import write_error
from symagg.errors import SymaggError

COMMANDS = (
    "solve",
    "table",
    "verify",
    "prove",
    "check",
    "server",
    "exercises",
    "grade",
    "vectors",
    "test",
    "sample",
)
_TAKE_A_FORMULA = ("prove", "grade")
_NEGATED = re.compile(r"-(?![oh]$)[^-]")
_OPTION = re.compile(r"-o|--[a-z-]+")
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@reporting_bugs()
def run(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit with 0 (fine), 1 (a finding), 2 (bad input) or 3 (a bug)."""
    if arguments is None:
        arguments = sys.argv[1:]
        _collect_seldom()
        if arguments[:1] != ["test"]:  # The program under test inherits the environment.
            # Our matrix products are short: on a busy computer, threads only wait for each other.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        _application(arguments)(_with_formulas_kept(arguments), prog_name="symagg")
    except SymaggError as error:
        _fail(str(error))
    except OSError as error:
        _fail(
            f"{error.filename}: {error.strerror}"
            if error.filename
            else str(error.strerror or error)
        )
    except MemoryError:
        _fail("the problem does not fit in this computer's memory")


def _with_formulas_kept(arguments: Sequence[str]) -> list[str]:
    """A space before a formula such as `-log(2)`, in which Typer would find the option -o."""
    kept = list(arguments)
    if kept and kept[0] in _TAKE_A_FORMULA:
        for place, (before, argument) in enumerate(pairwise(arguments), start=1):
            if _NEGATED.match(argument) and not _OPTION.fullmatch(before):
                kept[place] = f" {argument}"
    return kept


def _collect_seldom() -> None:
    """Spare a short process the collector's walks over SymPy, as it loads and at exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def _application(arguments: Sequence[str]) -> typer.Typer:
    """The commands. When the arguments name one, the others are not even imported."""
    application = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Importing Rich would double the time of --help.
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    application.callback()(_options)
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        module = import_module(f"symagg.cli.{name}")
        summary = (module.command.__doc__ or "").partition("\n\n")[0]
        application.command(name, short_help=summary)(_guarded(module.command))
    return application


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Typer would take an EOFError for the user's Ctrl-D, and exit with the status of a finding."""

    @wraps(command)
    def guarded(*arguments: object, **options: object) -> None:
        try:
            command(*arguments, **options)
        except EOFError as error:
            raise RuntimeError(error) from error

    return guarded


def _show_version(asked: bool) -> None:
    if asked:
        write_standard_output(f"symagg {__version__}\n")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Exact answers and checked derivations for the mathematics of combining predictions.

    Exit status: 0 fine, 1 a finding, 2 bad input, 3 a bug in symagg.
    """


def _fail(message: str) -> None:
    write_error(message)
    sys.exit(BAD_INPUT)
