"""Why a search cannot run on a model, in parts, so that each interface can give its own remedy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError


@dataclass(frozen=True)
class Refusal:
    search: str
    """Its name for programs."""
    reason: str
    """It follows the search's name, and names no setting: "never cuts the corner of a wall"."""
    advice: str
    """For Python, the command and parameters."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Settings that take this reason away."""

    def __str__(self) -> str:
        return f"the search {self.search} {self.reason}; {self.advice}"


class SearchRefused(InputError):
    """A user's own algorithm may refuse with a plain text."""

    def __init__(self, refusal: Refusal | str) -> None:
        super().__init__(refusal)
        self.refusal = refusal
