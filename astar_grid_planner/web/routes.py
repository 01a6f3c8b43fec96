"""A route takes an order from the page, and gives JSON or a file."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Download(NamedTuple):
    name: str
    content: bytes


class Restarted(Exception):
    """The order comes from a page that shows an earlier lab."""


Order = dict[str, Any]
"""A JSON object, or the fields of a form, whose `files` are bytes by their names."""
Routes = dict[str, Callable[[Order], dict[str, Any] | Download]]
"""Each may raise InputError, whose message the page shows as it is."""
