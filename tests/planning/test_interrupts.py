"""Ctrl-C stops a solve. Each job here would otherwise run for many minutes."""

import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from thesislib.compiled import kernel
from thesislib.planning.interrupts import in_background, passing_interrupts

JOBS = {
    "a long horizon": """
def job(large):
    P = np.random.default_rng(0).dirichlet(np.ones(40), (40, 1))
    mdp = tl.MDP(np.tile(P, (1, 6, 1)), np.tile(P[..., 0], 6), horizon=2_000_000 if large else 2)
    return lambda: tl.solve(mdp, tl.KL(0.1), tol=1)
""",
    "a factorisation": """
elimination._refine = lambda *arguments: None  # as when Krylov's method stalls
def job(large):
    mdp = garnet(60_000 if large else 1100, 1, 5, gamma=0.99999)
    return lambda: tl.occupancy(mdp, np.zeros(mdp.n_states, int))
""",
}
SCRIPT = """
import signal, numpy as np, thesislib as tl
from thesislib.models.instances.generic import garnet
from thesislib.planning import elimination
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
            time.sleep(1)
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
        with pytest.raises(KeyboardInterrupt), passing_interrupts():
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            while True:
                busy(10**7)
    finally:
        signal.signal(signal.SIGVTALRM, before)
