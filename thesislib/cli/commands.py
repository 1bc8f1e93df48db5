"""What ``thesislib estimate``, ``certify``, ``gain`` and ``solve`` do."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from thesislib.certificates.certificate import certify
from thesislib.certificates.gain import certify_gain
from thesislib.certificates.review import review
from thesislib.cli.progress import status_line
from thesislib.cli.solving import solve_table
from thesislib.logs.estimation import estimate
from thesislib.logs.objective import Objective
from thesislib.logs.policy import read_policy
from thesislib.logs.reading import read_log
from thesislib.tables.allowed import read_allowed
from thesislib.tables.header import Columns
from thesislib.tables.writing import check_csv_name

# The options that the library takes as they are.
KEYWORDS = {"gamma", "horizon", "returns", "order", "delta", "seed", "split", "rounds"}


def run(arguments: Namespace) -> str:
    """Run a parsed command, write the files that it asks for, and return what to print."""
    _check_options(arguments)
    with status_line(arguments.progress) as stage:
        stage(f"reading {arguments.table}")
        allowed = None if arguments.allowed is None else read_allowed(arguments.allowed, encoding=arguments.encoding)
        named: dict[str, list[str]] = {}  # a role that is given several times has several columns
        for role, name in arguments.column:
            named.setdefault(role, []).extend([name] if name else [])
        columns = {role: names or None for role, names in named.items()}
        command = solve_table if arguments.command == "solve" else _answer_log
        answer = command(arguments, columns, allowed, stage)
    return answer if isinstance(answer, str) else json.dumps(answer, indent=2, allow_nan=False, default=vars)


def _answer_log(
    arguments: Namespace, columns: Columns, allowed: dict[str, list[str]] | None, stage: Callable[[str], None]
) -> str | dict[str, Any]:
    """Estimate or certify. Return the report, or the fields for ``--json``."""
    settings = {name: value for name, value in vars(arguments).items() if name in KEYWORDS}
    Objective.of(arguments.gamma, arguments.horizon, getattr(arguments, "returns", (0, 1)))  # before a long read
    candidates = {name: read_policy(name, encoding=arguments.encoding) for name in arguments.candidate}
    log = read_log(arguments.table, columns, terminated=arguments.terminated, encoding=arguments.encoding)
    if arguments.command == "estimate":
        stage("estimating")
        given = next(iter(candidates.values()), None)
        result: Any = estimate(log, "learn" if arguments.learn else given, **settings, allowed=allowed)
    else:
        method = certify if arguments.command == "certify" else certify_gain
        result = method(log, **settings, allowed=allowed, candidates=candidates or None, progress=stage)

    shown, fields = result, dict(vars(result))
    if arguments.report:
        stage(f"writing {arguments.report}")
        shown = review(log, result)
        shown.save(arguments.report, force=arguments.force)
        fields["review"] = {name: value for name, value in vars(shown).items() if name != "certificate"}
    if arguments.policy:
        stage(f"writing {arguments.policy}")
        result.policy.save(arguments.policy, force=arguments.force, visits=fields.get("visits"))
    return fields if arguments.json else repr(shown)


def _check_options(arguments: Namespace) -> None:
    policy, report, candidates = arguments.policy, arguments.report, arguments.candidate
    inputs = arguments.table, arguments.allowed, *candidates, arguments.final, arguments.ball and arguments.ball[1]
    for option, path in ("--policy", policy), ("--report", report):
        if path:
            check_destination(option, path, inputs, arguments.force)
    if policy:
        check_csv_name(policy)
    if policy and report and policy.resolve() == report.resolve():
        raise ValueError("--policy and --report must name different files")
    if arguments.command == "estimate":
        valued = len(candidates) + arguments.learn
        if valued > 1 or (policy and not valued):
            raise ValueError("give one --candidate, or --learn")
    if arguments.command == "solve" and (len(candidates) > 1 or (candidates and policy)):
        raise ValueError("give one --candidate, and no --policy with it")


def check_destination(option: str, path: Path, inputs: Iterable[str | None], force: bool) -> None:
    """Refuse, before any work is done, to write over an input or, without ``force``, over anything."""
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"{option} {path} must name a file in a folder that exists")
    if path.exists():
        files = [Path(name).expanduser() for name in inputs if name]
        if any(file.exists() and path.samefile(file) for file in files):
            raise ValueError(f"{option} {path} is also an input; choose another name")
        if not force:
            raise ValueError(f"{option} {path} exists; pass --force to replace it")
