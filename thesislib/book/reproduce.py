"""A pytest plugin that makes nbval strict, and stores new outputs on request.

Plain nbval passes a cell that was never run and a wrong picture, and fails on the last bit of a float.
"""

import base64
import io
import os
from collections.abc import Generator
from typing import Any

import nbformat
import numpy as np
import pytest
from nbval.plugin import IPyNbCell  # not a public name, which is why nbval is pinned
from PIL import Image

from thesislib.evidence.output import MIME

CHANGED_PIXELS = 2e-4  # the share that may differ, for the smoothing of edges on another processor
_compare_exactly = IPyNbCell.compare_outputs


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add ``--refresh``."""
    parser.addoption("--refresh", action="store_true", help="store the outputs of notebook cells that have changed")


def pytest_configure(config: pytest.Config) -> None:
    """Refuse the options that would let a wrong output pass."""
    if config.option.nbval_lax or config.option.nbval_sanitize_with or (config.option.refresh and os.environ.get("CI")):
        raise pytest.UsageError(
            "outputs must be compared in full: no --nbval-lax, no sanitising, and no --refresh in CI"
        )
    IPyNbCell.compare_outputs = _compare


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: Any) -> Generator[None, None, None]:
    """Run a cell under the book's rules."""
    if not isinstance(item, IPyNbCell):
        return (yield)
    cell, options = item.cell, item.options
    assert options["check"] and not options["skip"] and not options["check_exception"], (
        "a cell may not opt out of nbval"
    )
    if not item.config.option.refresh:
        assert cell.execution_count is not None, "this cell was never run; `make refresh` stores its output"
        return (yield)
    options["check"] = False
    yield
    if not item.compare_outputs(item.test_outputs, cell.outputs):
        cell.outputs = [nbformat.from_dict(output) for output in item.test_outputs]
    cell.execution_count = item.cell_num + 1
    nbformat.write(item.parent.nb, item.path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """A reader may lack a browser, but CI allows no skip."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr}"
    return report


def _compare(cell: Any, fresh: list[Any], stored: list[Any], skip_compare: Any = None) -> bool:
    comparable = [nbformat.from_dict(output) for output in fresh]
    for new, old in zip(comparable, stored):
        new_data, old_data = new.get("data", {}), old.get("data", {})
        for key in (MIME, "image/png"):
            if key in new_data and _close(key, new_data[key], old_data.get(key)):
                new_data[key] = old_data[key]
    return bool(_compare_exactly(cell, comparable, stored, tuple(set(cell.parent.skip_compare) - {"image/png"})))


def _close(key: str, new: Any, old: Any) -> bool:
    """Compare JSON exactly, but for pictures and for the numbers that a figure plots."""
    if new == old or type(new) is not type(old):
        return bool(new == old)
    if isinstance(new, dict):
        return new.keys() == old.keys() and all(_close(name, new[name], old[name]) for name in new)
    if isinstance(new, list):
        return len(new) == len(old) and all(_close(key, a, b) for a, b in zip(new, old))
    if key == "data":
        a, b = (np.array(text.split(), dtype=float) for text in (new, old))
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-9 * np.abs(b).max(initial=0))
    if key in ("png", "image/png"):
        a, b = (
            np.asarray(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB"), dtype=int) for text in (new, old)
        )
        return a.shape == b.shape and bool(np.mean(np.abs(a - b).max(axis=-1) > 48) <= CHANGED_PIXELS)
    return False
