"""Turn what a student's function returns into plain values, which can be sent to the checker."""

import itertools
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from typing import Any

from .messages import Reply, SearchCall

MOST_PARTS = 5


def plain(value: Any) -> Any:
    """The same state in built-in types, whether it came as a list, an array or a tuple."""
    if isinstance(value, numbers.Real):
        return int(float(value)) if float(value).is_integer() else float(value)
    if value is None or type(value) in (str, complex):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Iterable):
        return tuple(map(plain, itertools.islice(value, 16)))
    return f"<{type(value).__name__} object>"


def brief(value: Any) -> str:
    """With no address in memory, which would differ from run to run."""
    return re.sub(" at 0x[0-9a-f]*", "", repr(value)[:200])[:60]


def read_path(answer: Any, returns: Sequence[str], call: SearchCall, reply: Reply) -> None:
    """A tuple of another length than `returns` is searched for its path."""
    path, ends = answer, (call.start, call.goal)
    if _is_packed(answer, ends):
        reply.parts = len(answer)
        path = next(part for part in answer if _may_be_path(part, ends))
        if len(answer) == len(returns):
            parts = dict(zip(returns, answer, strict=True))
            path = parts.pop("path")
            reply.figures = {name: _figure(name, value) for name, value in parts.items()}
    reply.returned_none = path is None
    if _is_list(path):
        reply.path = list(map(plain, itertools.islice(path, call.most_states)))
    elif path is not None:
        reply.wrong_kind = brief(path)


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Set | Mapping)


def _is_packed(answer: Any, ends: tuple[Any, Any]) -> bool:
    """Is it a tuple such as (path, cost), and not a short path?"""
    if not (isinstance(answer, tuple | list) and 2 <= len(answer) <= MOST_PARTS):
        return False
    if isinstance(answer, list) and any(plain(part) in ends for part in answer):
        return False
    return any(_may_be_path(part, ends) for part in answer)


def _may_be_path(part: Any, ends: tuple[Any, Any]) -> bool:
    if not (_is_list(part) and hasattr(part, "__len__")):
        return part is None or part is False
    states = list(part)
    return not states or any(
        plain(state) in ends or isinstance(plain(state), tuple) for state in (states[0], states[-1])
    )


def _figure(name: str, value: Any) -> Any:
    """The expanded states may come as a number, or as a collection."""
    if name == "expanded" and isinstance(value, Sized) and not isinstance(value, str):
        return len(value)
    return plain(value) if isinstance(value, numbers.Real) else brief(value)


def read_table(answer: Any, most_cells: int, reply: Reply) -> None:
    try:
        rows = itertools.islice(answer, most_cells)
        reply.table = [[float(cell) for cell in itertools.islice(r, most_cells)] for r in rows]
    except (TypeError, ValueError):
        reply.wrong_kind = brief(answer)
