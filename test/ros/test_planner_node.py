"""`astar_planner` through its topics, parameters and service."""

from bus import Bus, needs, text_of  # isort: skip
import inspect
import math
import re
import signal

import numpy as np
import pytest
from nav_msgs.msg import Path
from nav_msgs.srv import GetPlan
from rcl_interfaces.srv import DescribeParameters
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from astar_grid_planner import GridMap, Planner, load_map
from astar_grid_planner.grid.cell_values import as_occupancy
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.planning.compilation import COMPILED
from astar_grid_planner.ros.conversions.messages import grid_message, pose_message
from astar_grid_planner.search import textbook

U_WALL = load_map("u_wall")


class Rig:
    def __init__(self, bus, **parameters):
        self.bus = bus
        self.plans = bus.listen(Path, "plan")
        self.said = bus.listen(String, "planner_status", keep=text_of)
        self.process = bus.start("astar_planner", **{"playback_s": 0.0} | parameters)

    def route(self, matches):
        """Wait until the newest Path matches."""
        self.bus.until(lambda: self.plans and matches(read_path(self.plans[-1])))
        return read_path(self.plans[-1])

    def hears(self, text):
        self.bus.until(lambda: text in self.process.log)


@pytest.fixture(scope="module")
def shared_rig():
    with Bus() as bus:
        bus.send_map(U_WALL)  # latched, and sent before the planner starts
        yield Rig(bus, start="3.5,4.5")


@pytest.fixture
def rig(shared_rig):
    shared_rig.bus.send_map(U_WALL)
    shared_rig.bus.set("astar_planner", algorithm="preset", start="3.5 4.5", goal=[10.5, 4.5])
    shared_rig.route(lambda route: len(route) == 18)
    return shared_rig


def test_the_path_and_the_markers(rig):
    route = rig.route(len)
    assert route[[0, 1, -1]].tolist() == [[3.5, 4.5], [3.5, 3.5], [10.5, 4.5]]
    assert rig.plans[-1].header.frame_id == "map"
    frames = rig.bus.listen(MarkerArray, "search_markers")
    rig.bus.until(lambda: frames and any(each.ns == "settled" for each in frames[-1].markers))
    markers = frames[-1].markers
    assert any("expanded: 30" in each.text for each in markers)
    drawn = {each.ns for each in markers if each.action == each.ADD}
    assert drawn >= {"settled", "frontier", "current", "start", "goal", "counters", "route"}
    assert len({(each.ns, each.id) for each in markers}) == len(markers)


def test_a_new_parameter_map_or_start_plans_again(rig):
    assert rig.bus.set("astar_planner", algorithm="dijkstra").successful
    rig.hears("17 m (95 cells expanded)")
    rig.bus.send_map(load_map("sealed"))
    rig.route(lambda route: len(route) == 0)
    assert rig.plans[-1].header.frame_id == "map"
    rig.bus.until(lambda: "The start is walled in" in rig.said[-1])
    rig.bus.send_start(7.5, 4.5)
    assert len(rig.route(len)) == 4


@pytest.mark.parametrize(
    ("goal", "frame", "cause"),
    [
        ((5.5, 4.5), "map", "(5.5, 4.5) m is in a wall"),
        ((-0.05, 1.0), "map", "(-0.05, 1) m is off the map"),
        ((math.nan, 1.0), "map", "position.x must be a finite number"),
        ((1.5, 1.5), "kitchen", "the frame 'kitchen'"),
    ],
)
def test_a_bad_goal_is_named_and_the_next_one_works(rig, goal, frame, cause):
    rig.bus.send_goal(*goal, frame=frame)
    rig.route(lambda route: len(route) == 0)
    rig.hears(cause)
    rig.bus.send_goal(0.5, 4.5)
    assert len(rig.route(len)) == 4


def test_a_broken_map_is_named_and_the_last_good_one_is_kept(rig):
    short, turned, huge = (grid_message(load_map("open"), "map") for _ in range(3))
    short.info.width = 13
    turned.info.origin.orientation.z = math.nan
    huge.info.width = huge.info.height = 20_000
    for message, cause in (
        (short, "13 x 9 cells need 117"),
        (turned, "orientation.z"),
        (huge, "100 million"),
    ):
        rig.bus.send_map(message)
        rig.hears(cause)
    rig.bus.send_goal(11.5, 4.5)
    rig.route(lambda route: len(route) == 19)


def test_bad_parameters_are_refused_and_all_are_described(rig):
    for name, value in (
        ("radius_m", -1.0),
        ("radius_m", "wide"),
        ("preset", "x"),
        ("goal", "1,5 2,5"),
    ):
        result = rig.bus.set("astar_planner", **{name: value})
        assert not result.successful
        assert name in result.reason
    assert rig.bus.set("astar_planner", weight=1).successful
    request = DescribeParameters.Request(names=["weight"])
    (weight,) = rig.bus.call(
        DescribeParameters, "astar_planner/describe_parameters", request
    ).descriptors
    assert weight.floating_point_range[0].to_value == 100
    assert weight.description.startswith("Multiplies h; above 1")


