"""Whether the `*_kernel.py` modules were compiled at install."""

import logging
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ..browser import IS_IN_BROWSER

_KERNELS = Path(__file__).parents[1].rglob("*_kernel.py")
COMPILED = all(kernel.with_suffix(EXTENSION_SUFFIXES[0]).exists() for kernel in _KERNELS)
COULD_BE_FASTER = not COMPILED and not IS_IN_BROWSER
NOT_COMPILED = (
    "the search kernels are not compiled, so planning is far slower. "
    "Install a C compiler, the Python headers and Cython 3, then install this package again"
)


@cache
def say_if_not_compiled() -> None:
    if COULD_BE_FASTER:
        logging.getLogger(__name__).warning(NOT_COMPILED)
