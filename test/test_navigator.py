"""The Navigator on a base that has the faults of a real one."""

import math
from dataclasses import replace

import numpy as np
import pytest
from oracles import wall_distances

from astar_grid_planner import GridMap, InputError, Navigator, Scan
from astar_grid_planner.motion.control.driver_settings import Tolerances
from astar_grid_planner.motion.control.progress import ProgressChecker
from astar_grid_planner.motion.diff_drive import STOP, Limits
from astar_grid_planner.motion.simulation.base import NO_FAULTS, USUAL_FAULTS, SimulatedBase
from astar_grid_planner.motion.simulation.lasers import LASERS
from astar_grid_planner.motion.simulation.world import Disc, World

START, GOAL = (1.0, 1.0, 0.0), (5.0, 1.0, 0.0)
BOX = np.s_[14:26, 56:64]
"""Across the straight way from START to GOAL."""


def room(*blocks, size=(80, 120), value=100):
    data = np.pad(np.zeros((size[0] - 2, size[1] - 2), dtype=np.int8), 1, constant_values=value)
    for block in blocks:
        data[block] = value
    return GridMap(data, 0.05)


def two_rooms(*doors, value=100):
    grid = room(np.s_[:, 59:61], value=value)
    for rows in doors:
        grid.data[rows, 59:61] = 0
    return grid


class Drive:
    """`truth` is what is really there, where that differs from the map."""

    def __init__(
        self,
        grid,
        truth=None,
        laser="lds01",
        faults=USUAL_FAULTS,
        start=START,
        goal=GOAL,
        seed=0,
        **settings,
    ):
        self.navigator, self.tick, self.trail, self.states = Navigator(grid, **settings), 0, [], []
        self.base = SimulatedBase(start, 0.22, None, faults, LASERS[laser], seed)
        self.build(truth or grid)
        self.navigator.set_goal(goal)

    def build(self, truth):
        self.truth, self.base.world = truth, World(truth, truth.data != 0)

    def sense(self):
        base = self.base
        return base.believed_pose(), None if self.tick % 2 else base.scan(), base.odometry

    def run(self, seconds=150, until=lambda: False):
        for _ in range(round(10 * seconds)):
            self.command = self.navigator.step(self.tick / 10, *self.sense())
            self.base.move(self.command, 0.1)
            self.tick += 1
            self.trail.append(self.base.pose[:2])
            self.states.append(str(self.navigator.state))
            assert self.base.least_gap_m > 0
            if until() or not self.navigator.has_goal:
                break
        return self.states[-1]

    def assert_arrives(self, goal=GOAL, within_m=0.1):
        assert self.run() == "arrived", self.navigator.message
        assert math.dist(self.base.pose[:2], goal[:2]) < within_m


@pytest.mark.parametrize("laser", LASERS)
@pytest.mark.parametrize("walls", [100, -1], ids=["occupied", "drawn_as_unknown"])
def test_a_tight_door_and_a_tight_goal(laser, walls):
    grid, goal = two_rooms(slice(30, 42), value=walls), (5.68, 3.0, 2.0)
    drive = Drive(grid, laser=laser, goal=goal)
    drive.assert_arrives(goal)
    assert abs(drive.base.pose[2] - goal[2]) < 0.1
    assert wall_distances(grid, grid.data != 0, drive.trail).min() > 0.22
    assert drive.navigator.plans <= 2


@pytest.mark.parametrize("odometry", ["pose", "velocity", "none"])
def test_scans_correct_a_wrong_pose_and_mark_no_mapped_wall(odometry):
    drive, errors_m = Drive(room(BOX), faults=replace(USUAL_FAULTS, pose_error_m=0.05)), []

    def sense():
        pose, scan, by_wheels = Drive.sense(drive)
        if drive.navigator.pose is not None and drive.command == STOP:
            errors_m.append(math.dist(drive.navigator.pose[:2], drive.base.pose[:2]))
        assert len(drive.navigator.marks) == 0
        return (
            pose,
            scan,
            {"pose": by_wheels, "velocity": drive.base.wheels, "none": None}[odometry],
        )

    drive.sense = sense
    drive.assert_arrives(within_m=0.05)
    assert (errors_m[-1] < 0.03, drive.navigator.plans) == (True, 1)


@pytest.mark.parametrize("laser", LASERS)
def test_an_unmapped_box_is_driven_round(laser):
    drive = Drive(room(), room(BOX), laser)
    drive.assert_arrives()
    assert max(y for _, y in drive.trail) > 1.5 or min(y for _, y in drive.trail) < 0.5


