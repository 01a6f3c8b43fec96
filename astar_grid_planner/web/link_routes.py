"""The links' part of what the page may ask."""

from ..lab.keeping.keeper import Keeper
from ..lab.session import LabSession
from .routes import Routes


def link_routes(lab: LabSession, keeper: Keeper) -> Routes:
    return {}
