"""Ctrl-C stops a solve. Each job here would otherwise run for many minutes."""

import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from thesislib.compiled import job_of_size, kernel
from thesislib.planning.interrupts import in_background

JOBS = {
    "a long horizon": """
def job(large):
    P = np.random.default_rng(0).dirichlet(np.ones(40), (40, 1))
    mdp = tl.MDP(np.tile(P, (1, 6, 1)), np.tile(P[..., 0], 6), horizon=2_000_000 if large else 2)
    return lambda: tl.solve(mdp, tl.KL(0.1), tol=1)
""",
    "a factorisation": """
def job(large):  # on a long ring of layers Krylov's method stalls
    rng, width = np.random.default_rng(0), 500 if large else 5
    S, names = 300 * width, rng.permutation(300 * width)
    targets = ((np.arange(S) // width + 1) % 300 * width)[:, None] + rng.integers(width, size=(S, 3))
    P = sparse.csr_array((np.full(3 * S, 1 / 3), (names.repeat(3), names[targets.ravel()])), (S, S))
    mdp = tl.MDP(P, np.zeros((S, 1)), gamma=0.99999)
    return lambda: tl.occupancy(mdp, np.zeros(S, int))
""",
}
SCRIPT = """
import signal, numpy as np, thesislib as tl
from scipy import sparse
signal.signal(signal.SIGINT, signal.default_int_handler)
{}
job(large=False)()
run = job(large=True)
try:
    print("compiled", flush=True)
    run()
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("job", JOBS)
def test_ctrl_c_stops_the_program(job):
    command = [sys.executable, "-c", SCRIPT.format(JOBS[job])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "compiled\n"
            time.sleep(2)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "interrupted\n"
        finally:
            process.kill()


def test_a_background_solver_factorises_once_and_its_thread_ends_with_it():
    threads, factors = threading.active_count(), [np.negative]
    solver = in_background(factors.pop)
    assert (solver(1), solver(2)) == (-1, -2)
    del solver
    assert threading.active_count() == threads


@kernel
def busy(n):
    x = np.zeros(1)
    for _ in range(n):
        x[0] = np.cos(x[0])
    return x, x + 1


def test_ctrl_c_inside_a_kernel_that_returns_arrays_is_still_a_keyboard_interrupt():
    busy(1)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), job_of_size(10**7):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            while True:
                busy(10**7)
    finally:
        signal.signal(signal.SIGVTALRM, before)
