"""Sweeps on a real cluster of two worker processes, which listens on the loopback address only."""

import logging
import os

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

from thesislib.evidence import sweep

# The arrays are large enough for joblib to send them apart from their tasks, if it were shown them.
CASES = [dict(weights=np.linspace(0, top, 5000)) for top in range(1, 7)]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs=dict(dashboard_address="127.0.0.1:0"),
            local_directory=str(tmp_path_factory.mktemp("workers")),
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def experiment(folder, dies=False):
    """Each worker signs the folder. If ``dies``, the first to reach the fourth case stops without warning."""

    def run(weights, rng):
        (folder / f"worker-{os.getpid()}").touch()
        if dies and weights[-1] == 4 and not (folder / "died").exists():
            (folder / "died").touch()
            os._exit(1)
        return np.cumsum(weights * rng.normal(size=len(weights)))[::500]

    return run


@pytest.mark.parametrize("dies", [False, True])
def test_a_cluster_gives_the_serial_results_bit_for_bit(client, tmp_path, dies):
    run, cache = experiment(tmp_path, dies), tmp_path / "cache"
    with joblib.parallel_config(backend="dask", n_jobs=-1):
        spread = sweep(run, CASES, repeats=8, seed=5, cache=cache)
    workers = {file.name for file in tmp_path.glob("worker-*")}
    assert len(workers) >= 2
    assert f"worker-{os.getpid()}" not in workers
    assert (tmp_path / "died").exists() == dies

    assert sweep(run, CASES, repeats=8, seed=5, cache=cache).tobytes() == spread.tobytes()
    assert not (tmp_path / f"worker-{os.getpid()}").exists(), "the cluster's results were not reused"
    assert sweep(experiment(tmp_path), CASES, repeats=8, seed=5).tobytes() == spread.tobytes()
