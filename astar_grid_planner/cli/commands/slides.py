"""The subcommand slides: a page for each step of a search."""

from argparse import Namespace
from itertools import chain

from ...text import printable
from ..query import exit_code, plan_query
from ..shared import pictures


def main(options: Namespace) -> int:
    planner, result = plan_query(options)
    if result.recording is None and not result.found:
        return exit_code(planner, result)
    detail = {name: getattr(options, name) for name in ("numbers", "parents", "order", "pace_s")}
    steps = options.steps and chain(*options.steps)
    shown = pictures("lecture.deck").save_slides(result, options.slides, steps, **detail)
    last = result.pops_done
    print(
        printable(f"Wrote {options.slides}, with {len(shown):,} of the steps from 0 to {last:,}.")
    )
    if steps is None and len(shown) <= last:
        print("The search is long, so the steps are spread over it. --steps 0-20 chooses others.")
    return exit_code(planner, result)
