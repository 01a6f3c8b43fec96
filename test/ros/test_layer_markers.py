"""Where RViz's markers put the layers, in the planner's display and in the lab."""

from bus import Bus  # isort: skip
from pathlib import Path

import numpy as np
import pytest
from nav2_world import captured
from visualization_msgs.msg import MarkerArray

from astar_grid_planner import load_map
from astar_grid_planner.maps.nav2.capture import capture_bytes

TURNING = Path(__file__).parents[1] / "turning_space.py"


def points_of(frames, name):
    """Of the newest frame's last marker in this namespace."""
    drawn = [m for frame in frames[-1:] for m in frame.markers if m.ns == name and m.points]
    return [(point.x, point.y) for marker in drawn[-1:] for point in marker.points]


def middles(corners):
    return {tuple(each) for each in np.reshape(corners, (-1, 3, 2)).mean(axis=1).round(1).tolist()}


def test_the_planner_draws_a_users_space_at_its_poses():
    with Bus() as bus:
        frames = bus.listen(MarkerArray, "search_markers")
        bus.send_map(load_map("u_wall"))
        ends = {"start": [3.5, 4.5, 0.0], "goal": [4.5, 4.5, 0.0]}
        bus.start("astar_planner", space=TURNING, playback_s=0.0, **ends)
        expanded = bus.until(lambda: points_of(frames, "settled"))
        assert middles(expanded) == {(3.8, 4.5), (4.8, 4.5)}
        assert middles(points_of(frames, "frontier")) == {(3.5, 4.8), (3.5, 4.2)}


def test_the_lab_draws_a_users_space_at_its_poses():
    with Bus() as bus:
        frames = bus.listen(MarkerArray, "astar_lab/markers")
        bus.start("astar_lab", space=TURNING, step=2)
        expanded = bus.until(lambda: points_of(frames, "settled"))
        assert middles(expanded) == {(3.8, 4.5), (4.8, 4.5)}
        assert middles(points_of(frames, "frontier")) == {
            (x, y) for x in (3.5, 4.5) for y in (4.2, 4.8)
        }


def test_the_lab_draws_nav2s_path_beside_ours(tmp_path):
    (file := tmp_path / "query.zip").write_bytes(capture_bytes(capture := captured()))
    with Bus() as bus:
        frames = bus.listen(MarkerArray, "astar_lab/markers")
        bus.start("astar_lab", map=file, step=10**6)
        theirs = bus.until(lambda: points_of(frames, "nav2_path"))
        assert theirs[0] == pytest.approx(capture.query.answer.points[0], abs=1e-3)
        assert points_of(frames, "route")
