"""What the page may ask of Python. The server and the site's worker both go through here."""

from ..lab.keeping.keeper import Keeper
from ..lab.session import LabSession
from .lab_routes import LabRoutes
from .lesson_routes import lesson_routes
from .link_routes import link_routes
from .routes import Routes


def all_routes(lab: LabSession, keeper: Keeper, starts_with_lesson: bool) -> Routes:
    return {
        "start": lambda _: {"starts_with_lesson": starts_with_lesson},
        **LabRoutes(lab, keeper).routes(),
        **lesson_routes(),
        **link_routes(lab, keeper),
    }
