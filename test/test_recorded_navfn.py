"""What the watcher and the comparison decide, on messages of the real NavFn in our hall.

test/ros/record_navfn.py recorded them, and shows each query.
"""

import json
import shutil
from dataclasses import replace
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from nav2_world import NORTH_DOOR, SOUTH_DOOR
from skipping import skip_unless_in_ci

from astar_grid_planner import InputError, load_map
from astar_grid_planner.maps.live.message_fields import read_path
from astar_grid_planner.maps.nav2.answer import Nav2Answer
from astar_grid_planner.maps.nav2.capture import Capture, capture_bytes
from astar_grid_planner.maps.nav2.parameter_file import read_parameter_file
from astar_grid_planner.nav2.capturing.likeliest import capture_of
from astar_grid_planner.nav2.capturing.watch import Watch
from astar_grid_planner.nav2.comparing.batch import batch_rows, summary
from astar_grid_planner.nav2.comparing.live import (
    Nav2State,
    has_running_goal,
    has_settled,
    raw_path_among,
    read_answer,
)
from astar_grid_planner.nav2.parameter_log import ParameterLog
from astar_grid_planner.nav2.replay import replay, side_change_of
from astar_grid_planner.planning.planner_cache import PlannerCache

if find_spec("rosbags") is None:
    skip_unless_in_ci("the recording needs the package rosbags")

from rosbags.highlevel import AnyReader

