"""What is kept by its time stamp, after a simulator and its clock start again."""

import numpy as np
from nav2_world import costmap_of, query_in
from test_bags import costmap, paths

from astar_grid_planner import GridMap
from astar_grid_planner.maps.live.live_map import LiveMap, Patch
from astar_grid_planner.maps.live.stamps import TransformStamps
from astar_grid_planner.nav2.capturing.recorder import Recorder
from astar_grid_planner.nav2.parameter_log import ParameterLog

SECOND = 10**9
EMPTY, WALL = GridMap(np.zeros((1, 2))), np.int8([[100]])


def test_a_restart_of_tf_is_noticed_once_and_a_late_transform_is_none():
    stamps = TransformStamps()
    heard = [("odom", 100), ("base", 99), ("base", 98.8), ("base", 1), ("odom", 2), ("base", 1.1)]
    restarts = [stamps.has_restarted(frame, "map", int(at_s * SECOND)) for frame, at_s in heard]
    assert restarts == [False, False, False, True, False, False]


def test_only_a_frame_that_a_lookup_depends_on_restarts_tf():
    stamps = TransformStamps()
    stamps.note_static("laser", "base")
    stamps.note_lookup("map", "laser")
    for frame, restarts in (("marker", False), ("base", True)):
        stamps.has_restarted(frame, "map", 100 * SECOND)
        assert stamps.has_restarted(frame, "map", SECOND) == restarts


def test_a_patch_of_the_last_run_is_not_laid_on_the_new_map():
    live = LiveMap()
    live.on_map(EMPTY, "map", SECOND, heard_s=0.0)
    live.on_patch(Patch((0, 0), WALL, "map", 4 * SECOND), heard_s=3.0)
    live.on_map(EMPTY, "map", 2 * SECOND, heard_s=20.0)
    assert not live.grid.data.any()


def test_a_patch_of_the_new_run_is_not_taken_for_older_than_the_map():
    live = LiveMap()
    live.on_map(EMPTY, "map", 4 * SECOND, heard_s=0.0)
    assert live.on_patch(Patch((0, 0), WALL, "map", SECOND), heard_s=20.0)


def test_the_recorder_relates_no_query_to_one_of_the_last_run():
    heard = []
    recorder = Recorder(ParameterLog(), 10, lambda *pair: heard.append(pair))
    grid, ((_, path), (_, raw)) = costmap_of(), paths(query_in(), 60)
    recorder.on_costmap(costmap(grid, 59)[1])
    recorder.on_path(path)
    recorder.on_costmap(costmap(grid, 1)[1])
    recorder.on_raw_path(raw)
    (old, _), (_, previous) = heard
    assert (old.period.after, len(old.raw), previous) == (None, 0, None)
