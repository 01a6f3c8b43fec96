"""Capture the real Nav2's queries, and replay them. NAV2_GOALS=50 makes it a long run."""

from bus import Bus, needs  # isort: skip
import json
import os
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest
from action_msgs.msg import GoalStatusArray
from nav2_world import NORTH_DOOR, SOUTH_DOOR, hall
from nav_msgs.msg import OccupancyGrid
from real_nav2 import PLANNING_NAV2, RealNav2, across
from std_msgs.msg import String
from std_srvs.srv import Trigger
from test_nav2 import at, outcome, send

from astar_grid_planner import Planner, load_map
from astar_grid_planner.cli.main import main
from astar_grid_planner.explain.flips import find_flips
from astar_grid_planner.grid.enclosure import between
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.maps.nav2.capture import Capture
from astar_grid_planner.nav2.replay import replay, side_change_of
from astar_grid_planner.planning.suggested_ends import random_ends

pytestmark = PLANNING_NAV2


@pytest.fixture
def bus():
    with Bus("") as bus:
        yield bus


def watch(nav2, folder):
    bus = nav2.bus
    watcher = bus.start("nav2_watcher", out=folder)
    bus.until(lambda: "Watching Nav2" in watcher.log)
    nav2.let_update()
    bus.settle("nav2_watcher")
    return watcher


def let_publish(nav2):
    """Wait until Nav2 has published a whole costmap with all that it was sent."""
    nav2.let_update()
    nav2.bus.more(nav2.bus.listen(OccupancyGrid, "global_costmap/costmap", latched=False), 1)


def ask(bus, start, goal):
    return outcome(bus, send(bus, start=at(*start), goal=at(*goal))).result


def save(bus):
    answer = bus.call(Trigger, "nav2_watcher/save")
    assert answer.success, answer.message
    return answer.message.split()[1].removesuffix(".")


@pytest.mark.parametrize("whole", [True, False], ids=["whole costmaps", "patches"])
def test_each_query_among_live_obstacles_replays_or_is_flagged(bus, tmp_path, whole):
    from nav2_msgs.srv import ClearEntireCostmap

    nav2 = RealNav2(
        bus, tmp_path, planner={"cost_travel_multiplier": 2.0}, always_send_full_costmap=whole
    )
    asked = bus.listen(GoalStatusArray, "compute_path_to_pose/_action/status")
    watch(nav2, tmp_path / "captures")
    assert not asked
    count, picker = int(os.environ.get("NAV2_GOALS", 4)), np.random.default_rng(1)
    verdicts = []
    for number, (start, goal) in enumerate(random_ends(Planner(hall(), "robot"), count, seed=2)):
        if number % 6 == 5:
            bus.call(ClearEntireCostmap, "global_costmap/clear_entirely_global_costmap")
        people = picker.uniform((0.5, 0.5), (9.5, 6.5), (3, 1, 2))
        nav2.mark((people + picker.normal(0, 0.06, (3, 12, 2))).reshape(-1, 2))
        bus.pause(picker.uniform(0, 1.5))  # so that queries come at any time between updates
        found = bool(ask(bus, start, goal).path.poses)
        bus.settle("nav2_watcher")
        capture = load_map(save(bus)).attached(Capture)
        assert capture.nav2_version and capture.footprint.reach_m == pytest.approx(0.234, abs=2e-3)
        assert (capture.query.answer.outcome == "found") == found
        verdicts.append((replay(capture).cause, found))
    print(Counter(verdicts))
    causes = [cause for cause, _ in verdicts]
    assert "unknown" not in causes and causes.count(None) >= count / 2


def test_a_change_of_sides_and_a_failure_are_saved_unasked_and_open_everywhere(bus, tmp_path):
    nav2, folder = RealNav2(bus, tmp_path), tmp_path / "captures"
    watcher, ends = watch(nav2, folder), ((2, 1.5), (8, 1.5))
    for closed in ([], across(SOUTH_DOOR), across(NORTH_DOOR), []):
        nav2.mark(closed)
        let_publish(nav2)
        ask(bus, *ends)
    bus.settle("nav2_watcher")
    asked_for = save(bus)  # it comes after all that the watcher saves by itself
    assert watcher.log.count("Saved") == 2 + 1  # the second failure repeats the first
    unasked = [path for path in sorted(folder.iterdir()) if str(path) != asked_for]
    moved, failed = (load_map(path).attached(Capture) for path in unasked)
    change = side_change_of(moved)
    assert (change.cause, change.extra_now_m) == ("appeared", None)
    assert change.place == pytest.approx(SOUTH_DOOR, abs=0.2)
    assert replay(failed).reproduces and failed.query.goal == ends[1]
    reports = bus.listen(String, "again/comparison")
    launch = bus.launch("compare", map=folder / "query_0001.zip", namespace="again")
    cost = f"{replay(moved).nav2_cost_m:.3f}".rstrip("0")
    assert f"{cost} m, equals the cost of its raw path" in bus.until(lambda: reports)[0].data
    assert "reproduces Nav2's cost" in launch.log


