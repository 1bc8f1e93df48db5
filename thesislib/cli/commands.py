"""What ``thesislib estimate``, ``certify``, ``gain`` and ``solve`` do."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from thesislib.certificates.certificate import certify
from thesislib.certificates.gain import certify_gain
from thesislib.certificates.review import review
from thesislib.cli.progress import status_line
from thesislib.cli.solving import solve_table
from thesislib.logs.estimation import estimate
from thesislib.logs.log import Log
from thesislib.logs.policy import Policy, read_policy
from thesislib.logs.reading import read_log
from thesislib.tables.allowed import read_allowed
from thesislib.tables.header import Columns

Stage = Callable[[str], None]


@dataclass(frozen=True)
class Answer:
    """A command's result in its three forms: the report, the JSON fields and what writes the policy's file."""

    report: str
    fields: Callable[[], dict[str, Any]]
    save_policy: Callable[..., None]


def run(arguments: Namespace) -> str:
    """Run a parsed command, write its policy file if asked, and return what to print."""
    if arguments.gamma is None and arguments.horizon is None and arguments.command != "solve":  # a model may have steps
        raise ValueError("give --gamma, --horizon or both")
    outputs = {option: path for option in ("policy", "report") if (path := getattr(arguments, option, None))}
    inputs = arguments.table, arguments.allowed, *getattr(arguments, "candidate", ())
    if arguments.command == "solve":
        inputs += arguments.final, arguments.ball and arguments.ball[1]
    for option, path in outputs.items():
        check_destination(f"--{option}", path, inputs, arguments.force)
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise ValueError("--policy and --report must name different files")
    with status_line(arguments.progress) as stage:
        stage(f"reading {arguments.table}")
        allowed = None if arguments.allowed is None else read_allowed(arguments.allowed, encoding=arguments.encoding)
        commands = {"estimate": _estimate, "certify": _certify, "gain": _gain, "solve": _solve}
        answer = commands[arguments.command](arguments, allowed, stage)
        if arguments.policy:
            stage(f"writing {arguments.policy}")
            answer.save_policy(arguments.policy, force=arguments.force)
    return json.dumps(answer.fields(), indent=2, allow_nan=False, default=vars) if arguments.json else answer.report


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


def _columns(arguments: Namespace) -> Columns:
    """Gather the names of each role. One that is given several times has several columns."""
    names: dict[str, list[str]] = {}
    for role, name in arguments.column:
        names.setdefault(role, []).extend([name] if name else [])
    return {role: parts or None for role, parts in names.items()}


def _log(arguments: Namespace) -> Log:
    return read_log(arguments.table, _columns(arguments), terminated=arguments.terminated, encoding=arguments.encoding)


def _estimate(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    given: list[Any] = [read_policy(name, encoding=arguments.encoding) for name in arguments.candidate]
    given += ["learn"] * arguments.learn
    if len(given) > 1 or (arguments.policy and not given):
        raise ValueError("give one --candidate, or --learn")
    log = _log(arguments)
    stage("estimating")
    result = estimate(
        log, *given, gamma=arguments.gamma, horizon=arguments.horizon, allowed=allowed, seed=arguments.seed
    )
    return Answer(repr(result), lambda: vars(result), (result.policy or Policy()).save)


def _guarantee(arguments: Namespace) -> dict[str, Any]:
    """Gather the keywords that both certificates take."""
    candidates = {name: read_policy(name, encoding=arguments.encoding) for name in arguments.candidate} or None
    names = "gamma", "horizon", "returns", "order", "delta", "seed"
    return {name: getattr(arguments, name) for name in names} | {"candidates": candidates}


def _gain(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    settings = _guarantee(arguments)
    result = certify_gain(_log(arguments), **settings, rounds=arguments.rounds, allowed=allowed, progress=stage)
    return Answer(repr(result), lambda: vars(result), result.policy.save)


def _certify(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    settings, log = _guarantee(arguments), _log(arguments)
    result = certify(log, **settings, split=arguments.split, allowed=allowed, progress=stage)
    save_policy = partial(result.policy.save, visits=result.visits)
    if not arguments.report:
        return Answer(repr(result), lambda: vars(result), save_policy)
    stage(f"writing {arguments.report}")
    page = review(log, result)
    page.save(arguments.report, force=arguments.force)
    rest = {name: value for name, value in vars(page).items() if name != "certificate"}
    return Answer(repr(page), lambda: vars(result) | {"review": rest}, save_policy)


def _solve(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    return Answer(*solve_table(arguments, _columns(arguments), allowed, stage))
