"""The body, speeds and zones that drive.launch.py gives its nodes. None of this needs ROS."""

import json

import pytest
from test_launch_decisions import started, topic_of  # noqa: F401
from test_vehicle_inputs import control_set

from astar_grid_planner import InputError, Navigator, load_map
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.planning.settings import OPTIONS, make_settings
from astar_grid_planner.ros.launching import demo, drive

# ruff: noqa: F811
BOX = "[[0.4, 0.2], [0.4, -0.2], [-0.3, -0.2], [-0.3, 0.2]]"
SMALL_BOX = "[[0.1, 0.1], [0.1, -0.1], [-0.1, -0.1], [-0.1, 0.1]]"
WIDE_BOX = "[[0.1, 0.4], [0.1, -0.4], [-0.1, -0.4], [-0.1, 0.4]]"
GLOBAL, LOCAL = "global_costmap/global_costmap", "local_costmap/local_costmap"
KEEPOUT_FILTER = {"zones.plugin": "nav2_costmap_2d::KeepoutFilter"}


def planners_settings(nodes):
    parameters = nodes["astar_planner"].parameters
    given = {name: value for name, value in parameters.items() if name in OPTIONS}
    return make_settings(parameters["preset"], **given)


def saved(grid, folder):
    for name, content in map_server_files(grid, "saved").items():
        (folder / name).write_bytes(content)
    return str(folder / "saved.yaml")


@pytest.mark.parametrize(
    ("arguments", "model"),
    [
        ({"map": "open", "footprint": BOX}, {"footprint": BOX}),
        ({"map": "open", "radius": "0.3"}, {"radius_m": 0.3}),
        (
            {"map": "open", "footprint": BOX, "preset": "car", "turning_radius": "0.9"},
            {"footprint": BOX, "preset": "car", "turning_radius_m": 0.9},
        ),
        ({"map": "parking"}, {}),
        ({"map": "parking", "footprint": SMALL_BOX}, {"footprint": SMALL_BOX}),
        ({"map": "parking", "reverse": "false"}, {"reverse": False}),
    ],
    ids=str,
)
def test_the_nodes_get_the_body_and_the_model_of_a_navigator(started, arguments, model):
    navigator = Navigator(load_map(arguments["map"]), **model)
    body, nodes = navigator.body, started(drive, **arguments)
    assert planners_settings(nodes) == navigator._settings
    for name in ("base_driver", "sim_base"):
        given = nodes[name].parameters
        assert (given["footprint"] or str(given["radius_m"])) == str(body)
        assert ("radius_m" in given) == isinstance(body, float)


@pytest.mark.parametrize("node", ["astar_planner", "base_driver", "sim_base", GLOBAL, LOCAL])
def test_a_footprint_for_one_node_reaches_them_all(started, node):
    users = {GLOBAL: {"robot_radius": 0.22}, node: {"footprint": BOX}}
    nodes = started(drive, map="open", users=users)
    for name in ("astar_planner", "base_driver", "sim_base"):
        assert nodes[name].parameters["footprint"] == BOX
    settings = planners_settings(nodes)
    assert (settings.preset, settings.footprint_padding_m) == ("lattice", 0.04)


def test_an_argument_replaces_the_files_body_in_every_node(started):
    users = {name: {"footprint": BOX} for name in ("astar_planner", "base_driver")}
    nodes = started(drive, sim="false", users=users, radius="0.6")
    assert (planners_settings(nodes).radius_m, nodes["base_driver"].parameters["footprint"]) == (
        0.63,
        "",
    )
    users = {name: {"radius_m": 0.3} for name in users}
    nodes = started(drive, sim="false", users=users, footprint=BOX)
    assert planners_settings(nodes).footprint == nodes["base_driver"].parameters["footprint"] == BOX
    assert "radius_m" not in nodes["base_driver"].parameters


def test_a_maps_vehicle_never_shrinks_a_real_base(started, tmp_path):
    grid = load_map("parking")
    nodes = started(drive, sim="false", map="parking")
    assert nodes["base_driver"].parameters["footprint"] == grid.model["footprint"]
    grid.model["footprint"] = SMALL_BOX
    driver = started(drive, sim="false", map=saved(grid, tmp_path))["base_driver"].parameters
    assert (driver["radius_m"], driver["footprint"]) == (0.22, "")


