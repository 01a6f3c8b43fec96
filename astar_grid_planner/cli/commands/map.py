"""The subcommand map: describe a map."""

from argparse import Namespace
from typing import Any

import numpy as np

from ...grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ...grid.grid_map import GridMap
from ..shared import load, pictures, save_plot
from ..tables import print_fields, print_json


def main(options: Namespace) -> int:
    grid = load(options)
    counts = {"free": FREE, "occupied": OCCUPIED, "unknown": UNKNOWN}
    report: dict[str, Any] = {
        "width": grid.width,
        "height": grid.height,
        "resolution": grid.resolution,
        "origin": list(grid.origin),
    } | {name: int(np.count_nonzero(grid.data == value)) for name, value in counts.items()}
    if options.json:
        print_json(report)
    else:
        graded = grid.data.size - sum(report[name] for name in counts)
        resolution = f"{grid.resolution:g} m"
        print_fields(report | {"resolution": resolution, "graded": graded})
        print(f"The map {grid.describe_extent()}.")
    as_map_server = GridMap(grid.data, grid.resolution, grid.origin, name=grid.name)
    save_plot(options, lambda: pictures("slides").slide(as_map_server))
    return 0
