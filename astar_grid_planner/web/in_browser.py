"""The lab inside Pyodide. The site's worker calls `start`, and then the function that it gives."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..homework.student import in_page
from ..lab.keeping.keeper import Keeper
from ..lab.keeping.work_folder import WorkFolder
from ..lab.session import LabSession
from .api import all_routes
from .routes import Download
from .writing_routes import WritingRoutes

Answer = Callable[[str, str, Any], tuple[str, bytes | None]]
"""From a route, an order in JSON and its files, to JSON and the content of a download."""


def start(tell: Callable[[str, Any], None], handout: str) -> Answer:
    """`tell` sends news to the page. `handout` is the folder of a lecturer's assignment."""
    in_page.InPage.tell = tell
    lab = LabSession("u_wall")
    routes = all_routes(lab, Keeper(lab, WorkFolder()), starts_with_lesson=True)
    routes |= WritingRoutes(lab, Path(handout)).routes()

    def answer(route: str, order: str, files: Any) -> tuple[str, bytes | None]:
        contents = {name: content.to_bytes() for name, content in files}
        try:
            reply = routes[route](json.loads(order) | {"files": contents})
        except InputError as error:
            return json.dumps({"error": str(error)}), None
        if isinstance(reply, Download):
            return json.dumps({"name": reply.name}), reply.content
        return json.dumps({"json": reply}), None

    return answer