@pytest.mark.parametrize("node", ["astar_planner", "base_driver", GLOBAL, "controller_server"])
def test_nav2s_radius_and_speed_are_used_wherever_they_stand(started, node):
    nodes = started(drive, sim="false", users={node: {"robot_radius": 0.35, "max_vel_x": 0.1}})
    driver = nodes["base_driver"].parameters
    assert (driver["radius_m"], driver["max_speed_m_s"]) == (0.35, 0.1)
    assert planners_settings(nodes).radius_m == 0.38
    assert not {"robot_radius", "max_vel_x"} & {*driver, *nodes["astar_planner"].parameters}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"FollowPath.desired_linear_vel": 0.1}, {"max_speed_m_s": 0.1}),
        ({"FollowPath.vx_max": 0.4, "FollowPath.vx_min": -0.1}, {"max_speed_m_s": 0.4}),
        ({"a.max_vel_x": 0.3, "a.max_speed_xy": 0.0, "b.vx_max": 0.5}, {"max_speed_m_s": 0.3}),
        ({"max_vel_x": 9}, {"max_speed_m_s": 2.0}),
        ({"FollowPath.max_vel_theta": 0.5}, {"max_turn_rad_s": 0.5}),
        ({"max_velocity": [0.1, 0.0, 0.7]}, {"max_speed_m_s": 0.1, "max_turn_rad_s": 0.7}),
        ({"max_velocity": 0.1}, {"max_speed_m_s": 0.1}),
        ({"acc_lim_x": 2.5, "decel_lim_x": -0.3}, {"max_accel_m_s2": 0.3}),
        ({"max_accel": [0.2, 0.0, 1.0]}, {"max_accel_m_s2": 0.2, "max_turn_accel_rad_s2": 1.0}),
        ({"angular.z.max_velocity": 1.0, "zones.enabled": False} | KEEPOUT_FILTER, {}),
    ],
    ids=str,
)
def test_the_lowest_of_nav2s_limits_counts(started, values, expected):
    driver = started(drive, sim="false", users={"controller_server": values})["base_driver"]
    assert {n: v for n, v in driver.parameters.items() if n.startswith("max_")} == expected


def test_a_base_that_reverses_keeps_to_nav2s_speed_backwards(started):
    users = {"velocity_smoother": {"max_velocity": [0.5, 0, 1], "min_velocity": [-0.1, 0, -1]}}
    driver = started(drive, sim="false", users=users, footprint=BOX, reverse="true")["base_driver"]
    assert driver.parameters["max_speed_m_s"] == 0.1


@pytest.mark.parametrize(("nav2s", "speed_m_s", "radius_m"), [(0.1, 0.1, 0.3), (0.5, 0.22, 0.5)])
def test_between_our_name_and_nav2s_the_careful_value_counts(started, nav2s, speed_m_s, radius_m):
    shipped = {"base_driver": {"max_speed_m_s": 0.22}}
    users = {
        "base_driver": {"max_speed_m_s": 0.22, "radius_m": 0.3},
        LOCAL: {"robot_radius": nav2s},
        "controller_server": {"FollowPath.max_vel_x": nav2s},
    }
    driver = started(drive, sim="false", shipped=shipped, users=users)["base_driver"].parameters
    assert (driver["max_speed_m_s"], driver["radius_m"]) == (speed_m_s, radius_m)


def test_nav2s_radius_never_shrinks_the_one_that_only_the_planner_has(started):
    users = {"astar_planner": {"radius_m": 0.5}, GLOBAL: {"robot_radius": 0.22}}
    assert started(drive, sim="false", users=users)["base_driver"].parameters["radius_m"] == 0.5


def test_nav2s_padding_is_kept_round_a_disc_and_a_polygon(started):
    users = {GLOBAL: {"footprint_padding": 0.1}}
    assert planners_settings(started(drive, sim="false", users=users)).radius_m == 0.32
    nodes = started(drive, sim="false", users=users, footprint=BOX)
    assert planners_settings(nodes).footprint_padding_m == 0.13