def test_get_plan_answers_and_publishes_nothing(rig):
    def ask(goal, tolerance=0.0):
        ends = {"start": pose_message((0.5, 4.5), "map"), "goal": pose_message(goal, "map")}
        return read_path(
            rig.bus.call(GetPlan, "get_plan", GetPlan.Request(tolerance=tolerance, **ends)).plan
        )

    assert len(ask((4.5, 4.5))) == 5
    assert len(ask((5.2, 4.5))) == 0
    assert ask((5.2, 4.5), tolerance=1.0)[-1].tolist() == [4.5, 4.5]
    assert len(read_path(rig.plans[-1])) == 18


def test_ends_before_a_volatile_turned_map_and_a_bad_value_at_start_up():
    with Bus() as bus:
        rig = Rig(bus, weight=-3.0)
        rig.hears("Waiting for a map")
        rig.hears("weight must be a number from 0 to 100")
        bus.send_goal(9.5, 3.5)
        bus.send_start(9.5, 0.5)
        bus.send_map(
            GridMap(np.zeros((2, 4)), 1.0, (10, 0, math.pi / 2)), latched=False, listeners=1
        )
        rig.route(lambda route: len(route) == 0)
        bus.set("astar_planner", weight=1.0)
        np.testing.assert_allclose(rig.route(len), [(9.5, y + 0.5) for y in range(4)])
        assert rig.process.stop(signal.SIGTERM) == 0


@pytest.mark.skipif(not COMPILED, reason="millions of cells need the compiled kernels")
def test_a_newer_goal_replaces_a_long_search_and_frames_stay_small():
    with Bus() as bus:
        bus.send_map(GridMap(np.zeros((4000, 4000), dtype=np.int8)))
        rig = Rig(bus, algorithm="dijkstra", start="0.5,0.5")
        frames = bus.listen(MarkerArray, "search_markers")
        rig.hears("Waiting for a goal")
        bus.send_goal(3999.5, 3999.5)
        bus.send_goal(2000.5, 0.5)
        rig.hears("2,000 m (2,001,001 cells expanded)")
        rig.route(len)
        assert [len(plan.poses) for plan in rig.plans] == [2001]
        bus.until(lambda: frames and any("2,001,001" in each.text for each in frames[-1].markers))
        assert sum(len(each.points) for each in frames[-1].markers) < 10_000
        assert "16,000,000 cells" not in rig.process.log


def test_a_viewer_who_comes_late_sees_the_search_that_gave_the_path():
    grid = GridMap(np.kron(U_WALL.data, np.ones((3, 3))))
    fast = Planner(grid, "octile").plan((10.5, 13.5), (31.5, 5.5))
    assert fast.pops != fast.pops_done
    with Bus() as bus:
        bus.send_map(grid)
        rig = Rig(bus, preset="octile", start="10.5,13.5", goal="31.5,5.5")
        assert rig.route(len).tolist() == fast.path.tolist()
        rig.hears(" m under octile")
        frames = bus.listen(MarkerArray, "search_markers")
        bus.until(lambda: frames and any(each.ns == "settled" for each in frames[-1].markers))
        shown = f"expanded, faster order: {fast.pops_done}\n"
        assert any(shown in each.text for each in frames[-1].markers)
        assert len(rig.plans) == 1


@pytest.mark.parametrize("fault", ["1 / 0", "exit()"])
def test_an_algorithm_that_breaks_fails_its_query_and_not_the_node(fault):
    broken = f"""
from astar_grid_planner import Algorithm, Search, register
class Broken(Search):
    def priority(self, g, h):
        return {fault}
register(Algorithm("broken", "Broken", Broken))
"""
    with Bus() as bus:
        bus.send_map(U_WALL)
        rig = Rig(bus, first=broken, algorithm="broken", start="3.5,4.5", goal="10.5,4.5")
        rig.hears("No path: an unexpected")
        rig.route(lambda route: len(route) == 0)
        ends = {"start": pose_message((0.5, 4.5), "map"), "goal": pose_message((1.5, 4.5), "map")}
        assert not bus.call(GetPlan, "get_plan", GetPlan.Request(**ends)).plan.poses
        bus.set("astar_planner", algorithm="astar")
        assert len(rig.route(len)) == 18


@needs("map_msgs")
def test_a_patch_plans_again_and_a_broken_one_is_named(rig):
    from map_msgs.msg import OccupancyGridUpdate

    rig.bus.send("map_updates", OccupancyGridUpdate(x=5, y=4, width=1, height=1, data=[0]))
    assert len(rig.route(lambda route: len(route) != 18)) == 8
    rig.bus.send("map_updates", OccupancyGridUpdate(x=12, y=4, width=1, height=1, data=[0]))
    rig.hears("1 x 1 cells at (12, 4) do not fit")
    rig.bus.send("map_updates", OccupancyGridUpdate(width=2, height=2, data=[0]))
    rig.hears("2 x 2 cells need 4")


