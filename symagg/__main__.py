"""The entry point of the `symagg` command, and of `python -m symagg`."""

import sys

from symagg.cli.bugs import reporting_bugs

INTERRUPTED = 130


def main() -> None:
    """Load the command line and run it. Ctrl-C ends either without a traceback."""
    try:
        with reporting_bugs():
            from symagg.cli.main import run
        run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