def test_something_too_near_a_wall_to_be_marked_is_still_driven_round():
    doors = slice(14, 26), slice(55, 70)
    truth = two_rooms(*doors)
    truth.data[14:16, 59:61] = truth.data[24:26, 59:61] = 100
    Drive(two_rooms(*doors), truth).assert_arrives()


@pytest.mark.parametrize(
    ("speed_m_s", "accel_m_s2"), [(0.22, 0.5), (1.0, 0.5), (2.0, 0.5), (2.0, 5.0), (2.0, 0.05)]
)
@pytest.mark.parametrize("laser", ["lds01", "rplidar"])
def test_a_person_who_steps_in_is_not_touched(speed_m_s, accel_m_s2, laser):
    limits = Limits(max_speed_m_s=speed_m_s, max_accel_m_s2=accel_m_s2)
    faults, goal = replace(USUAL_FAULTS, delay_s=0.3, accelerations=limits), (19.0, 4.0)
    settings = {"max_speed_m_s": speed_m_s, "max_accel_m_s2": accel_m_s2}
    drive = Drive(room(size=(160, 400)), None, laser, faults, (1.0, 4.0, 0.0), goal, **settings)
    discs = drive.base.world.discs = [Disc(12.0, 5.0, 0.2)]
    drive.run(until=lambda: drive.base.pose[0] > 11.0)
    for _ in range(40):  # at 1 m/s, but nobody walks into a robot
        nearer = Disc(12.0, max(discs[0].y_m - 0.1, 4.0), 0.2)
        discs[0] = nearer if math.dist(nearer[:2], drive.base.pose[:2]) > 0.52 else discs[0]
        drive.run(0.1)
    drive.assert_arrives(goal)


@pytest.mark.parametrize("laser", LASERS)
def test_the_marks_of_a_passer_by_do_not_last(laser):
    hall, goal = room(size=(300, 300)), (9.0, 7.5)
    drive = Drive(hall, None, laser, start=(7.0, 7.5, 0.0), goal=goal)
    drive.base.world.discs = [Disc(*goal, 0.2)]
    assert (drive.run(3), len(drive.navigator.marks) > 5) == ("no_path", True)
    drive.base.world.discs = []
    drive.assert_arrives(goal)
    assert len(drive.navigator.marks) == 0


def test_a_detour_is_given_up_when_the_door_is_seen_open_again():
    drive = Drive(two_rooms(slice(12, 28), slice(62, 78)))
    drive.base.world.discs = [Disc(3.0, 1.0, 0.25)]
    drive.run(3)
    assert drive.navigator.route[:, 1].max() > 3
    drive.base.world.discs = []
    drive.assert_arrives()
    assert max(y for _, y in drive.trail) < 2


def test_it_goes_back_to_look_at_a_door_but_not_for_ever():
    doors = slice(12, 28), slice(62, 78)
    grid = two_rooms(*doors)
    grid.data[34:56, 18:59] = 100  # neither door can be seen from the other
    shut = grid.with_data(np.where(two_rooms().data, 100, grid.data))
    drive = Drive(grid, shut)
    assert (drive.run(600), drive.navigator.has_goal) == ("no_path", False)
    drive = Drive(grid, shut)
    drive.run(until=lambda: drive.base.pose[1] > 2.6)
    shut.data[doors[0], 59:61] = 0
    drive.build(shut)
    drive.assert_arrives()


@pytest.mark.parametrize("failure", [0.0, math.nan, math.inf, "frozen", "silent", "same object"])
@pytest.mark.parametrize("walls", [100, -1], ids=["occupied", "drawn_as_unknown"])
def test_a_laser_that_has_failed_stops_the_robot_until_it_works_again(failure, walls):
    drive = Drive(room(value=walls))
    drive.run(3)
    last, before = drive.base.scan(), drive.base.pose

    def sense():
        ranges = last.ranges if isinstance(failure, str) else np.full(360, failure)
        scan = Scan(ranges, last.angle_min, last.angle_increment, 0.12, 3.5)
        pose, _, odometry = Drive.sense(drive)
        return pose, {"silent": None, "same object": last}.get(failure, scan), odometry

    drive.sense = sense
    assert (drive.run(5), drive.command) == ("scan_stale", STOP)
    assert math.dist(before[:2], drive.base.pose[:2]) < (0.4 if isinstance(failure, str) else 0.12)
    del drive.sense
    drive.assert_arrives()


@pytest.mark.parametrize("walls", [100, 0], ids=["room", "one_box"])
@pytest.mark.parametrize("every_range", [0.0, math.inf, -math.inf])
def test_a_laser_that_never_worked_never_lets_the_robot_set_off(every_range, walls):
    grid = room(value=walls)
    grid.data[BOX] = 100
    navigator = Navigator(grid)
    navigator.set_goal(GOAL)
    for tick in range(20):
        scan = Scan(np.full(360, every_range), 0, math.tau / 360, 0.12, 3.5)
        assert navigator.step(tick / 10, START, scan).speed_m_s == 0


