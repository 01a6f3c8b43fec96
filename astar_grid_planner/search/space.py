"""A space is what a search runs over: states, the steps between them, and an estimate."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from copy import copy
from typing import Generic, TypeVar

from ..geometry.poses import Pose

State = TypeVar("State", bound=Hashable)


class Numbering(Generic[State]):
    """Gives each state an id, in the order of discovery. The smaller id wins a tie."""

    def __init__(self) -> None:
        self._ids: dict[State, int] = {}
        self._states: list[State] = []

    def add(self, state: State) -> int:
        state_id = self._ids.setdefault(state, new_id := len(self._states))
        if state_id == new_id:
            self._states.append(state)
        return state_id

    def id_of(self, state: State) -> int:
        """-1 for a state that has none."""
        return self._ids.get(state, -1)

    def state_of(self, state_id: int) -> State:
        return self._states[state_id]

    def copy(self) -> Numbering[State]:
        other = copy(self)
        vars(other).update({k: v.copy() for k, v in vars(self).items() if type(v) in (dict, list)})
        return other


class Space(ABC, Generic[State]):
    """Costs are in metres. Only `neighbours` and `pose` must be written."""

    is_admissible = False
    """True only if the heuristic is known to be admissible: it never overestimates."""
    reopens = True
    """Whether an expanded state may join the frontier again. A consistent heuristic needs not."""

    @abstractmethod
    def neighbours(self, state: State) -> Iterable[tuple[State, float]]:
        """Each next state, with the cost of the step to it."""

    @abstractmethod
    def pose(self, state: State) -> Pose:
        """Where the state is: (x, y) or (x, y, yaw)."""

    def state_at(self, pose: Pose) -> State | None:
        """The state for (x, y) or (x, y, yaw), or None if none fits. Only a Planner needs it."""
        raise NotImplementedError

    def heuristic(self, state: State, goal: State) -> float:
        """An estimate of the cost from `state` to `goal`."""
        return 0.0

    def predecessors(self, state: State) -> Iterable[tuple[State, float]]:
        """Each state that has a step to this one, with its cost. Only D* Lite needs it."""
        raise NotImplementedError

    def can_leave(self, state: State) -> bool:
        """False for a state that a change has turned into a wall."""
        return True

    def has_equal_steps(self) -> bool:
        """True only if all steps are known to cost the same."""
        return False

    def rounded(self, cost_m: float) -> float:
        """Removes the noise of adding floats, so that equal costs tie."""
        return round(cost_m, 12)

    def numbering(self) -> Numbering[State]:
        return Numbering()