@pytest.mark.parametrize(
    ("situation", "cause"),
    [
        ({"users": {"base_driver": {"keepout_mask": "a.yaml"}}}, "keepout_mask is.*write keepout"),
        ({"users": {GLOBAL: KEEPOUT_FILTER}}, "KeepoutFilter zones.*keepout:=FILE"),
        ({"users": {"filter_mask_server": {"yaml_filename": "keepout.yaml"}}}, "write keepout"),
        ({"users": {GLOBAL: {"slow.plugin": "nav2_costmap_2d::SpeedFilter"}}}, "write max_speed"),
        (
            {"users": {"controller_server": {"a.max_vel_x": 0.0}}},
            "a.max_vel_x must be a number from",
        ),
        ({"users": {"controller_server": {"vx_max": "fast"}}}, "vx_max must be a number"),
        ({"users": {GLOBAL: {"robot_radius": [0.1, 0.2]}}}, "robot_radius must be a number"),
        ({"users": {GLOBAL: {"footprint": BOX}, LOCAL: {"footprint": WIDE_BOX}}}, "differ"),
        ({"users": {GLOBAL: {"footprint": BOX}, "base_driver": {"radius_m": 0.2}}}, "not fit"),
        (
            {"users": {"astar_planner": {"footprint": BOX}, "base_driver": {"radius_m": 0.9}}},
            "not both",
        ),
        (
            {
                "users": {
                    "astar_planner": {"keepout": "a.yaml"},
                    "base_driver": {"keepout": "b.yaml"},
                }
            },
            "different keepout masks",
        ),
        ({"footprint": BOX, "radius": "0.3"}, "not both"),
        ({"footprint": BOX, "preset": "robot"}, "use car or lattice"),
        ({"footprint": BOX, "margin": "-1"}, "margin must be 0 or more"),
        ({"footprint": "big"}, "footprint must be corners"),
        ({"reverse": "true"}, "use car or lattice"),
        ({"sim": "true", "slam": "true"}, "slam needs sim:=false"),
    ],
)
def test_what_cannot_be_used_is_refused_with_the_name_to_write(started, situation, cause):
    with pytest.raises(InputError, match=cause):
        started(drive, **{"sim": "false"} | situation)


def test_our_mask_answers_nav2s_filter(started, tmp_path):
    mask = saved(load_map("u_wall"), tmp_path)
    nodes = started(drive, sim="false", users={GLOBAL: KEEPOUT_FILTER}, keepout=mask)
    assert nodes["base_driver"].parameters["keepout"] == mask


def test_the_demo_refuses_nav2s_size_until_it_has_ours(started):
    users = {GLOBAL: {"robot_radius": 0.35}}
    with pytest.raises(InputError, match="write radius_m under astar_planner"):
        started(demo, users=users)
    nodes = started(demo, users=users | {"astar_planner": {"radius_m": 0.35}})
    assert nodes["path_follower"].parameters["radius_m"] == 0.35


@pytest.mark.parametrize("published", [(), ("map",)])
def test_a_real_base_is_told_of_its_map_file_and_of_slam(started, published):
    nodes = started(drive, published, sim="false", map="open", slam="False")
    assert nodes["base_driver"].parameters["slam"] == "false"
    for name in ("astar_planner", "base_driver"):
        assert nodes[name].parameters["map_file"] == "open"


@pytest.mark.parametrize("topic", ["obstacle_layer", "corrected_pose", "replan"])
def test_a_simulated_driver_tells_no_real_planner_what_it_sees(started, topic):
    nodes = started(drive, map="open")
    topics = {topic_of(nodes[name], topic) for name in ("astar_planner", "base_driver")}
    assert topics == {f"sim_base/{topic}"}


def test_a_control_set_replaces_the_files_turning_radius(started, tmp_path):
    (file := tmp_path / "set.json").write_text(json.dumps(control_set()))
    users = {"astar_planner": {"turning_radius_m": 0.9}}
    nodes = started(drive, sim="false", users=users, footprint=BOX, control_set=str(file))
    assert planners_settings(nodes).turning_radius_m == 0.5
