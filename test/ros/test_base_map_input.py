"""What a base makes of the real map_server's map, and of other publishers' maps."""

from bus import Bus, needs, not_on_humble  # isort: skip
import array

import numpy as np
import pytest
import rclpy
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav2_world import saved_with_unseen
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan

from astar_grid_planner import Planner, load_map
from astar_grid_planner.ros.conversions.messages import LATCHED, grid_message, pose_message
from astar_grid_planner.ros.topics.base_map_input import BaseMapInput

MAP_SERVER = needs("nav2_map_server", "ros2run")


@pytest.fixture
def bus():
    with Bus() as bus:
        yield bus


class Base:
    """It keeps every map that it was told of."""

    def __init__(self, bus, map_file=""):
        self.told = []
        self.maps = BaseMapInput(bus.node, lambda: self.told.append(self.maps.grid), str(map_file))

    def has_only_seen_floor(self):
        grids = [grid for grid in self.told if grid is not None]
        ends = (5, 10), (35, 10)
        plans = (Planner(grid, "octile").plan(*map(grid.centre, ends)) for grid in grids)
        return bool(grids) and not any(plan.found for plan in plans)


def serve(bus, file, name="map_server", **options):
    words = "-r", f"__ns:=/{bus.namespace}", "-r", f"__node:={name}", "-p", f"yaml_filename:={file}"
    bus.run("ros2", "run", "nav2_map_server", "map_server", "--ros-args", *words, **options)
    activate(bus, name)


def activate(bus, name):
    for step in (Transition.TRANSITION_CONFIGURE, Transition.TRANSITION_ACTIVATE):
        request = ChangeState.Request(transition=Transition(id=step))
        assert bus.call(ChangeState, f"{name}/change_state", request).success


def load(bus, file):
    from nav2_msgs.srv import LoadMap

    assert bus.call(LoadMap, "map_server/load_map", LoadMap.Request(map_url=str(file))).result == 0


@MAP_SERVER
@pytest.mark.parametrize("name", ["map_server", "floor_plan"])
def test_no_path_leads_through_space_that_was_never_seen(bus, tmp_path, name):
    sent = bus.listen(OccupancyGrid, "map")
    serve(bus, saved_with_unseen(tmp_path), name)
    assert -1 not in bus.until(lambda: sent)[0].data
    base = Base(bus)
    bus.until(lambda: base.maps.grid)
    assert base.has_only_seen_floor()
    assert (base.maps.problem, base.maps.is_from_slam) == ("", False)


@MAP_SERVER
def test_a_bases_planner_keeps_to_the_floor_that_was_seen(bus, tmp_path):
    file = saved_with_unseen(tmp_path)
    serve(bus, file)
    bus.start("astar_planner", drives_base=True, preset="robot", radius_m=0.1)

    def has_path(cell):
        start, goal = (pose_message(load_map(file).centre(each), "map") for each in ((8, 10), cell))
        return bool(
            bus.call(GetPlan, "get_plan", GetPlan.Request(start=start, goal=goal)).plan.poses
        )

    bus.until(lambda: has_path((20, 10)))
    assert not has_path((35, 10))


@MAP_SERVER
def test_a_file_that_only_map_server_can_read_must_be_given(bus, tmp_path):
    file, lost = saved_with_unseen(tmp_path), Base(bus)
    serve(bus, file.name, cwd=tmp_path)
    assert "map:=" in bus.until(lambda: lost.maps.problem)
    assert lost.told == [None]
    base = Base(bus, file)
    bus.until(lambda: base.maps.grid)
    assert base.has_only_seen_floor()


@MAP_SERVER
def test_each_loaded_map_needs_its_own_file(bus, tmp_path):
    file, base = saved_with_unseen(tmp_path), Base(bus)
    serve(bus, file)
    bus.until(lambda: base.maps.grid)
    load(bus, saved_with_unseen(tmp_path, "other", wall_column=1))
    assert "is another map" in bus.until(lambda: base.maps.problem)
    assert base.maps.grid is None
    load(bus, file)
    unseen = bus.until(lambda: base.maps.grid).unseen.sum()
    # More grey changes nothing that map_server sends.
    image = file.with_suffix(".pgm")
    image.write_bytes(image.read_bytes().replace(b"\xfe\xcd", b"\xcd\xcd"))
    load(bus, file)
    bus.until(lambda: base.maps.grid and base.maps.grid.unseen.sum() == unseen + 20)
    assert base.has_only_seen_floor() and not base.maps.problem


@MAP_SERVER
@needs("map_msgs")
def test_a_patch_keeps_the_unseen_space(bus, tmp_path):
    from map_msgs.msg import OccupancyGridUpdate

    base = Base(bus)
    serve(bus, saved_with_unseen(tmp_path))
    bus.until(lambda: base.maps.grid)
    patch = OccupancyGridUpdate(x=9, y=2, width=1, height=1, data=array.array("b", [100]))
    bus.send("map_updates", patch)
    bus.until(lambda: base.told[-1].data[2, 9] == 100)
    assert base.has_only_seen_floor()


@pytest.mark.parametrize(("name", "is_slam"), [("my_mapper", False), ("slam_toolbox", True)])
def test_another_publishers_map_is_used_as_it_is(bus, name, is_slam):
    base, grid = Base(bus), load_map("u_wall")
    node = rclpy.create_node(name, namespace=bus.namespace, context=bus.context)
    node.create_publisher(OccupancyGrid, "map", LATCHED).publish(grid_message(grid, "map"))
    assert np.array_equal(bus.until(lambda: base.maps.grid).data, grid.data)
    assert (base.maps.is_from_slam, base.maps.problem) == (is_slam, "")
    times_told = len(base.told)
    node.destroy_node()
    bus.until(lambda: not base.maps.is_from_slam)
    assert (len(base.told), base.maps.grid) == (times_told + is_slam, base.told[-1])


@needs("slam_toolbox", "ros2run")
@not_on_humble("its slam_toolbox has no lifecycle")
def test_the_real_slam_toolbox_is_known_by_its_name(bus):
    base = Base(bus)
    bus.ros2_run("slam_toolbox", "async_slam_toolbox_node", map_name="map").is_ours = False
    activate(bus, "slam_toolbox")
    bus.until(lambda: base.told)
    assert base.maps.is_from_slam
