"""A search's reply to one case, and its symptom. `diagnosis.py` looks for the cause."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..student.following import answer_fault, expansions_of, first_bad_step, path_cost, path_fault
from ..student.messages import Failure, Reply
from .cases import Case, is_above

COST_TOLERANCE = 1e-3
"""A returned cost may be off by this share, as it is with 1.414 for a diagonal."""


@dataclass(eq=False)
class Trial:
    case: Case
    reply: Reply
    returns: tuple[str, ...] = ("path",)

    @property
    def expansions(self) -> list[Any] | None:
        return expansions_of(self.reply, self.case.start, self.case.goal)

    @property
    def mistake(self) -> str | None:
        return self.symptom.mistake if self.symptom else None

    @property
    def is_runaway(self) -> bool:
        return self.symptom is not None and self.symptom.is_runaway

    @cached_property
    def cost(self) -> float:
        """Of its path, which must be valid."""
        return path_cost(self.reply.path, self.case.neighbours)

    @cached_property
    def symptom(self) -> Failure | None:
        case, reply, least = self.case, self.reply, self.case.solution.cost
        if reply.failure:
            return reply.failure
        if fault := answer_fault(reply, self.returns) or self._path_fault():
            return Failure("broken_path", fault)
        if not reply.path or least is None:
            missed = Failure("missed_path", "It returns no path, but there is one.")
            return None if least is None else missed
        if case.search != "dfs" and is_above(self.cost, least):
            text = f"Its path costs {self.cost:g}, but the cheapest costs {least:g}."
            if case.search == "bfs":
                text = f"Its path has {self.cost:g} steps, but the shortest has {least:g}."
            return Failure("not_cheapest", text)
        fault = self._figure_fault() if len(self.returns) > 1 and case.start != case.goal else ""
        return Failure("wrong_figure", fault) if fault else None

    @property
    def takes_illegal_step(self) -> bool:
        path, ends = self.reply.path, [self.case.start, self.case.goal]
        return (
            self.mistake == "broken_path"
            and path[:1] + path[-1:] == ends
            and bool(self._path_fault())
        )

    @property
    def fault_key(self) -> object:
        """Equal for two trials that fail in the same way, or None if that cannot be told."""
        if (failure := self.reply.failure) and failure.line:
            return failure.mistake, failure.file, failure.line
        return "illegal step" if self.takes_illegal_step else None

    @property
    def has_valid_path(self) -> bool:
        return self.mistake in (None, "not_cheapest", "wrong_figure")

    @property
    def has_doubtful_count(self) -> bool:
        """Its count is too low for this search, but another search could find the path with it."""
        count = self.reply.figures.get("expanded")
        if self.mistake != "wrong_figure" or not isinstance(count, int | float):
            return False
        return len(self.reply.path) - 2 <= count < self._least_expanded()

    @property
    def is_right(self) -> bool:
        """Its path is a cheapest one, however it is handed over."""
        return self.repaired.mistake in (None, "wrong_figure")

    @cached_property
    def repaired(self) -> "Trial":
        """With its path turned round, given its ends and unpacked, if that makes it valid."""
        start, goal, path = self.case.start, self.case.goal, self.reply.path
        if self.mistake != "broken_path":
            return self
        if path:
            path = path[::-1] if path[0] == goal or path[-1] == start else path
            between = [state for state in path if state not in (start, goal, None)]
            path = [start] if start == goal and not between else [start, *between, goal]
        reply = replace(self.reply, path=path, parts=min(self.reply.parts, len(self.returns)))
        repaired = Trial(self.case, reply, self.returns)
        return repaired if repaired.has_valid_path else self

    def _path_fault(self) -> str:
        case, path = self.case, self.reply.path
        fault = path_fault(path, case.start, case.goal, case.steps.__getitem__, case.why_no_step)
        if fault and case.solution.cost is None and [path[0], path[-1]] != [case.start, case.goal]:
            return "It returns a path, but there is none."
        if fault and case.rows is not None and path[0] == case.start:
            wrong = first_bad_step(path, case.steps.__getitem__)
            if wrong and wrong[1] in case.steps and math.dist(*wrong) == math.sqrt(2):
                return f"{fault} {case.rules.diagonal_rule()} Change its moves."
        return fault

    def _figure_fault(self) -> str:
        figures = self.reply.figures
        if self.reply.parts < len(self.returns):
            return f"It returns too few values. Return ({', '.join(self.returns)})."
        for name in ("cost", "expanded"):
            if isinstance(figures.get(name), str):
                return f"It returns {figures[name]} as {name}. Return ({', '.join(self.returns)})."
        if not math.isclose(figures.get("cost", self.cost), self.cost, rel_tol=COST_TOLERANCE):
            return f"It returns the cost {figures['cost']:g}, but its path costs {self.cost:g}."
        if "expanded" in figures and not figures["expanded"] >= (least := self._least_expanded()):
            return (
                f"It says that it has expanded {figures['expanded']:g} states, but this search "
                f"cannot find that path with fewer than {least}."
            )
        return ""

    def _least_expanded(self) -> int:
        """Whether or not the start, the goal and the last ring round the start are counted."""
        case, on_path = self.case, len(self.reply.path) - 2
        if case.search == "dfs":
            return on_path
        cheap = sum(g + case.estimates[s] + 1 < self.cost for s, g in case.solution.g.items())
        return max(on_path, cheap - 1)

    def lines(self) -> list[str]:
        return self.case.lines()

    def introduction(self) -> str:
        case = self.case
        about = f"The smallest case found has the start {case.start!r} and the goal {case.goal!r}"
        if case.rows is None:
            return f"{about}:"
        costs = ", and a digit is its cost" if case.rules.cell_costs else ""
        return f"{about}. A cell is {case.rules.cell_words}{costs}:"

    def answers(self) -> list[str]:
        reply, right = self.reply, f"A correct answer is {_short(self.case.solution.route())}."
        if reply.failure or reply.wrong_kind:
            return [right]
        if self.repaired.mistake == "wrong_figure":
            return [f"Its path, {_short(reply.path)}, is right."] if self.has_valid_path else []
        if len(self.returns) > 1 or reply.parts > 1:
            right = right.replace("answer", "path", 1)
            return [f"Its path is {None if reply.returned_none else _short(reply.path)}.", right]
        return [f"It returns {None if reply.returned_none else _short(reply.path)}.", right]


def _short(path: list[Any]) -> str:
    return str(path) if len(path) <= 20 else f"{str(path[:8])[:-1]}, ..., {str(path[-8:])[1:]}"
