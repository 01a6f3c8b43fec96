"""Check an installed wheel: its kernels are compiled, its data is there, and each family plans.

Run it with the Python that has the wheel. cibuildwheel does so for every wheel that it builds.
"""

import subprocess
import sys
from importlib.resources import files

from astar_grid_planner import Planner, load_map
from astar_grid_planner.planning.compilation import COMPILED


def faults() -> list[str]:
    found = [] if COMPILED else ["its kernels are not compiled"]
    if not files("astar_grid_planner").joinpath("web/static/index.html").is_file():
        found.append("the page of the lab is missing")
    u_wall, building = load_map("u_wall"), load_map("building")
    result = Planner(u_wall).plan((3.5, 4.5), (10.5, 4.5))
    if (result.length, result.pops) != (17, 30):
        found.append(f"on u_wall, A* gives {result.length} m after {result.pops} expansions")
    for preset in ("robot", "smac2d", "navfn", "car", "lattice"):
        if not Planner(building, preset).plan((4.0, 1.5), (22.3, 13.5)).found:
            found.append(f"the preset {preset} finds no path through the building")
    command = [sys.executable, "-I", "-m", "astar_grid_planner", "run", "u_wall"]
    if subprocess.run(command, check=False).returncode != 0:
        found.append("the command fails")
    return found


if __name__ == "__main__":
    if problems := faults():
        sys.exit("This wheel is broken: " + "; ".join(problems))
    print("This wheel works.")
