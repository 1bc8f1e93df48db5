"""The kinds of check, their records, sweeps and figures. Nothing here knows about MDPs."""

import lazy_loader

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    try:
        return _load(name)
    except ModuleNotFoundError as error:  # `flint` and `z3` are not the names under which pip has them
        error.add_note('The checks need the book extra: run pip install ".[book]" in a clone.')
        raise
