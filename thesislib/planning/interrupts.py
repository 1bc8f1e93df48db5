"""Letting Ctrl-C stop a solve. Python sees it only between calls to compiled code."""

import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from threading import Thread, current_thread

from thesislib.models.arguments import Floats

Solver = Callable[[Floats], Floats]


def in_background(factorise: Callable[[], Solver]) -> Solver:
    """Return ``factorise()``, made and run on a thread that Ctrl-C abandons and that does not delay Python's exit.

    The thread lives as long as the result: SuperLU frees its factors only on the thread that made them.
    """
    requests: SimpleQueue[tuple[Floats, Future[Floats]] | None] = SimpleQueue()
    unanswered: set[Future[Floats]] = set()

    def serve() -> None:
        solver = None
        while request := requests.get():
            b, answer = request
            try:
                solver = solver or factorise()
                answer.set_result(solver(b))
            except Exception as error:
                answer.set_exception(error)

    def solve(b: Floats) -> Floats:
        answer: Future[Floats] = Future()
        unanswered.add(answer)
        requests.put((b, answer))
        while not wait([answer], timeout=0.1).done:  # on Windows a wait without a limit is deaf as well
            pass
        unanswered.remove(answer)
        return answer.result()

    def close() -> None:
        requests.put(None)
        if not unanswered and current_thread() is not thread:
            thread.join()

    thread = Thread(target=serve, daemon=True)
    thread.start()
    weakref.finalize(solve, close)
    return solve
