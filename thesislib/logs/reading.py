"""Read a log as it is kept, and derive the columns that follow from the others."""

import re
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from thesislib.logs.log import ROW_TYPES, UNKNOWN, Log, gather
from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.tables.header import Columns, Wanted, column_key
from thesislib.tables.sources import ENCODING, Source, connect
from thesislib.tables.table import BLANK, Kind, Table, read_table

LOG_COLUMNS: dict[str, Kind] = {
    "episode": "key",
    "step": "number",
    "time": "time",
    "state": "state",
    "action": "action",
    "reward": "number",
    "next_state": "state",
    "terminated": "flag",
    "truncated": "flag",
}
DERIVABLE = ("episode", "step", "time", "next_state", "terminated", "truncated")
ENDINGS = {
    "last": "Every episode really ended at its last row.",
    "never": "No episode ended: the logging stopped.",
    "always": "Every row is a whole episode.",
}
ROW_NUMBER = r"|unnamed\d+|index(level\d+)?"  # the names under which a data frame's index is saved
# How R, SQL, numpy, spreadsheets and people write a missing value, alone or as each part of a tuple.
NO_VALUE = re.compile(r"([(', )]*+(#?n/?a|<na>|nan|null|none|\\+n|[-.])[')]*+)+", re.IGNORECASE)
TIME_LIKE = (
    r".*(time|date|step|stamp|month|week|year|day|hour|period|stage|cycle|epoch|round|visit|order|seq|created).*"
    r"|t|ts|turn|when"
)


def read_log(
    source: Source,
    columns: Columns | None = None,
    *,
    terminated: Literal["last", "never", "always"] | None = None,
    encoding: str = ENCODING,
) -> Log:
    """Read logged episodes from a file, a folder of Parquet parts or a data frame.

    The table has one row for each step, and the columns ``state``, ``action``, ``reward`` and ``terminated``. The last
    is true where the episode really ended, and false where it went on or the logging merely stopped. The others are
    derived where they are missing: ``episode`` from the end flags, ``step`` from a ``time`` or the order of the rows,
    and ``next_state`` from the next row. The limits are 50 million rows and 4 GB.

    Parameters
    ----------
    source
        A path, or a pandas, Polars or Arrow table.
    columns
        The source's names for any columns that it names otherwise, such as ``{"episode": "patient"}``. A list, as in
        ``{"state": ["tier", "wear"]}``, makes tuples. None says that the table has no such column.
    terminated
        For a table with no such column: ``"last"`` if every episode really ended at its last row, ``"never"`` if each
        was only cut short there, and ``"always"`` if every row is a whole episode.
    encoding
        Of a text file that is neither UTF-8 nor UTF-16, such as ``"cp1251"`` or ``"shift-jis"``.

    Raises
    ------
    ValueError
        Saying what is needed, if a column cannot be derived safely. Naming the row, for a missing or non-finite value,
        a repeated or skipped step, a step after termination, or a next state that is not the next step's state.

    Examples
    --------
    >>> log = read_log("examples/machine-log.csv")
    >>> log.n_episodes, log.states
    (1000, ('broken', 'good', 'retired', 'worn'))
    """
    if terminated is not None and terminated not in ENDINGS:
        raise ValueError(f"terminated must be 'last', 'never' or 'always', not {terminated!r}")
    columns = dict(columns or {})
    if "step" in columns:  # whichever the user speaks of decides
        columns.setdefault("time", None)
    elif columns.get("time"):
        columns["step"] = None
    harmless = ["allowed", "discount", "step"]
    table = read_table(source, LOG_COLUMNS, optional=DERIVABLE, harmless=harmless, columns=columns, encoding=encoding)
    derived = _assumed(table, columns, terminated)

    cells, size = table.columns, len(table.row)
    cells.setdefault("next_state", np.full(size, BLANK, np.int32))
    table = _without_placeholders(table)
    cells.setdefault("terminated", np.full(size, terminated == "always"))
    order, starts = (np.arange(size), np.arange(size + 1)) if terminated == "always" else _arrange(table)
    rows = {name: cells.pop(name)[order] for name in ROW_TYPES}
    rows["terminated"][starts[1:] - 1] |= terminated == "last"
    blank, following = rows["next_state"] == BLANK, np.roll(rows["state"], -1)
    following[starts[1:] - 1] = UNKNOWN
    _check_cuts(table, columns, order, derived=blank & (following != UNKNOWN))
    np.copyto(following, rows["state"], where=rows["terminated"])  # never used
    np.copyto(rows["next_state"], following, where=blank)
    return Log(table.states, table.actions, starts, **rows, origin=table.origin, row=table.row[order], derived=derived)


