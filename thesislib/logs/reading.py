"""Read a log, or a list of allowed actions, from a file or a data frame."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from thesislib.logs.log import ROW_TYPES, Log
from thesislib.tables.sources import ENCODING, Source
from thesislib.tables.table import Kind, Table, fill_final_states, read_table

LOG_COLUMNS: dict[str, Kind] = {
    "episode": "key",
    "step": "number",
    "state": "state",
    "action": "action",
    "reward": "number",
    "next_state": "state",
    "terminated": "flag",
}


def read_log(source: Source, columns: Mapping[str, str] | None = None, *, encoding: str = ENCODING) -> Log:
    """Read logged episodes from a CSV, TSV or Parquet file, or from a data frame.

    The table has one row for each step, and the columns ``episode``, ``step``, ``state``, ``action``, ``reward``,
    ``next_state`` and ``terminated``. Steps count from 0 or from 1. ``terminated`` is true where the episode really
    ended, and false where the logging merely stopped. Rows may come in any order: episodes are listed in the order
    of their first steps. The limits are 50 million rows and 4 GB.

    Parameters
    ----------
    source
        A path, or a pandas, Polars or Arrow table.
    columns
        The source's names for any columns that it names otherwise, such as ``{"episode": "patient"}``.
    encoding
        Of a text file that is neither UTF-8 nor UTF-16, such as ``"cp1251"`` or ``"shift-jis"``.

    Raises
    ------
    ValueError
        Naming the row, for a missing or non-finite value, a repeated or skipped step, a step after termination, or a
        next state that is not the next step's state.

    Examples
    --------
    >>> log = read_log("examples/machine-log.csv")
    >>> log.n_episodes, log.states
    (1000, ('broken', 'good', 'retired', 'worn'))
    """
    table = read_table(source, LOG_COLUMNS, harmless=["allowed", "discount"], columns=columns, encoding=encoding)
    fill_final_states(table)
    order, starts = _arrange(table)
    arrays = {name: table.columns.pop(name)[order] for name in ROW_TYPES}
    return Log(table.states, table.actions, starts, **arrays, origin=table.origin, row=table.row[order])


def _arrange(table: Table) -> tuple[slice | NDArray[np.int64], NDArray[np.int64]]:
    """Return the rows in order of episode and step, and where each episode starts among them."""
    episode, step = table.columns.pop("episode"), table.columns.pop("step")
    if (faulty := (step < 0) | (step != np.floor(step))).any():
        raise table.error(faulty.argmax(), f"step {step[faulty][0]:g} is not a whole number from 0 up")
    first = min(step.min(), 1)

    # Most logs are in order already, and sorting their rows would take longer than reading them.
    starts, expected = _runs(episode, first)
    names = np.sort(episode[starts[:-1]])
    if (step == expected).all() and (names[1:] != names[:-1]).all():
        return slice(None), starts

    order = np.lexsort((step, episode))
    starts, expected = _runs(episode[order], first)
    if len(wrong := np.flatnonzero(step[order] != expected)):
        at = wrong[0]
        found = f"step {step[order[at]]:.0f}"
        if step[order[at]] > expected[at]:
            raise table.error(order[at], f"a gap in the steps: this episode has {found} but no step {expected[at]:.0f}")
        (earlier,) = table.origin.rows(int(table.row[order[at - 1]]))
        raise table.error(order[at], f"this episode's {found} is repeated from {earlier}; was it exported twice?")
    lengths = np.diff(starts)
    began = np.repeat(order[starts[:-1]], lengths)
    return order[np.argsort(began, kind="stable")], np.append(0, np.cumsum(lengths[np.argsort(order[starts[:-1]])]))


def _runs(episode: NDArray[np.uint64], first: float) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Find where each run of one episode's rows starts, and the step that each row should then have."""
    starts = np.concatenate([[0], np.flatnonzero(episode[1:] != episode[:-1]) + 1, [len(episode)]])
    expected = np.arange(len(episode), dtype=np.int32)
    expected -= np.repeat((starts[:-1] - first).astype(np.int32), np.diff(starts))
    return starts, expected
