"""The subcommand bag: list the plans in a rosbag, or save one as a capture."""

import logging
from argparse import Namespace

from ...errors import InputError
from ...maps.nav2.capture import capture_bytes
from ...nav2.capturing.bag import Bag
from ...nav2.replay import replay
from ...text import printable
from ...viz.progress import Progress
from ..shared import nav2_parameters
from ..tables import print_json, print_rows


def main(options: Namespace) -> int:
    if (options.plan is None) != (options.save is None):
        raise InputError("give --plan N together with --save FILE.zip")
    if options.save is not None and options.save.exists():
        raise InputError(f"{options.save} exists already; give the capture another name")
    bag = Bag(options.bag, nav2_parameters(options), options.namespace)
    return _list(bag, options) if options.plan is None else _save(bag, options)


def _list(bag: Bag, options: Namespace) -> int:
    with Progress("reading the bag"):
        rows = [row | {"outcome": printable(row["outcome"])} for row in bag.rows()]
    if bag.missed:
        logging.getLogger(__name__).warning("plans before the first costmap are left out")
    if options.json:
        print_json(rows)
    elif rows:
        print_rows(rows)
    else:
        print("The bag has no plans. Record plan, unsmoothed_plan and rosout.")
    return int(not rows)


def _save(bag: Bag, options: Namespace) -> int:
    with Progress("reading the bag"):
        capture = bag.capture(options.plan)
        verdict = replay(capture)
    options.save.write_bytes(capture_bytes(capture))
    if options.json:
        print_json(verdict.report() | {"gaps": capture.gaps, "text": verdict.sentences})
    else:
        print(f"Saved plan {options.plan} as {options.save}.", *verdict.sentences, sep="\n")
    return 0
