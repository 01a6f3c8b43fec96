"""Checks on a user's own functions, so that a mistake in one is named."""

import inspect
from collections.abc import Sequence
from typing import Any

from ..errors import InputError

PLAIN_NUMBERS = frozenset((float, int))


def check_function(function: Any, name: str, *arguments: str) -> None:
    wanted = f"{name} must be a function of ({', '.join(arguments)})"
    if not callable(function):
        raise InputError(f"{wanted}, not {function!r:.60}")
    try:
        signature = inspect.signature(function)
    except ValueError:  # some built-in functions do not say what they take
        return
    try:
        signature.bind(*arguments)
    except TypeError:
        raise InputError(f"{wanted}, but this one takes {signature}") from None


def checked_cost(value: Any, what: str, *states: Any) -> float:
    """`what` names the value, with a `{}` for each of the states."""
    try:
        if value >= 0:
            return float(value)
    except (TypeError, ValueError):
        pass
    about = what.format(*(f"{state!r:.60}" for state in states))
    raise InputError(f"{about} must be a number, 0 or more, not {value!r:.60}")


def checked_steps(steps: Any, state: Any) -> Sequence[tuple[Any, float]]:
    """What `neighbours(state)` gave."""
    steps = list(steps) if hasattr(steps, "__iter__") else [steps]
    try:
        for _, cost in steps:
            if type(cost) not in PLAIN_NUMBERS or not cost >= 0:
                break
        else:
            return steps
    except (TypeError, ValueError):
        pass
    return [_checked_step(step, state) for step in steps]


def _checked_step(step: Any, state: Any) -> tuple[Any, float]:
    try:
        neighbour, cost = step
    except (TypeError, ValueError):
        raise InputError(
            f"neighbours({state!r:.60}) must give pairs of (next state, cost), "
            f"or [] for a dead end, not {step!r:.60}"
        ) from None
    return neighbour, checked_cost(cost, "the cost of the step from {} to {}", state, neighbour)