def test_navfns_legs_and_failures_on_unpublished_costmaps_are_saved_once(bus, tmp_path):
    navfn = {"plugin": "nav2_navfn_planner::NavfnPlanner"}
    nav2, folder = RealNav2(bus, tmp_path, planner=navfn, publish_frequency=0.1), tmp_path / "out"
    published = bus.listen(OccupancyGrid, "global_costmap/costmap", latched=False)
    watcher = watch(nav2, folder)
    published.clear()
    bus.until(lambda: published)
    nav2.mark(across(SOUTH_DOOR))
    nav2.let_update()
    outcome(bus, send(bus, start=at(2, 1.5), goals=[at(8, 1.5), at(8, 5.5), at(6, 4)]))
    nav2.let_update()
    nav2.mark(across(NORTH_DOOR))
    nav2.let_update()
    for _ in range(3):
        assert not ask(bus, (2, 1.5), (8, 1.5)).path.poses
    bus.until(lambda: "Saved" in watcher.log)
    said = bus.call(Trigger, "nav2_watcher/save_all").message
    assert "Paths: 3. Failures: 0. The replay reproduces 3 of 3." in said
    captures = [load_map(path).attached(Capture) for path in sorted(folder.iterdir())]
    assert [each.query.answer.found for each in captures] == [False, True, True, True]
    assert all(replay(each).reproduces for each in captures)


@needs("nav2_theta_star_planner")
def test_each_leg_of_theta_star_is_set_beside_our_path(bus, tmp_path):
    nav2 = RealNav2(bus, tmp_path, planner={"plugin": "nav2_theta_star_planner::ThetaStarPlanner"})
    watch(nav2, tmp_path / "out")
    outcome(bus, send(bus, start=at(2, 1.5), goals=[at(8, 1.5, 1.0), at(8.5, 5.5, 2.0)]))
    bus.settle("nav2_watcher")
    assert "Causes: other_planner (2)." in bus.call(Trigger, "nav2_watcher/save_all").message
    first, second = (load_map(path).attached(Capture) for path in sorted(tmp_path.glob("out/*")))
    assert first.query.goal[:2] == second.query.start[:2] == pytest.approx((8, 1.5), abs=0.05)
    assert replay(first).sentences[-1] == "Both pass every obstacle on the same side."


@needs("ros2bag")
@pytest.mark.skipif(find_spec("rosbags") is None, reason="needs the extra `bag`")
def test_bags_of_the_real_recorder_replay(bus, tmp_path, capsys):
    nav2 = RealNav2(bus, tmp_path, planner={"cost_travel_multiplier": 2.0})
    bags = {"mcap": "costmap_raw", "sqlite3": "costmap_raw", "rounded": "costmap"}
    if needs("rosbag2_storage_mcap").args[0]:
        del bags["mcap"]
    recorders = [
        bus.run(
            *(
                "ros2",
                "bag",
                "record",
                "-s",
                name.replace("rounded", "sqlite3"),
                "-o",
                tmp_path / name,
            ),
            *(f"/global_costmap/{topic}", "/plan", "/unsmoothed_plan", "/rosout"),
        )
        for name, topic in bags.items()
    ]
    bus.until(lambda: all(each.log.count("Subscribed to") == 4 for each in recorders))
    nav2.mark([(3.5, 1.4)])
    let_publish(nav2)
    for goal in ((8, 1.5), (2.5, 3.5), (8, 5.5)):
        ask(bus, (2, 1.5), goal)
    let_publish(nav2)
    for recorder in recorders:
        recorder.stop()
    for name in bags:
        assert main(["bag", str(tmp_path / name), "--json"]) == 0
        outcomes = [row["outcome"] for row in json.loads(capsys.readouterr().out)]
        assert outcomes == ["found", "no valid path found", "found"]
        words = ["--plan", "3", "--save", f"{tmp_path}/{name}.zip", "--params", str(nav2.file)]
        assert main(["bag", str(tmp_path / name), *words]) == 0
        said = "Only `costmap` was recorded" if name == "rounded" else "reproduces Nav2's cost"
        assert said in capsys.readouterr().out


def test_the_real_smac_changes_sides_at_each_flip(bus, tmp_path):
    nav2, ends = RealNav2(bus, tmp_path, planner={"tolerance": 0.0}), ((2.0, 2.6), (8.6, 2.6))
    nav2.mark([(5.0, y) for y in np.arange(0.8, 1.35, 0.03)])  # the near door is now narrow
    watch(nav2, tmp_path)
    ask(bus, *ends)
    grid = load_map(save(bus))
    planner = Planner(grid)
    flips = find_flips(planner, planner.plan(grid.start, grid.goal))
    assert flips
    for flip in flips:
        x, y = grid.cell_at(flip.obstacle)
        for share, ours in ((0.998, flip.below), (1.002, flip.above)):
            bus.set("planner_server", **{"GridBased.cost_travel_multiplier": share * flip.weight})
            smacs = read_path(ask(bus, *ends).path)
            sides = [between(grid, smacs, line.path)[y, x] for line in (flip.below, flip.above)]
            assert sides == [ours is not flip.below, ours is not flip.above]
        print(flip.report())