@pytest.mark.parametrize("from_tick", [0, 20])
@pytest.mark.parametrize("blind_beams", [slice(130, 230), slice(90, 270)])
def test_a_laser_that_is_blind_ahead_stops_the_robot(blind_beams, from_tick):
    drive = Drive(room(), room(BOX))

    def sense():
        pose, scan, odometry = Drive.sense(drive)
        if scan and drive.tick >= from_tick:
            scan.ranges[blind_beams] = 0
        return pose, scan, odometry

    drive.sense = sense
    assert (drive.run(10), drive.base.pose[0] < 1.5) == ("scan_stale", True)


def test_a_painted_wall_with_nothing_behind_it_is_no_failure():
    truth, goal = room(size=(80, 240)), (5.4, 2.0)
    Drive(room(np.s_[:, 120], size=(80, 240)), truth, goal=goal).assert_arrives(goal, within_m=0.2)


def test_a_depth_camera_may_end_facing_a_wall_that_is_too_near_for_it():
    drive = Drive(room(), goal=(5.65, 1.0, 0.0))

    def sense():
        pose, scan, odometry = Drive.sense(drive)
        ahead = scan and np.where(scan.ranges[145:215] < 0.45, math.nan, scan.ranges[145:215])
        return pose, scan and Scan(ahead, -0.61, scan.angle_increment, 0.45, 3.5), odometry

    drive.sense = sense
    drive.assert_arrives((5.65, 1.0))


def test_it_stands_still_for_someone_who_comes_near():
    drive = Drive(room(), laser="lds02", start=(1.0, 2.0, 0.0), goal=(5.0, 2.0))
    drive.run(3)
    for step in range(12):
        drive.base.world.discs = [Disc(2.3, 3.5 - step / 10, 0.2)]
        drive.run(0.1)
    assert (drive.states[-1], drive.base.wheels.speed_m_s) == ("obstacle", 0)


def test_a_large_tolerance_does_not_end_the_drive_outside_a_door_that_someone_stands_in():
    goal = (3.5, 2.0)
    drive = Drive(two_rooms(slice(12, 28)), goal=goal, goal_tolerance_m=1.0)
    drive.base.world.discs = [Disc(3.0, 1.0, 0.25)]
    assert (drive.run(20), "laser has seen" in drive.navigator.message) == ("no_path", True)
    drive.base.world.discs = []
    drive.assert_arrives(goal)


def test_a_robot_that_only_shuffles_in_one_place_gives_up():
    progress = ProgressChecker(Limits(), Tolerances())
    stalled = [progress.has_stalled((s % 2 / 5, 0, s), s) for s in range(100)]
    assert 60 < stalled.index(True) < 80


def test_a_robot_that_comes_back_again_and_again_to_be_blocked_gives_up():
    progress, stalled = ProgressChecker(Limits(), Tolerances()), []
    for lap in range(8):
        progress.on_blocked((0, 0, 0))
        stalled.append(progress.has_stalled((0, 0, 0), 2 * lap))
        progress.has_stalled((1, 0, 0), 2 * lap + 1)
    assert stalled.index(True) == 5


@pytest.mark.parametrize("laser", ["lds01", "lds02"])
def test_an_open_hall_is_no_failure(laser):
    drive = Drive(room(size=(400, 400)), None, laser, start=(9.0, 10.0, 0.0), goal=(11.0, 10.0))
    drive.assert_arrives((11.0, 10.0), within_m=0.2)
    assert set(drive.states) == {"driving", "arrived"}


@pytest.mark.parametrize("with_laser", [True, False])
def test_a_pose_that_jumps_into_a_wall_gets_a_new_route(with_laser):
    grid, start, goal = room(), (1.0, 0.31, 0.0), (2.5, 0.31, 0.0)
    settings = {"cost_weight": 0.0, "needs_scan": with_laser}
    drive = Drive(grid, faults=NO_FAULTS, start=start, goal=goal, **settings)

    def sense():
        (x, y, yaw), scan, _ = Drive.sense(drive)
        return (x, y - 0.041 * (drive.tick > 20), yaw), scan if with_laser else None, None

    drive.sense = sense
    drive.assert_arrives(goal)
    assert drive.states.count("obstacle") < 20


def young_map():
    """What slam_toolbox knows after one scan: the floor within a metre."""
    y, x = np.mgrid[:80, :120]
    return GridMap(np.where(np.hypot(x - 30, y - 40) < 20, 0, -1), 0.05)


