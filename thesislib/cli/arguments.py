"""The command line's options and help."""

import argparse
import re
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

LOG = """\
LOG is a table (CSV, Parquet, JSON lines or a workbook) with one row for each step, and the columns
  state, action, reward, terminated   and any of   episode, step or time, next_state
where terminated is true if the episode really ended, and false if the logging merely stopped."""

CERTIFY = """\
Learn a policy from logged episodes. Print a lower bound on its expected return, an upper
bound on the logged behaviour's, and whether that proves an improvement."""

GAIN = """\
Learn a policy from logged episodes, and print a lower bound on its gain over the logged behaviour.
It often needs fewer episodes than certify, but bounds neither value alone. Choose one in advance."""

ESTIMATE = """\
Estimate the expected return of the logged behaviour and, if asked, of a policy and its gain.
The 95% intervals are approximate; for a guarantee, use certify."""

SOLVE = """\
Find the optimal policy and values of a known model or, with a ball, the robust ones.

MODEL is a table with one row for each outcome, and the columns
  state, action, next_state, probability, reward or cost   and, optionally, terminated and step

examples:
  thesislib solve examples/machine.csv --gamma 0.9
  thesislib solve examples/machine.csv --gamma 0.9 --ball kl 0.1"""

ORDERS = {
    "any": "the behaviour did not learn, and the number of episodes did not depend on how they went",
    "started": "episodes are listed as they began, so the behaviour may learn and you may rerun as more are appended",
}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, **options)
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # before Python 3.14, -1e3 reads as an option

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"thesislib: error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of all commands.

    >>> build_parser().parse_args("certify log.csv --gamma 0.9 --returns -1e3 20 --order any".split()).returns
    [-1000.0, 20.0]
    """
    parser = _Parser(prog="thesislib", description="Policies with guarantees for tabular decision problems.")
    parser.add_argument("--version", action="version", version=f"thesislib {version('thesislib')}")
    parser.set_defaults(report=None, final=None, ball=None)  # files that only some commands take
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def log_command(name: str, summary: str, about: str, options: str) -> argparse.ArgumentParser:
        example = f"thesislib {name} examples/machine-log.csv --gamma 0.9 {options}"
        command = commands.add_parser(name, help=summary, description=f"{about}\n\n{LOG}\n\nexample:\n  {example}")
        command.add_argument("table", metavar="LOG", help="the logged episodes")
        command.add_argument(
            "--terminated",
            choices=["last", "never", "always"],
            help="for a log with no such column: each episode really ended at its last row, or was only cut short "
            "there, or every row is a whole episode",
        )
        _add_problem(command)
        return command

    options = "--candidate examples/machine-policy.csv"
    estimate = log_command("estimate", "approximate values from a log", ESTIMATE, options)
    add = estimate.add_argument_group("the policy (by default, only the behaviour is valued)").add_argument
    add("--candidate", action="append", default=[], metavar="FILE", help="a policy that was chosen without this log")
    add("--learn", action="store_true", help="learn one on half of the episodes, and value it on the others")
    add("--seed", type=int, default=0, metavar="N", help="for the choice of that half (default: 0)")

    options = "--returns -20 100 --order any"
    certify = log_command("certify", "a policy and a guaranteed value from a log", CERTIFY, options)
    add = _add_guarantee(certify, ["any", "started"])
    add("--split", type=int, metavar="N", help="the number of training episodes, if fixed in advance")
    add("--report", type=Path, metavar="FILE", help="write an HTML page with estimates, changes and a forecast too")

    gain = log_command("gain", "a policy and a guaranteed gain from a smaller log", GAIN, options)
    add = _add_guarantee(gain, ["any"])
    add("--rounds", type=int, metavar="N", help="how many shuffles to pool (default: 96, or fewer for a large log)")

    solve = commands.add_parser("solve", help="the optimal or robust policy of a known model", description=SOLVE)
    solve.add_argument("table", metavar="MODEL", help="the table of outcomes")
    _add_problem(solve)
    add = solve.add_argument_group("the solution").add_argument
    add(
        "--ball",
        nargs=2,
        metavar=("KIND", "RADIUS"),
        help="plan for the worst next-state distribution within RADIUS of each pair's; KIND is tv, tv-listed, chi2 or "
        "kl, and RADIUS a number or a table (state, action, radius)",
    )
    add("--final", metavar="FILE", help="a table (state, value) of what each state pays after the last step")
    add("--candidate", action="append", default=[], metavar="FILE", help="print the values of this policy instead")
    add("--tol", type=float, help="the largest error in a value (default: 1e-9 of the largest, about 1e-7 of each)")

    for command in commands.choices.values():
        _add_files(command)
    return parser


def _add_problem(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the problem (give --gamma, --horizon or both)").add_argument
    add("--gamma", type=float, metavar="G", help="the discount, from 0 to 1")
    add("--horizon", type=int, metavar="H", help="count only the first H rewards of an episode")
    add("--allowed", metavar="FILE", help="a table with a row for each allowed state and action")


def _add_guarantee(parser: argparse.ArgumentParser, orders: list[str]) -> Callable[..., argparse.Action]:
    add = parser.add_argument_group("the guarantee").add_argument
    add(
        "--returns",
        nargs=2,
        type=float,
        required=True,
        metavar=("LO", "HI"),
        help="a range, with LO <= 0 <= HI, that holds the discounted sum of every possible run of rewards; "
        "take it from the task, never from the log",
    )
    add(
        "--order",
        choices=orders,
        required=True,
        help="; ".join(f"{order}: {ORDERS[order]}" for order in orders),
    )
    add("--delta", type=float, default=0.05, help="the probability that a bound is false (default: 0.05)")
    add(
        "--candidate",
        action="append",
        default=[],
        metavar="FILE",
        help="certify this policy (state, action, perhaps probability), chosen without this log; may be repeated",
    )
    add("--seed", type=int, metavar="N", help="repeat the run that reported this seed (default: drawn by chance)")
    return add


def _add_files(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("input and output").add_argument
    add(
        "--column",
        action="append",
        default=[],
        type=_column,
        metavar="ROLE=NAME",
        help="the file's name for a column, such as episode=patient; repeat a role for a state or action of several "
        "columns; ROLE= says that the file has none",
    )
    add("--encoding", default="windows-1252", help="of text that is not UTF-8 or UTF-16 (default: %(default)s)")
    add("--policy", type=Path, metavar="FILE", help="write the whole policy to a CSV file")
    add("--force", action="store_true", help="let an output replace an existing file")
    add("--json", action="store_true", help="print JSON, with the field names that Python uses")
    add(
        "--progress",
        action=argparse.BooleanOptionalAction,
        help="show progress on standard error (default: on a terminal, after a second)",
    )


def _column(text: str) -> tuple[str, str | None]:
    role, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected ROLE=NAME, such as state=condition, not {text!r}")
    return role, name or None
