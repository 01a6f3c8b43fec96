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
    serve(lab, options.port, open_browser=not options.no_browser)
    return 0
