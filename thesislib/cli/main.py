"""The ``thesislib`` command."""

import io
import os
import sys
from collections.abc import Sequence

from thesislib.cli.arguments import build_parser
from thesislib.reports.layout import printable


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status: 0 with an answer, 1 for bad input, 2 for bad usage."""
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from thesislib.cli.commands import run  # after parsing, so that --help need not wait for numba

        print(run(arguments), flush=True)
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError, MemoryError) as error:
        print(f"thesislib: error: {printable(str(error)) or 'out of memory'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("thesislib: interrupted", file=sys.stderr)
        return 130
    return 0
