"""A status line for work whose length is not known in advance."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from thesislib.reports.layout import printable

TICK = 0.5


@contextmanager
def status_line(show: bool | None) -> Iterator[Callable[[str], None]]:
    """Yield a function that names the current stage. If ``show`` is None, only long work on a terminal is shown."""
    disable = None if show is None else not show
    layout = "[{elapsed}] {desc}"
    with tqdm(
        bar_format=layout, disable=disable, delay=0 if show else 1, leave=False, mininterval=0, miniters=0
    ) as bar:
        finished = threading.Event()

        def stage(description: str) -> None:
            bar.set_description_str(printable(description), refresh=False)
            bar.update(0)

        def keep_time() -> None:
            while not finished.wait(TICK):
                bar.update(0)

        clock = threading.Thread(target=keep_time, daemon=True)
        clock.start()
        try:
            yield stage
        finally:
            finished.set()
            clock.join()