@needs("map_msgs")
def test_no_patch_of_a_burst_is_lost():
    from map_msgs.msg import OccupancyGridUpdate

    with Bus() as bus:
        bus.send_map(GridMap(np.zeros((1000, 1000), dtype=np.int8)))
        rig = Rig(bus, preset="octile", start="0.5,0.5", goal="2.5,0.5")
        rig.route(len)
        patches = bus.node.create_publisher(OccupancyGridUpdate, "map_updates", 1000)
        bus.until(patches.get_subscription_count)
        bus.settle("astar_planner")
        for y in range(999):
            patches.publish(OccupancyGridUpdate(x=1, y=y, width=1, height=1, data=[100]))
        rig.route(lambda route: len(route) and route[:, 1].max() == 999.5)


@needs("nav2_msgs")
def test_a_costmap_patch_plans_again():
    from nav2_msgs.msg import Costmap, CostmapUpdate

    costmap = Costmap(data=[0] * 10)
    costmap.metadata.size_x, costmap.metadata.size_y, costmap.metadata.resolution = 5, 2, 1.0
    with Bus() as bus:
        bus.send("costmap_raw", costmap, latched=True, listeners=0)
        rig = Rig(bus, costmap_topic="costmap_raw", start="0.5,0.5", goal="4.5,0.5")
        assert len(rig.route(len)) == 5
        bus.send("costmap_raw_updates", CostmapUpdate(x=2, size_x=1, size_y=1, data=[253]))
        assert len(rig.route(lambda route: len(route) != 5)) == 7


@pytest.mark.skipif(not COMPILED, reason="long searches need the compiled kernels")
@pytest.mark.parametrize(
    ("step_m", "said"), [(0, "Measured the distances to the goal"), (1, "Built landmarks")]
)
def test_long_searches_bring_a_better_heuristic_by_themselves(step_m, said):
    with Bus() as bus:
        bus.send_map(grid := GridMap(np.kron(U_WALL.data, np.ones((50, 50)))))
        rig = Rig(bus, preset="octile", start="225,225", goal="525,225")
        rig.route(len)
        request = GetPlan.Request(start=pose_message((225, 225), "map"))
        for number in range(1, 31):
            request.goal = pose_message((525 + step_m * number, 225), "map")
            assert bus.call(GetPlan, "get_plan", request).plan.poses
            if said in rig.process.log:
                break
        rig.hears(said)
        bus.send_goal(525, 225)
        found = bus.until(lambda: [line for line in rig.said if "Found" in line][1:] and rig.said)
        assert len({line for line in found if "Found" in line}) == 1
        frames = bus.listen(MarkerArray, "search_markers")
        texts = bus.until(lambda: frames and [each.text for each in frames[-1].markers])
        (pops,) = re.findall(r"faster order: ([\d,]+)", " ".join(texts))
        without = Planner(grid, "octile").plan((225, 225), (525, 225))
        assert int(pops.replace(",", "")) < 0.7 * without.pops_done


def test_the_ones_of_a_table_on_the_topic_are_walls(rig):
    rig.bus.send_goal(9.5, 4.5)
    rig.route(lambda route: len(route) == 17)
    rig.bus.send_map(grid_message(U_WALL, "map", load_map("sealed").data // 100))
    rig.route(lambda route: len(route) == 0)


def test_a_node_on_simulated_time_says_that_it_waits_for_the_clock():
    with Bus() as bus:
        Rig(bus, use_sim_time=True).hears("nothing has come on /clock")


def test_nav2s_costmap_topic_is_not_inflated_again_and_a_misspelt_parameter_stops_the_node():
    data = np.zeros((30, 30), dtype=np.int8)
    data[:11, 15] = data[19:, 15] = 100
    costs = Planner(GridMap(data, 0.1), "smac2d").costmap.costs
    with Bus() as bus:
        message = grid_message(GridMap(as_occupancy(costs), 0.1), "map")
        bus.send("global_costmap/costmap", message, latched=True, listeners=0)
        remappings = {"map": "global_costmap/costmap"}
        ends = {"start": "0.5,1.5", "goal": "2.5,1.5"}
        rig = Rig(bus, remappings=remappings, preset="robot", radius=0.3, **ends)
        rig.hears("there is no parameter radius; it is called radius_m")
        rig.route(lambda route: len(route) == 0)
        bus.set("astar_planner", radius_m=0.3)
        rig.hears("cell_values=costmap")
        assert len(rig.route(len)) > 2


def test_a_students_search_runs_again_when_it_is_saved_and_a_bad_path_is_never_sent(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def search(start, goal, neighbours, heuristic):\n    return [start, goal]\n")
    with Bus() as bus:
        bus.send_map(U_WALL)
        rig = Rig(bus, start="3.5,4.5", goal="10.5,4.5", search=file)
        rig.hears("mine.py failed. Its path goes from (3, 4) to (10, 4)")
        rig.route(lambda route: len(route) == 0)
        assert not any(plan.poses for plan in rig.plans)
        file.write_text(inspect.getsource(textbook).replace("def astar_search(", "def search("))
        rig.route(lambda route: len(route) == 18)
        rig.hears("under teaching (algorithm=mine.py)")
        assert not bus.set("astar_planner", search=str(tmp_path / "other.py")).successful
