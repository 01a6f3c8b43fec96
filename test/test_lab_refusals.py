"""What the page says when it refuses: no code names, and a remedy that can be followed."""

import re

import pytest

from astar_grid_planner import InputError
from astar_grid_planner.lab.controls import LABELS, idle_controls, use_control
from astar_grid_planner.lab.keeping.keeper import Keeper
from astar_grid_planner.lab.keeping.work_folder import WorkFolder
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.lab.terms import TERMS
from astar_grid_planner.lab.titles import TITLES
from astar_grid_planner.maps.catalog import MAP_NAMES
from astar_grid_planner.planning.settings import OPTIONS
from astar_grid_planner.spaces.built_in import PRESETS
from astar_grid_planner.web.lab_routes import LabRoutes

CODE_NAME = re.compile(r"_|\b(astar|jps|theta|bfs|dfs|dijkstra|navfn|smac2d|teaching|auto)\b")
TO_A_STAR = "First set Method to A*.", [("method", "astar")]


def refusal(lab, name, value):
    try:
        LabRoutes(lab, Keeper(lab, WorkFolder())).routes()["control"](
            {"name": name, "value": value}
        )
    except InputError as error:
        return str(error)
    return ""


@pytest.mark.parametrize(
    ("before", "order", "words", "remedy"),
    [
        ([("preset", "smac2d")], ("method", "theta"), "First untick Cut corners.",
         [("corner_cutting", False)]),
        ([("method", "theta")], ("preset", "smac2d"), *TO_A_STAR),
        ([("method", "theta")], ("heuristic", "manhattan"), *TO_A_STAR),
        ([("heuristic", "manhattan"), ("method", "bfs")], ("method", "theta"),
         "First set Heuristic to Automatic.", [("heuristic", "auto")]),
        ([("weight", 3), ("method", "dijkstra")], ("method", "dstar_lite"),
         "First set Weight of h to 1.", [("weight", 1)]),
        ([("method", "dstar_lite")], ("weight", 3), *TO_A_STAR),
        ([("other_method", "astar"), ("other_weight", 2), ("other_method", "bfs")],
         ("other_method", "dstar_lite"), "First set Its weight to 1.", [("other_weight", 1)]),
        ([("other_method", "jps")], ("scene", "costly_shortcut"), "First untick Compare with.",
         [("side_by_side", False)]),
        ([("method", "jps")], ("scene", "costly_shortcut"), *TO_A_STAR),
        ([("scene", "costly_shortcut")], ("method", "jps"), "First set Cost weight to 0.",
         [("cost_weight", 0)]),
        ([("method", "bfs")], ("scene", "parking"), *TO_A_STAR),
        ([("other_method", "greedy")], ("preset", "navfn"), "First untick Compare with.",
         [("side_by_side", False)]),
    ],
)  # fmt: skip
def test_a_remedy_names_a_control_that_is_not_grey_and_it_works(before, order, words, remedy):
    lab = LabSession("u_wall")
    for control in before:
        use_control(lab, *control)
    said = refusal(lab, *order)
    assert said.endswith(words) and not CODE_NAME.search(said)
    for name, value in remedy:
        assert name not in idle_controls(lab)
        use_control(lab, name, value)
    assert refusal(lab, *order) == ""


@pytest.mark.parametrize("preset", ["smac2d", "navfn", "car", "lattice"])
@pytest.mark.parametrize("menu", ["method", "other_method"])
def test_no_method_is_refused_with_a_code_name(preset, menu):
    lab = LabSession("costly_shortcut", {"preset": preset, "weight": 2} if preset == "smac2d"
                     else {"preset": preset})  # fmt: skip
    said = [refusal(lab, menu, method) for method in ("bfs", "jps", "theta", "dstar_lite")]
    assert any(said) and not CODE_NAME.search(" ".join(said))


@pytest.mark.parametrize("name", [name for name in LABELS if OPTIONS[name].limits])
def test_a_bad_number_is_refused_under_its_label(name):
    assert refusal(LabSession("u_wall"), name, -1).startswith(f"{LABELS[name]} must be a number")


def test_all_that_we_ship_has_a_title_and_every_setting_a_meaning():
    shipped = {"scene": MAP_NAMES, "preset": PRESETS, "heuristic": OPTIONS["heuristic"].choices}
    for name, values in shipped.items():
        assert TITLES[name].keys() == set(values)
    assert LABELS.keys() <= TERMS.keys()
