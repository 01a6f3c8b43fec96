"""What the checker and a student's process send to each other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...text import without_controls

Table = Sequence[Sequence[float]]


class Failure(NamedTuple):
    mistake: str
    text: str
    line: int | None = None
    file: str = ""
    """Where that line is, if it is in a helper module or in a cell of a notebook."""
    exception: str = ""
    """For a crash: the name of what was raised."""
    is_out_of_time: bool = False

    @property
    def is_runaway(self) -> bool:
        """It ran into a limit. That took long, and its process is not used again."""
        return self.mistake in ("hang", "memory")

    @property
    def own_line(self) -> int | None:
        """The line, if it is in the student's file itself."""
        return None if self.file else self.line

    def __str__(self) -> str:
        place = f"line {self.line} of {self.file}" if self.file else f"line {self.line}"
        return without_controls(f"{self.text} See {place}." if self.line else self.text)


ENDLESS = Failure("hang", "It does not finish. Look for a loop that never ends.")
OUT_OF_TIME = Failure("hang", "It does not finish in time.", is_out_of_time=True)
WAITS = Failure("hang", "It does not finish: it waits for ever, as get() does on an empty queue.")
TOO_MANY_ROUNDS = Failure("repeated_expansion", "It expands the same states again and again.")


@dataclass(frozen=True)
class Signature:
    """How a student's function is called."""

    function: str
    takes: tuple[str, ...]
    returns: tuple[str, ...] = ("path",)
    adapter: Path | None = None
    """A file whose `adapt` is called instead, with the student's function as first argument."""

    def __str__(self) -> str:
        return self.function if self.adapter else f"{self.function}({', '.join(self.takes)})"


ON_GRAPHS = Signature("search", ("start", "goal", "neighbours", "heuristic"))
ON_GRIDS = Signature("astar", ("grid", "start", "goal"))


@dataclass(frozen=True)
class Program:
    """A student's file, and what it may import."""

    path: Path
    signatures: tuple[Signature, ...] = (ON_GRAPHS, ON_GRIDS)
    """The first one that the file has is used."""
    folders: tuple[Path, ...] = ()
    """The student's folders above the file's own, from the nearest to the top."""
    provided: tuple[Path, ...] = ()
    """The lecturer's files. Their copies are in the working folder."""


class Line(NamedTuple):
    file: str
    function: str
    number: int


@dataclass(frozen=True)
class Limits:
    cpu_s: float
    lines: int | None = None
    """How many lines of the student's code may run. With None, they are not counted."""
    loop: Line | None = None
    """The first line of the search's main loop. Each time that it runs is a round."""
    rounds: int | None = None
    records_lines: bool = False
    stops_stalls: bool = False
    """End it before its time is up, if it has stopped expanding new states."""


@dataclass(frozen=True)
class Grid:
    rows: Table
    is_numpy: bool = False


@dataclass(frozen=True)
class SearchCall:
    limits: Limits
    start: Any
    goal: Any
    most_states: int
    """A longer path, or list of expansions, is cut here."""
    steps: dict[Any, Sequence[tuple[Any, float]]] = field(default_factory=dict)
    estimates: dict[Any, float] = field(default_factory=dict)
    grid: Grid | None = None
    diagonal_cost: float = 2.0
    """For the heuristic that comes with a grid."""
    watches: bool = True
    """Try to see which cells of a grid it expands."""


@dataclass(frozen=True)
class HeuristicCall:
    limits: Limits
    grid: Grid
    cells: Sequence[tuple[int, int]]
    goal: tuple[int, int]


@dataclass(frozen=True)
class InflationCall:
    limits: Limits
    grid: Grid
    radius: float


Call = SearchCall | HeuristicCall | InflationCall


@dataclass
class Loaded:
    signature: Signature | None = None
    failure: Failure | None = None
    """Why it cannot be called."""
    import_failure: Failure | None = None
    """Its code outside any function failed. The functions were loaded all the same."""


@dataclass
class Reply:
    failure: Failure | None = None
    was_advancing: bool = False
    """When a limit stopped it, it was still making progress."""
    wrong_kind: str = ""
    """What it returned, if that was not the kind of value that was asked for."""
    path: list[Any] = field(default_factory=list)
    returned_none: bool = False
    parts: int = 1
    """It returned a tuple of so many values, of which one is the path."""
    figures: dict[str, Any] = field(default_factory=dict)
    """The other values, by the names that the signature gives them."""
    estimates: Mapping[Any, float] = field(default_factory=dict)
    table: Table = ()
    expansions: list[Any] = field(default_factory=list)
    used_heuristic: bool = False
    lines: int = 0
    """How many lines of the student's code ran."""
    rounds: int = 0
    """How often its main loop went round."""
    recorded: list[tuple[int, Line]] = field(default_factory=list)
    """Each line that ran, with its depth of calls, if the limits asked for that."""


Ask = Callable[[Any], dict[str, Any]]
"""Given a state, it gives more entries for a call's `steps` and `estimates`."""


class Host(Protocol):
    """Where a student's file runs. Look at `loaded` before you call `run`."""

    program: Program
    loaded: Loaded

    def restart(self) -> None:
        """Load the file anew, so that it remembers nothing."""

    def run(self, call: Call, ask: Ask | None = None) -> Reply: ...


def free_distance(cell: Sequence[float], other: Sequence[float], diagonal_cost: float) -> float:
    """Between two cells, with no wall in the way. With 4 neighbours, a diagonal costs 2."""
    short, long = sorted((abs(cell[0] - other[0]), abs(cell[1] - other[1])))
    return long + (diagonal_cost - 1) * short
