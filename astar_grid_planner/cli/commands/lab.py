"""The subcommand lab: serve the lab to a browser."""

from argparse import Namespace

from ...deferred import import_deferred
from ...lab.session import LabSession
from ...viz.progress import Progress
from ...web.server import serve
from ..arguments import model_from
from ..shared import nav2_parameters


def main(options: Namespace) -> int:
    with Progress("opening the lab"):
        import_deferred()
        lab = LabSession(
            options.map,
            model_from(options),
            options.start,
            options.goal,
            resolution=options.resolution,
            search_file=options.search,
            nav2=nav2_parameters(options),
        )
    given = options.start, options.goal, options.search, options.params, model_from(options)
    is_plain = options.map == "u_wall" and not any(given)
    serve(lab, options.port, open_browser=not options.no_browser, starts_with_lesson=is_plain)
    return 0
