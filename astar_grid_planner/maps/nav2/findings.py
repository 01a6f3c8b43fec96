"""Where a parameter was written, and what is wrong with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from ...text import printable


class Place(NamedTuple):
    file: Path
    line: int = 0
    """It is 0 for the file as a whole."""

    def __str__(self) -> str:
        return printable(f"{self.file}, line {self.line}" if self.line else str(self.file))


class Fault(str, Enum):
    STOPS_NAV2 = "stops_nav2"
    UNREAD_SECTION = "unread_section"
    UNREAD_PARAMETER = "unread_parameter"
    OVERRIDDEN = "overridden"
    DEFAULT_BODY = "default_body"
    DEFAULT_PLANNER = "default_planner"
    FOOTPRINT = "footprint"
    THIN_INFLATION = "thin_inflation"
    RESOLUTION = "resolution"
    MISSING_FILE = "missing_file"
    WINDOW = "window"
    DOOR = "door"


class Finding(NamedTuple):
    fault: Fault
    place: Place
    text: str
    changes_answer: bool = True
    """If not, only the command `params` shows it."""
    effect: str = ""
    """What it does on one map."""

    def __str__(self) -> str:
        return f"{self.place}: {printable(self.text)}"


@dataclass(frozen=True)
class Source:
    """The files that parameters were read from."""

    files: Sequence[Path]
    places: Mapping[tuple[str, str], Place] = field(default_factory=dict)
    """By node and dotted name."""
    shared: frozenset[tuple[str, str]] = frozenset()
    """The keys of `places` that come from a section for several nodes, such as `/**`."""
    findings: Sequence[Finding] = ()
    other_sections: Sequence[str] = ()
    mask: tuple[str, Place] | None = None
    """The file that the server of the keepout mask is told to load."""

    def has_section(self, node: str) -> bool:
        return any(its == node for its, _ in self.places.keys() - self.shared)

    def place(self, node: str, *names: str) -> Place:
        """Of the first of these that was given, or else the file that has the node."""
        given = (self.places[node, name] for name in names if (node, name) in self.places)
        own = (place.file for (its, _), place in self.places.items() if its == node)
        return next(given, None) or Place(next(own, self.files[-1]))