def test_on_a_young_slam_map_the_floor_in_sight_is_open_and_no_other():
    start, truth = (1.5, 2.0, 0.0), room(np.s_[:25, 59:61], np.s_[23:25, 59:])
    Drive(young_map(), truth, start=start, goal=(4.3, 2.5), slam=True).assert_arrives((4.3, 2.5))
    hidden = Drive(young_map(), truth, start=start, goal=(4.5, 0.6), slam=True)
    assert (hidden.run(), set(hidden.trail)) == ("no_path", {start[:2]})
    assert "unknown space" in hidden.navigator.message


def test_the_map_may_grow_during_a_drive():
    drive = Drive(young_map(), room(), start=(1.5, 2.0, 0.0), goal=(4.3, 2.5), slam=True)
    drive.run(3)
    wider = np.pad(young_map().data, 20, constant_values=-1)
    drive.navigator.set_map(GridMap(wider, 0.05, (-1.013, -0.98)))
    drive.assert_arrives((4.3, 2.5))
    assert "no_path" not in drive.states


def test_the_body_stays_out_of_a_keepout_zone():
    mask = room(BOX, value=100)
    drive = Drive(room(), keepout=mask)
    drive.assert_arrives()
    assert wall_distances(mask, mask.data > 0, drive.trail).min() > 0.22


def test_a_goal_too_near_a_wall_is_reached_short_and_one_inside_it_is_not_tried():
    drive = Drive(room(), goal=(2.0, 0.25))
    drive.assert_arrives((2.0, 0.3))
    assert drive.navigator.short_by_m == pytest.approx(0.05, abs=0.011)
    assert "short of the goal" in drive.navigator.message
    drive = Drive(room(BOX), goal=(3.0, 1.0))
    assert (drive.run(), set(drive.trail)) == ("no_path", {START[:2]})
    assert "in a wall" in drive.navigator.message


@pytest.mark.parametrize("settings", [{}, {"max_turn_accel_rad_s2": 0.1}, {"max_speed_m_s": 0.05}])
def test_a_dead_band_does_not_keep_it_from_the_goals_heading(settings):
    faults = replace(NO_FAULTS, dead_band=USUAL_FAULTS.dead_band, delay_s=0.3)
    drive = Drive(room(), faults=faults, goal=(1.5, 1.5, -2.0), **settings)
    drive.assert_arrives((1.5, 1.5), within_m=0.05)
    assert abs(drive.base.pose[2] + 2) < 0.05


@pytest.mark.parametrize("lost", [None, (math.nan, 1.0, 0.0)])
def test_a_lost_pose_stops_it(lost):
    drive = Drive(room())
    drive.run(2)
    drive.sense = lambda: (lost, None, None)
    assert (drive.run(0.7), drive.command) == ("pose_stale", STOP)


@pytest.mark.parametrize("cause", ["stop", "bad goal", "time"])
def test_an_old_goal_never_moves_it_again(cause):
    drive = Drive(room())
    drive.run(2)
    if cause == "stop":
        drive.navigator.stop()
    elif cause == "time":
        drive.tick = 0
    else:
        with pytest.raises(InputError, match="goal"):
            drive.navigator.set_goal((1.0, math.nan))
    for _ in range(10):
        assert (drive.run(0.1) != "driving", drive.command) == (True, STOP)
    drive.navigator.set_goal((2.0, 2.0))
    drive.assert_arrives((2.0, 2.0))


def test_more_frequent_steps_do_not_raise_the_acceleration():
    navigator = Navigator(room(), needs_scan=False)
    navigator.set_goal(GOAL)
    speeds = [navigator.step(step / 50, START).speed_m_s for step in range(10)]
    assert speeds == pytest.approx([0.05] * 5 + [0.1] * 5)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Navigator("building"), "needs a GridMap"),
        (lambda: Navigator(room(), 0), "radius_m"),
        (lambda: Navigator(room(), max_speed=1), "no setting 'max_speed'"),
        (lambda: Navigator(room(), max_speed_m_s=9), "max_speed_m_s"),
        (lambda: Navigator(room(), margin_m=-1), "margin"),
        (lambda: Navigator(room(), slam="no"), "slam must be true or false"),
        (lambda: Navigator(room(), slam=True, needs_scan=False), "slam needs a laser"),
        (lambda: Navigator(room()).step(0, (1, 1)), "pose must be"),
        (lambda: Navigator(room()).step(0, START, [1.0] * 360), "must be a Scan"),
        (lambda: Navigator(room()).step(0, START, None, "odom"), "odometry must be"),
        (lambda: Navigator(room()).step(math.nan, START), "time_s"),
    ],
)
def test_bad_input_is_refused_by_name(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