WEST, EAST = (2.01, 1.52), (8.03, 1.51)
ASKED = [(WEST, EAST), (WEST, (4.97, 3.52)), (WEST, (99.0, 1.0))]
STOPS = [(4.0, 5.5), (8.0, 5.0), (7.48, 3.08), (8.5, 1.0)]
PLAIN, IN_WALL, OFF_MAP, FIRST_LEG, ASTAR, UNPUBLISHED, SHUT_IN, NAVIGATED = (
    0,
    1,
    2,
    3,
    7,
    9,
    10,
    13,
)
"""The place of each query among those that are heard."""
THETA = {"GridBased.plugin": "nav2_theta_star_planner::ThetaStarPlanner"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    shutil.unpack_archive(Path(__file__).with_name("navfn_bag.tar.xz"), folder)
    return folder


@pytest.fixture(scope="module")
def messages(folder):
    with AnyReader([folder / "bag"]) as reader:
        return [
            (time_ns / 1e9, each.topic, reader.deserialize(data, each.msgtype))
            for each, time_ns, data in reader.messages()
        ]


@pytest.fixture(scope="module")
def parameters(folder):
    return read_parameter_file(str(folder / "nav2_params.yaml"))


def of_topic(messages, name):
    return [message for _, topic, message in messages if topic == name]


def watched(messages, parameters, out, keep=100, asks=True):
    """Play them to a Watch. Nav2's answer to `get_costmap` comes only if the Watch wants it."""
    log, news, requests_s = ParameterLog("", parameters), [], []

    def on_query(heard, previous):
        if watch.is_news(heard, now_s):
            news.append((heard, previous))

    watch = Watch(log, out, keep, "1.3.12 jazzy", on_query)
    recorder, newest = watch.recorder, None
    callbacks = {
        "/global_costmap/costmap_raw": recorder.on_costmap,
        "/global_costmap/published_footprint": recorder.on_outline,
        "/plan": recorder.on_path,
        "/rosout": recorder.on_log,
        "/parameter_events": log.on_event if parameters else lambda _: None,
    }
    for now_s, topic, message in messages:
        if topic == "/get_costmap":
            newest = message
        elif topic in callbacks:
            callbacks[topic](message)
        if topic.endswith("footprint"):
            newest = None
        elif asks and newest and watch.should_ask_for_costmap(now_s):
            watch.on_asked_costmap(newest)
            requests_s.append(now_s)
    return SimpleNamespace(watch=watch, news=news, requests_s=requests_s)


def captures_of(watch):
    return [capture_of(*pair, "") for pair in watch.kept()]


@pytest.fixture(scope="module")
def captures(messages, parameters, folder):
    return captures_of(watched(messages, parameters, folder / "unused").watch)


def test_every_query_whose_goal_can_be_known_is_reproduced(captures):
    verdicts = [replay(each) for each in captures if each is not captures[ASTAR]]
    assert len(verdicts) > NAVIGATED and [each.cause for each in verdicts] == [None] * len(verdicts)
    assert not any(each.caveat for each in verdicts)
    found = [each.query.answer.found for each in captures]
    assert np.flatnonzero(np.logical_not(found)).tolist() == [OFF_MAP, *range(SHUT_IN, SHUT_IN + 3)]
    uses_astar = [each.parameters.of_planner("use_astar") for each in captures]
    assert np.flatnonzero(uses_astar).tolist() == [ASTAR]


def test_each_leg_is_a_query(captures):
    legs = [each.query for each in captures[FIRST_LEG:ASTAR]]
    misses_m = [
        np.hypot(*(leg.answer.path[-1] - stop)) for leg, stop in zip(legs, STOPS, strict=True)
    ]
    assert misses_m[0] == misses_m[1] == misses_m[3] == 0 and 0.2 < misses_m[2] < 0.5
    for earlier, later in pairwise(legs):
        assert later.start[:2] == pytest.approx(earlier.answer.path[-1], abs=0.026)


def test_legs_are_told_apart_when_the_clock_stands_still(messages, parameters, captures, tmp_path):
    def timeless(path):
        return replace(path, poses=[replace(each, header=path.header) for each in path.poses])

    frozen = [
        (s, topic, timeless(each) if topic == "/plan" else each) for s, topic, each in messages
    ]
    again = captures_of(watched(frozen, parameters, tmp_path).watch)
    assert [each.query.start for each in again] == [each.query.start for each in captures]


def test_the_navigators_log_gives_the_goal_that_the_tolerance_replaced(captures):
    query = captures[NAVIGATED].query
    assert query.goal[:2] == pytest.approx((2.513, 3.287), abs=1e-6)
    assert np.hypot(*(query.answer.path[-1] - query.goal[:2])) > 0.25


def test_an_unheard_goal_is_guessed_or_else_named_as_the_cause(captures):
    guessed = replay(captures[FIRST_LEG + 2])
    assert guessed.reproduces and "The goal was not heard" in guessed.sentences[-1]
    unheard = captures[ASTAR]
    assert replay(unheard).cause == "goal_unheard"
    assert replay(replace(unheard, query=replace(unheard.query, goal=(7.45, 3.33)))).reproduces


def test_without_the_unpublished_costmap_the_cause_is_named(messages, parameters, tmp_path):
    missed = captures_of(watched(messages, parameters, tmp_path, asks=False).watch)[UNPUBLISHED]
    verdict = replay(missed)
    assert verdict.cause == "costmap_changed" and "our own search" in verdict.caveat
    assert "on different sides" in verdict.sentences[-1] and verdict.parting.via[1] > 4


def test_the_costmap_is_asked_for_seldom_and_only_while_nav2_plans(messages, parameters, tmp_path):
    requests_s = watched(messages, parameters, tmp_path).requests_s
    first_s = next(time_s for time_s, topic, _ in messages if topic == "/plan")
    assert requests_s[0] >= first_s and np.diff(requests_s).min() > 0.9


def test_a_costmap_that_has_just_been_cleared_is_not_kept(messages, parameters, tmp_path):
    watch = watched(messages, parameters, tmp_path).watch
    costmap, failure = of_topic(messages, "/get_costmap")[-1], of_topic(messages, "/rosout")[::-1]
    watch.on_asked_costmap(replace(costmap, data=np.full_like(costmap.data, 255)))
    watch.recorder.on_log(next(each for each in failure if "failed to plan" in each.msg))
    assert captures_of(watch)[-1].query.costmap.raw_costs.min() == 0


def test_a_change_of_sides_is_explained(captures):
    change = side_change_of(captures[UNPUBLISHED])
    assert change.cause == "appeared" and change.place == pytest.approx(SOUTH_DOOR, abs=0.2)


def test_failures_and_changes_of_side_are_saved_unasked_up_to_a_limit(
    messages, parameters, tmp_path
):
    played = watched(messages, parameters, tmp_path)
    said = {heard.number - 1: played.watch.save_if_odd(heard, old, 2) for heard, old in played.news}
    assert [number for number, text in said.items() if text] == [OFF_MAP, UNPUBLISHED, SHUT_IN]
    assert "reproduces NavFn's failure" in said[OFF_MAP] and "max_unasked" in said[SHUT_IN]
    assert len(list(tmp_path.iterdir())) == 2


def test_save_all_saves_each_query_and_each_failure_once(messages, parameters, captures, tmp_path):
    watch = watched(messages, parameters, tmp_path).watch
    text, count = watch.save_all(watch.kept()), len(captures) - 2
    assert f"query_0001.zip to query_{count:04}.zip" in text and len(text) < 250 + len(
        str(tmp_path)
    )
    assert f"Failures: 2. The replay reproduces {count - 1} of {count}." in text
    assert "Causes: goal_unheard (1)." in text
    assert "already" in watch.save_all(watch.kept()) and len(list(tmp_path.iterdir())) == count
    (tmp_path / "query_0002.zip").unlink()
    assert watch.save_all(watch.kept()).startswith("Saved query_0002.zip in")
    assert replay(load_map(tmp_path / "query_0002.zip").attached(Capture)).reproduces


def test_with_no_parameters_navfn_is_known_by_its_answers(messages, tmp_path):
    captures = captures_of(watched(messages, None, tmp_path).watch)
    for capture in (captures[PLAIN], captures[FIRST_LEG + 1], captures[SHUT_IN]):
        verdict = replay(capture)
        assert capture.parameters.kind == "NavfnPlanner"
        assert verdict.reproduces and "we assume" in verdict.sentences[-1]


def test_the_command_reads_the_bag(command, folder, captures, tmp_path):
    rows = json.loads(command("bag", folder / "bag", "--json")[1])
    assert [row["outcome"] for row in rows] == [each.query.answer.outcome for each in captures]
    words = (
        "--plan",
        FIRST_LEG + 2,
        "--save",
        tmp_path / "a.zip",
        "--params",
        folder / "nav2_params.yaml",
    )
    assert "reproduces NavFn's path" in command("bag", folder / "bag", *words)[1]
    assert "NavFn" in command("compare", tmp_path / "a.zip")[1].partition("The captured query")[2]


def test_a_path_with_headings_is_not_taken_for_navfns(captures):
    query = captures[PLAIN].query
    answer = replace(query.answer, headings=np.ones(len(query.answer.path)))
    assert replay(replace(captures[PLAIN], query=replace(query, answer=answer))).cause == (
        "other_planner"
    )


def test_another_planners_path_is_set_beside_ours(command, captures, tmp_path):
    same = replace(captures[PLAIN], parameters=replace(captures[PLAIN].parameters, planner=THETA))
    assert replay(same).sentences[-1] == "Both pass every obstacle on the same side."
    other = replace(same, query=replace(same.query, answer=captures[UNPUBLISHED].query.answer))
    verdict = replay(other)
    assert verdict.cause == "other_planner" and verdict.parting.via[1] > NORTH_DOOR[1] - 0.7
    (tmp_path / "theta.zip").write_bytes(capture_bytes(other))
    text = " ".join(json.loads(command("explain", tmp_path / "theta.zip", "--json")[1])["text"])
    assert "We cannot reproduce Theta*" in text and verdict.caveat in text
    assert "cost_travel_multiplier" not in text and "tolerance" not in text


@pytest.fixture
def state(messages, parameters):
    first_s = next(time_s for time_s, topic, _ in messages if topic == "/plan")
    costmap = of_topic([each for each in messages if each[0] < first_s], "/get_costmap")[-1]
    return Nav2State.of(costmap, parameters, "GridBased", PlannerCache())


@pytest.fixture
def answers(messages):
    return dict(zip(ASKED, map(read_answer, of_topic(messages, "/result")), strict=False))


def test_the_verdict_says_whether_paths_and_failures_agree(state, answers):
    def verdict(ends, answer):
        return " ".join(state.compare(*ends, answer).check.verdict())

    plain, in_wall, off_map = (verdict(*each) for each in answers.items())
    assert plain.startswith("The paths are the same within one cell")
    assert "tolerance ended its path 0.3 m from the goal. The paths are the same" in in_wall
    assert off_map == "NavFn gave GOAL_OUTSIDE_MAP. We fail too."
    found, _, failed = answers.values()
    assert "DIFFER" in verdict(ASKED[PLAIN], failed) and "DIFFER" in verdict(ASKED[OFF_MAP], found)
    for shift_m, agrees in ((0.045, True), (0.055, False)):
        moved = replace(found, path=np.add(found.path, (0, shift_m)))
        assert state.compare(*ASKED[PLAIN], moved).check.agrees == agrees


def test_a_batch_counts_what_agrees_and_checks_our_node(state, answers):
    def batch(served):
        nav2 = SimpleNamespace(
            ask=lambda start, goal, _: (answers[start, goal], 0.01),
            state=lambda: state,
            compare=lambda now, start, goal: now.compare(start, goal, answers[start, goal]),
        )
        ours = SimpleNamespace(ask=lambda start, goal, _: (served(start, goal), 0.01))
        return list(batch_rows(nav2, ours, state, ASKED, lambda queries, _: queries))

    def planned(*ends):
        result = state.planner.plan(*ends)
        return Nav2Answer(result.status.value, path=result.path, planning_s=result.query_s)

    totals = summary(batch(planned), state.terms)
    names = "paths_within_one_cell", "nav2_stopped_short", "both_failed", "only_one_failed"
    assert [totals[name] for name in names] == [2, 1, 1, 0]
    with pytest.raises(InputError, match="astar_planner is not on NavFn's costmap"):
        batch(lambda *_: planned(*ASKED[PLAIN]))


def test_what_may_not_be_asked_is_refused(state, parameters):
    state.check_harmless(WEST)
    with pytest.raises(InputError, match="NavFn would set free"):
        state.check_harmless((4.97, 3.52))
    with pytest.raises(InputError, match="no planner Other, only GridBased"):
        Nav2State.of(state.costmap, parameters, "Other", PlannerCache())


def test_driving_a_settled_costmap_and_ones_own_path_are_recognised(messages, state):
    statuses = of_topic(messages, "/navigate_to_pose/_action/status")
    assert has_running_goal(statuses[0]) and not has_running_goal(statuses[-1])
    costs, later = state.costmap.data, of_topic(messages, "/get_costmap")[-1].data
    assert has_settled(costs, costs.copy()) and not has_settled(later, costs)
    assert not has_settled(costs * 0, costs * 0)
    plans = of_topic(messages, "/plan")
    path, stamp = read_path(plans[1]), plans[1].header.stamp
    assert np.array_equal(raw_path_among(plans, path, stamp.sec * 10**9 + stamp.nanosec), path)
    assert len(raw_path_among(plans, path, 1)) == 0
