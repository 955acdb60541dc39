"""Check documents as they are typed: a language server for editors."""

import os
import sys
from typing import Annotated

import typer

from symagg import __version__


def command(
    stdio: Annotated[
        bool, typer.Option("--stdio", help="Has no effect. Some editors pass it.")
    ] = False,
) -> None:
    """Check documents as they are typed: a language server for editors.

    It speaks the Language Server Protocol on standard input and output.
    """
    protocol = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints goes there.

    from symagg.server.session import serve

    serve(sys.stdin.buffer, protocol, __version__)
