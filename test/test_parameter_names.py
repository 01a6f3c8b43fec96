"""Which names a node refuses, by where they stand. None of this needs ROS."""

import pytest

from astar_grid_planner.ros.conversions.name_check import name_problems
from astar_grid_planner.ros.conversions.sections import Entry, command_line_entries
from astar_grid_planner.ros.launching.setup import PACKAGE, NodeDescription, parameter_sections

DEFAULTS = {"radius_m": 0.22, "max_speed_m_s": 0.22, "keepout": ""}


def problems(section, values, ours=(), **options):
    entries = [Entry(section, name, value) for name, value in values.items()]
    given = {each.name: each.value for each in entries if each.is_for("base_driver", "/a")}
    return name_problems(DEFAULTS, given | dict(ours), entries, "base_driver", "/a", **options)


@pytest.mark.parametrize("section", ["", "base_driver", "**/base_driver", "a/base_driver"])
def test_an_unknown_name_for_this_node_is_refused(section):
    assert problems(section, {"colour": "red"}) == {"colour": "base_driver has no parameter colour"}
    assert not problems(section, {"use_sim_time": True, "qos_overrides./tf.subscription.depth": 1})


@pytest.mark.parametrize("section", ["**", "a/**", "a/*", "amcl", "b/base_driver"])
def test_a_name_that_may_be_another_nodes_is_fine(section):
    assert not problems(section, {"colour": "red"})


@pytest.mark.parametrize("section", ["", "base_driver", "**", "controller_server"])
@pytest.mark.parametrize(
    ("name", "value", "ours"),
    [
        ("robot_radius", 0.35, "radius_m"),
        ("FollowPath.max_vel_x", 0.1, "max_speed_m_s"),
        ("max_velocity", [0.1, 0.0, 1.0], "max_speed_m_s"),
        ("keepout_mask", "mask.yaml", "keepout"),
    ],
)
def test_nav2s_names_are_refused_with_ours(section, name, value, ours):
    found = problems(section, {name: value})
    assert list(found) == [ours]
    assert name in found[ours] and ours in found[ours]


def test_nav2s_names_stay_for_nav2_once_ours_are_given():
    values = {"robot_radius": 0.35, "max_vel_x": 0.1}
    assert not problems("**", values, {"radius_m": 0.35, "max_speed_m_s": 0.1})
    assert not problems("**", values, follows_nav2=True)
    assert not problems("b/controller_server", values)
    copied = {"radius_m": 0.35, "max_speed_m_s": 0.22}
    assert list(problems("**", values, copied)) == ["max_speed_m_s"]


@pytest.mark.parametrize(
    ("node", "other"), [("base_driver", "astar_planner"), ("astar_planner", "base_driver")]
)
def test_a_footprint_for_one_node_never_leaves_the_other_with_a_disc(node, other):
    defaults, given = {"footprint": "", "drives_base": False}, {"drives_base": True}
    body = "[[1, 0], [0, 1], [0, -1]]"
    entries = [Entry(other, "footprint", body)]
    assert other in name_problems(defaults, given, entries, node, "/")["footprint"]
    assert not name_problems(defaults, given | {"footprint": body}, entries, node, "/")


def test_the_command_line_and_its_files_are_read(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("/a:\n  node:\n    ros__parameters:\n      outer: {inner: [1, 2]}\n")
    words = ["-p", "x:=1", "--ros-args", "-p", "b:=c:d", "--param", "node:e:=2"]
    words += ["--params-file", str(file), "--", "-p", "y:=1"]
    assert command_line_entries(words) == [
        ("", "b", "c:d"),
        ("node", "e", "2"),
        ("a/node", "outer.inner", ["1", "2"]),
    ]


def test_a_launch_keeps_the_users_own_section_apart():
    node = NodeDescription(PACKAGE, "base_driver", "a", {"colour": "red", "shared": 1})
    entries = [Entry("base_driver", "colour", "red"), Entry("**", "shared", "1")]
    assert parameter_sections(node, entries) == {
        "/**/base_driver": {"ros__parameters": {"colour": "red"}},
        "/**": {"ros__parameters": {"shared": 1}},
    }