def _assumed(table: Table, columns: Columns, terminated: str | None) -> tuple[str, ...]:
    """List what the missing columns make us assume. Refuse if the table may hold one of them under another name."""
    name, has = table.origin.name, table.columns.keys()
    others = [column for column in table.origin.unused if not re.fullmatch(ROW_NUMBER, column_key(column))]
    if terminated and "terminated" in has:
        raise ValueError(f"{name} has its own column for terminated, so do not also declare {terminated!r}")
    if not terminated and "terminated" not in has:
        raise ValueError(
            f"{name} has no column 'terminated', so an ending cannot be told from a cut. Map the column "
            "terminated=NAME, or declare terminated to be 'last' (every episode ended), 'never' (none did) or 'always' "
            "(every row is an episode)"
        )
    assumed = [ENDINGS[terminated]] if terminated else []
    if terminated == "always":
        if "episode" in has and len(np.unique(table.columns["episode"])) < len(table.row):
            raise ValueError(f"{name} has an episode of several rows, so terminated cannot be 'always'")
        return tuple(assumed)
    if "episode" not in has:
        if not has & {"terminated", "truncated", "step"}:
            raise ValueError(f"{name} has no column 'episode', and nothing shows where one ends; map episode=NAME")
        if "episode" not in columns and (others or not table.origin.ordered):
            shown = f" (it has {', '.join(map(repr, others[:10]))})" if others else ""
            raise ValueError(
                f"{name} has no column 'episode'. Map the column episode=NAME{shown} or, if the episodes follow one "
                "another, say so with episode=None (--column episode=)"
            )
        assumed.append("The episodes follow one another, and the table marks where each ends or is cut short.")
    if not has & {"step", "time"}:
        clocks = [column for column in others if re.fullmatch(TIME_LIKE, column_key(column))]
        if "step" not in columns and (clocks or not table.origin.ordered):
            raise ValueError(
                f"{name} has no column 'step'. Map the column time={clocks[0] if clocks else 'NAME'} or, if each "
                "episode's rows are in order, say so with step=None (--column step=)"
            )
        assumed.append("Each episode's rows are in order, and none is missing.")
    elif "step" not in has:
        assumed.append("Each row is one step, however much time passed, and none is missing.")
    return tuple(assumed)


def _without_placeholders(table: Table) -> Table:
    """Empty a next state such as 'NA', unless a row starts there. As a state, it would be worth 0 and bias the log."""
    cells = table.columns
    real = np.array([not NO_VALUE.fullmatch(label) for label in table.states])
    if real.all():
        return table
    real[cells["state"]] = True
    number = np.append(np.where(real, np.cumsum(real) - 1, BLANK), BLANK).astype(np.int32)
    cells["state"], cells["next_state"] = number[cells["state"]], number[cells["next_state"]]
    return replace(table, states=tuple(label for label, kept in zip(table.states, real) if kept))


def _arrange(table: Table) -> tuple[Ints, Ints]:
    """Return the rows in order of episode and step, and where each episode starts among them."""
    cells, size = table.columns, len(table.row)
    episode, step, time = (cells.pop(name, None) for name in ("episode", "step", "time"))
    if step is not None and (faulty := (step < 0) | (step != np.floor(step))).any():
        raise table.error(faulty.argmax(), f"step {step[faulty][0]:g} is not a whole number from 0 up")
    clock = step if step is not None else time if time is not None else np.arange(size, dtype=float)

    if episode is None:
        order = np.arange(size) if time is None else np.argsort(time, kind="stable")
        ends = (cells["terminated"] | cells.get("truncated", False))[order][:-1]
        starts = _starts(ends if step is None else ends | (step[order[1:]] == step.min()))
    else:
        order, starts = _group(episode, clock)
    _check_clock(table, order, starts, clock[order], counts=step is not None)

    first = order[starts[:-1]]
    began = first if time is None else time[first]
    if (began[1:] < began[:-1]).any():
        rows, starts = gather(starts, np.lexsort((first, began)))
        order = order[rows]
    return order, starts


def _starts(ends: Flags) -> Ints:
    return np.concatenate([[0], np.flatnonzero(ends) + 1, [len(ends) + 1]])


def _group(episode: Ints, clock: Floats) -> tuple[Ints, Ints]:
    """Bring each episode's rows together, in order. Most logs are so already, and sorting takes as long as reading."""
    ends = episode[1:] != episode[:-1]
    if (ends | (clock[1:] > clock[:-1])).all():
        names = np.sort(episode[_starts(ends)[:-1]])
        if (names[1:] != names[:-1]).all():
            return np.arange(len(clock)), _starts(ends)
    with connect() as connection:  # several times as fast as numpy's lexsort
        connection.register("keys", dict(episode=episode, clock=clock, place=np.arange(len(clock))))
        order: Any = connection.sql("SELECT place FROM keys ORDER BY episode, clock, place").fetchnumpy()["place"]
    episode = episode[order]
    return order, _starts(episode[1:] != episode[:-1])


def _check_cuts(table: Table, columns: Columns, order: Ints, derived: Flags) -> None:
    """Refuse to derive a next state across a cut, after which the next row may be a fresh start."""
    if "truncated" in table.columns:
        cut = table.columns["truncated"][order]
        if (resumed := derived & cut & ~np.roll(cut, -1)).any():  # a flag on every row describes the whole episode
            raise table.error(
                order[resumed.argmax()],
                "this step is truncated, but its episode goes on. Name each episode apart or, if the next row does "
                "follow, say so with truncated=None (--column truncated=)",
            )
    elif "truncated" not in columns and derived.any() and Wanted({"truncated": "truncated"}).find(table.origin.unused):
        raise table.error(order[derived.argmax()], "next_state is missing inside an episode; map truncated=NAME")


def _check_clock(table: Table, order: Ints, starts: Ints, clock: Floats, counts: bool) -> None:
    """Refuse a step or time that an episode has twice and, if the clock ``counts`` steps, one that it skips."""
    first, rise = min(clock.min(), 1), np.diff(clock, prepend=0)
    rise[starts[:-1]] = clock[starts[:-1]] - first + 1 if counts else 1
    if not (faulty := rise != 1 if counts else rise == 0).any():
        return
    at = faulty.argmax()
    if rise[at] != 0:
        raise table.error(
            order[at],
            f"a gap in the steps: this episode has step {clock[at]:.0f} but no step {clock[at] - rise[at] + 1:.0f}. If "
            "the column is a time and no row is missing, map it as time=NAME",
        )
    earlier = table.origin.row(int(table.row[order[at - 1]]))
    found, advice = (f"step {clock[at]:.0f}", "") if counts else ("time", " If not, add a column 'step'")
    raise table.error(order[at], f"this episode's {found} is repeated from {earlier}; was it exported twice?{advice}")
