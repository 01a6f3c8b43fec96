"""Run a file on one case, and say what the symptom is. `diagnosis.py` looks for its cause."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..student.following import expansions_of, path_cost, path_fault
from ..student.process import Failure, Reply, StudentProcess
from .cases import Case


@dataclass(eq=False)
class Trial:
    case: Case
    reply: Reply

    @classmethod
    def run(cls, process: StudentProcess, case: Case) -> "Trial":
        return cls(case, process.run(case.task(process.loaded.form)))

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
    def symptom(self) -> Failure | None:
        case, reply, least = self.case, self.reply, self.case.solution.cost
        neighbours = case.steps.__getitem__
        if reply.failure:
            return reply.failure
        if fault := path_fault(reply, case.start, case.goal, neighbours, case.why_no_step):
            return Failure("broken_path", fault)
        if not reply.path:
            missed = Failure("missed_path", "It returns no path, but there is one.")
            return None if least is None else missed
        if (cost := path_cost(reply.path, neighbours)) != least:
            return Failure(
                "not_cheapest", f"Its path costs {cost:g}, but the cheapest costs {least:g}."
            )
        return None
