"""Run the benchmarks, and write each job's table to benchmarks/results."""

import argparse
import importlib
import os
import platform
import time
from importlib.metadata import version
from pathlib import Path
from unittest import mock

JOBS = ["everyday", "discounted", "horizon", "robust", "learners", "sampling", "startup", "unseen", "scale"]
ON_REQUEST = ["own_data", "estimates", "gain"]  # they need the book's environment, .venv/bin/python
RESULTS = Path(__file__).with_name("results")


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    cpu = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    cores = f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"
    return f"{cpu}, {cores}; {platform.system()}, Python {platform.python_version()}, {packages}."


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "jobs", nargs="*", metavar="JOB", help=f"default: {' '.join(JOBS)}; also {' '.join(ON_REQUEST)}"
    )
    jobs = parser.parse_args().jobs or JOBS
    if unknown := set(jobs) - {*JOBS, *ON_REQUEST}:
        parser.error(f"no job is called {', '.join(sorted(unknown))}; choose from {', '.join(JOBS + ON_REQUEST)}")
    # Time machine code even when its cache is empty. The processes that a job starts keep the default.
    with mock.patch.dict(os.environ, THESISLIB_INTERPRET_SECONDS="0"):
        importlib.import_module("thesislib.compiled")
    for job in jobs:
        start = time.perf_counter()
        report = importlib.import_module(f"benchmarks.{job}").run()
        (RESULTS / f"{job}.md").write_text(f"{report}\n\n<small>Measured on {describe_machine()}</small>\n")
        print(f"## {job} ({time.perf_counter() - start:.0f} s)\n\n{report}\n", flush=True)


if __name__ == "__main__":
    main()
