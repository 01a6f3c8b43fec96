"""Run a student's search on cases, and count its work."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from ..assignment.tasks import Task
from ..student.messages import Host, Limits, Line, Reply, SearchCall
from .cases import Case
from .generation import cases_for
from .trial import Trial

LEAST_LINES, LINES_PER_CELL = 1_000_000, 500
LINES_FOR_REPEATS = 20_000_000
"""For a small case, once a search has shown signs of repeated expansion."""
LEAST_CPU_S, CPU_S_PER_CELL = 8.0, 0.004
ROUNDS_PER_EDGE = 2
"""A correct search pushes a state once for each edge that leads to it, or less often."""
TINY_CELLS, SMALL_CELLS, LARGE_STATES = 30, 300, 4000
"""Any search ends on a tiny case. On a small one, it must go on going round its main loop.
On a large one, a correct search may run out of memory."""
CORRIDOR_CELLS, MOST_RECORDED_LINES = 9, 100_000


def limits_for(cells: int) -> Limits:
    return Limits(LEAST_CPU_S + CPU_S_PER_CELL * cells, LEAST_LINES + LINES_PER_CELL * cells)


class Examiner:
    def __init__(self, host: Host, task: Task) -> None:
        self.host, self.task, self.cases = host, task, cases_for(task)
        self.limits_rounds = True
        """Stop a search that goes round its main loop too often."""
        self._may_repeat = False
        self._loop: Line | None = None
        self._loop = self._main_loop()

    def drawn(self, lines: Sequence[Sequence[str]], quarters: int = 0) -> Case:
        return Case.drawn(lines, quarters, self.task.rules, self.task.kind)

    def call(self, case: Case) -> SearchCall:
        limits = replace(limits_for(case.size[0]), loop=self._loop)
        if self.limits_rounds:
            limits = replace(limits, rounds=most_rounds(case))
            if self._may_repeat and case.size[0] <= SMALL_CELLS:
                limits = replace(limits, lines=LINES_FOR_REPEATS, cpu_s=10 * limits.cpu_s)
        call = SearchCall(limits, case.start, case.goal, 20 * case.size[0] + 100, watches=False)
        if case.rows is None or not self.task.takes_grid:
            return replace(call, steps=dict(case.steps), estimates=dict(case.estimates))
        return replace(call, grid=self.task.grid(case.rows), diagonal_cost=case.rules.cost_across)

    def trial(self, case: Case, reply: Reply) -> Trial:
        return Trial(case, reply, self.task.signature.returns)

    def run(self, case: Case) -> Trial:
        return self.trial(case, self.host.run(self.call(case)))

    def run_to_a_verdict(self, case: Case) -> Trial:
        """Repeated expansions fill the frontier, and searching it may use up the lines first."""
        trial = self.run(case)
        may_repeat = self.limits_rounds and trial.reply.rounds > len(case.steps)
        if trial.mistake == "hang" and may_repeat and case.size[0] <= SMALL_CELLS:
            self._may_repeat = True
            trial = self.run(case)
        return trial

    def watched(self, trial: Trial) -> Trial:
        """With its expansions, if they can be seen, and if that does not change its answer."""
        if not self.task.takes_grid or trial.is_runaway:
            return trial
        again = self.trial(trial.case, self.host.run(replace(self.call(trial.case), watches=True)))
        is_same = (again.symptom, again.reply.path) == (trial.symptom, trial.reply.path)
        return again if is_same else trial

    def until_it_hangs(self, cases: Iterable[Case]) -> Iterator[Trial]:
        return takewhile(lambda trial: not trial.is_runaway, map(self.run, cases))

    def passes(self, cases: Iterable[Case]) -> bool:
        return all(self.run(case).is_right for case in cases)

    def _main_loop(self) -> Line | None:
        """The outermost line that runs more often when the goal is further along a corridor."""
        near = self._record(CORRIDOR_CELLS // 2)
        far = near and self._record(CORRIDOR_CELLS - 1)
        more = Counter(line for _, line in far) - Counter(line for _, line in near)
        rising = [(depth, line) for depth, line in far if line in more]
        if not rising:
            return None
        # What runs after the first of these lines has run for the last time builds the path.
        last = max(index for index, (_, line) in enumerate(rising) if line == rising[0][1])
        return min(rising[: last + 1], key=lambda each: each[0])[1]

    def _record(self, steps: int) -> list[tuple[int, Line]]:
        corridor = f"S{'.' * (steps - 1)}G".ljust(CORRIDOR_CELLS, ".")
        call = self.call(self.drawn([corridor, *["#" * CORRIDOR_CELLS] * (CORRIDOR_CELLS - 1)]))
        limits = replace(call.limits, lines=MOST_RECORDED_LINES, records_lines=True)
        reply = self.host.run(replace(call, limits=limits))
        return [] if reply.failure else reply.recorded


def most_rounds(case: Case) -> int:
    """A search on a grid may also push the walls beside a cell, and skip them later."""
    edges = case.size[1] if case.rows is None else case.rules.neighbours * len(case.steps)
    return ROUNDS_PER_EDGE * edges + case.size[0] + 20


def is_only_slow(trial: Trial) -> bool:
    """A limit stopped it, but nothing shows that it would not have finished."""
    cells, failure = trial.case.size[0], trial.reply.failure
    is_too_deep = failure is not None and failure.exception == "RecursionError"
    if len(trial.case.steps) > LARGE_STATES and (trial.mistake == "memory" or is_too_deep):
        return True
    if trial.mistake != "hang" or cells <= TINY_CELLS:
        return False
    return trial.reply.was_advancing or (cells > SMALL_CELLS and trial.reply.lines > LEAST_LINES)
