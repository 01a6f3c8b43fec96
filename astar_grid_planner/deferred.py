"""Import a slow module only when it is used. A search on cells then needs numpy alone."""

from importlib import import_module
from importlib.util import resolve_name
from typing import Any

_NAMES: list[str] = []


class _Deferred:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self._name), attribute)


def deferred(name: str, package: str | None = None) -> Any:
    """Stands for a module, which is imported when one of its names is first read.

    >>> deferred("math").floor(2.5)
    2
    """
    _NAMES.append(resolve_name(name, package))
    return _Deferred(_NAMES[-1])


def import_deferred() -> None:
    """Import them all now. A node or a server calls it at its start, so that no request waits."""
    for name in _NAMES:  # an import may add to the list, and the loop then goes on
        import_module(name)
