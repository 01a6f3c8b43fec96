"""Where a user's space is drawn: in the layers, in plots and in the lab."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from astar_grid_planner import InputError, Planner, Search, load_map
from astar_grid_planner.lab.controls import use_control
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.search.dstar_lite import DStarLite
from astar_grid_planner.spaces.own import load_space
from astar_grid_planner.viz.scene import layers_of
from astar_grid_planner.viz.slides import slide
from astar_grid_planner.web.view import moment_view

FILE = Path(__file__).with_name("turning_space.py")
EAST = (3.5, 4.5, 0), (10.5, 4.5, 0)
EXPANDED = {(3, 4, 0), (4, 4, 0)}
FRONTIER = {(x, 4, degrees) for x in (3, 4) for degrees in (90, -90)}
"""After two steps: a cell, and a heading in degrees."""


def states(arrowheads):
    """The cell that each lies in, and the way that its first corner points."""
    found = set()
    for corners in np.reshape(arrowheads, (-1, 3, 2)):
        dx, dy = corners[0] - (middle := corners.mean(axis=0))
        found.add((*np.floor(middle).astype(int).tolist(), round(math.degrees(math.atan2(dy, dx)))))
    return found


def searches():
    planner = Planner(load_map("u_wall"), load_space(FILE))
    steppers = planner.stepper(*EAST), Search.over(planner.space, (3, 4, 1, 0), (10, 4, 1, 0))
    for stepper in steppers:
        list(stepper)
    return planner.plan(*EAST, record=True), *steppers


def test_each_state_is_an_arrowhead_at_its_pose():
    for search in searches():
        layers = {style.label: data for style, data, _ in layers_of(search, 2)}
        assert (states(layers["expanded"]), states(layers["frontier"])) == (EXPANDED, FRONTIER)
        assert states(layers["just expanded"]) == {(4, 4, 0)}
        (path,) = next(data for style, data, _ in layers_of(search) if style.label == "path")
        assert path[[0, -1]].tolist() == [[3.5, 4.5], [10.5, 4.5]]


def test_plot_draws_them_there():
    for search in searches():
        drawn = [
            states([path.vertices[:3] for path in collection.get_paths()])
            for collection in slide(search, step=2).axes[0].collections
        ]
        assert EXPANDED in drawn and FRONTIER in drawn
        with pytest.raises(InputError, match="for cells"):
            slide(search, numbers=True)


def test_a_trace_gives_each_states_pose():
    trace = searches()[0].recording
    assert trace.pose(trace.current(2)) == (4.5, 4.5, 0)


def test_a_search_over_cells_that_no_planner_made_is_drawn_in_its_cells():
    search = DStarLite(Planner(load_map("u_wall")).space, (3, 4), (10, 4))
    search.step()
    ax = slide(search, numbers=True).axes[0]
    assert (10, 4) in {tuple(map(math.floor, text.get_position())) for text in ax.texts}


def test_the_commands_draw_it(command, tmp_path):
    for line, flag, name in (
        ("plan u_wall --step 9", "--plot", "plan.png"),
        ("explain u_wall --via 3.5 1.5", "--plot", "why.png"),
        ("run u_wall", "--plot", "run.png"),
        ("run open", "--animate", "run.gif"),
    ):
        assert command(f"{line} --space", FILE, flag, tmp_path / name)[0] == 0
        assert Image.open(tmp_path / name).width > 500


def test_the_lab_shows_its_queue_its_picked_cell_and_why():
    lab = LabSession("u_wall", {"preset": load_space(FILE)})
    for control in (("step", 2), ("click", (4.5, 4.5))):
        use_control(lab, *control)
    (pane,) = moment_view(lab)["panes"]
    assert pane["queue"][0] == {"x, y, degrees": "(3.50, 4.50, 90)", "g": "2", "h": "0", "f": "2"}
    assert pane["reason"].endswith("f and h are tied, and it was discovered first.")
    assert (pane["picked"]["x, y, degrees"], pane["picked"]["g"]) == ("(4.50, 4.50, 0)", "1")
    use_control(lab, "explain_picked")
    assert "costs 31 m" in " ".join(moment_view(lab)["why"].values())
