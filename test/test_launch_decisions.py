"""What each launch file would start. None of this needs ROS."""

from pathlib import Path

import pytest
import yaml
from nav2_world import captured

from astar_grid_planner import InputError, load_map
from astar_grid_planner.maps.nav2.capture import capture_bytes
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.ros.launching import compare, demo, drive, lab
from astar_grid_planner.ros.launching.setup import Setup

CLICKS = ("goal_pose", "initialpose", "clicked_point")
ROOT = Path(__file__).resolve().parent.parent
RVIZ_TOOLS = yaml.safe_load((ROOT / "rviz/planner.rviz").read_text())["Visualization Manager"][
    "Tools"
]
CLICK_TOPICS = [tool["Topic"]["Value"] for tool in RVIZ_TOOLS if "Topic" in tool]


@pytest.fixture
def started(tmp_path):
    """Gives the nodes by executable. `shipped` and `users` hold parameters by node."""

    def started(launch, published=(), shipped=None, users=None, missing=(), **arguments):
        def read_parameters(path, node, _namespace):
            return ((users if path == Path("mine.yaml") else shipped) or {}).get(node, {})

        defaults = {each.name: each.default for each in launch.ARGUMENTS}
        assert set(arguments) <= set(defaults)
        setup = Setup(
            arguments=defaults | {"params_file": "mine.yaml" if users else ""} | arguments,
            read_parameters=read_parameters,
            find_published=lambda topics, _namespace: topics & set(published),
            is_installed=lambda package: package not in missing,
            find_share=lambda package: tmp_path / package,
            scratch_folder=tmp_path,
        )
        return {node.executable: node for node in launch.choose_nodes(setup)}

    return started


def topic_of(node, name):
    return node.remappings.get(name, name)


def test_rviz_clicks_are_private_however_it_is_opened():
    assert sorted(CLICK_TOPICS) == sorted(f"astar_planner/{click}" for click in CLICKS)


def test_alone_the_demo_plans_out_of_the_u_on_the_topic_plan(started):
    nodes = started(demo)
    assert list(nodes) == ["map_publisher", "astar_planner", "path_follower", "open_rviz"]
    assert {topic_of(node, "plan") for node in nodes.values()} == {"plan"}
    assert nodes["map_publisher"].parameters == {"map": "u_wall", "as_map_server": False}
    assert nodes["astar_planner"].parameters == {
        "preset": "teaching",
        "choose_ends": True,
        "wait_for_viewer": True,
        "start": [3.5, 4.5],
        "goal": [10.5, 4.5],
    }


@pytest.mark.parametrize("launch", [demo, drive, compare])
def test_a_robot_that_is_not_seen_gets_no_map_odometry_click_or_action_of_ours(started, launch):
    nodes = started(launch, map="open")
    for name in {"map_publisher", "path_follower"} & set(nodes):
        assert not {topic_of(nodes[name], topic) for topic in ("map", "odom")} & {"map", "odom"}
    assert not {topic_of(nodes["open_rviz"], topic) for topic in CLICK_TOPICS} & set(CLICKS)
    assert not nodes["astar_planner"].parameters.get("serve_actions")


@pytest.mark.parametrize("launch", [demo, drive, compare])
@pytest.mark.parametrize("sign", ["map", "odom", "plan", "discovery server"])
def test_at_any_sign_of_a_robot_the_path_keeps_off_nav2s_plan(started, monkeypatch, launch, sign):
    if sign == "discovery server":
        monkeypatch.setenv("ROS_DISCOVERY_SERVER", "127.0.0.1:11811")
    assert topic_of(started(launch, [sign], map="open")["astar_planner"], "plan") != "plan"


@pytest.mark.parametrize(
    ("situation", "model"),
    [
        ({"published": ["map"]}, {"preset": "robot"}),
        ({"map": "topic"}, {"preset": "robot"}),
        ({"map": "building"}, {"preset": "robot"}),
        ({"map": "building", "preset": "octile"}, {"preset": "octile"}),
        ({"scene": "costly_shortcut"}, {"preset": "teaching", "cell_values": "terrain"}),
    ],
    ids=str,
)
def test_the_demo_uses_the_maps_own_model(started, situation, model):
    nodes = started(demo, **situation)
    for name in ("astar_planner", "path_follower"):
        assert model.items() <= nodes[name].parameters.items()


def test_only_nav2s_model_gets_grey_205_as_map_server_gives_it(started):
    assert not started(demo, map="building")["map_publisher"].parameters["as_map_server"]
    assert started(demo, preset="smac2d")["map_publisher"].parameters["as_map_server"]


@pytest.mark.parametrize(
    ("launch", "arguments"),
    [(demo, {"scene": "costly_shortcut"}), (drive, {"radius": "0.4"}), (compare, {}), (lab, {})],
)
def test_an_unedited_copy_of_the_parameter_file_changes_nothing(started, launch, arguments):
    sections = yaml.safe_load((ROOT / "config/params.yaml").read_text())
    everyones = sections.pop("/**")["ros__parameters"]
    shipped = dict.fromkeys(started(launch, **arguments), everyones)
    for name in {"astar_planner", "base_driver"} & set(shipped):
        shipped[name] = everyones | sections[f"/**/{name}"]["ros__parameters"]
    without = started(launch, shipped=shipped, **arguments)
    assert started(launch, shipped=shipped, users=shipped, **arguments) == without


@pytest.mark.parametrize("argument", ["", "false"])
def test_a_robots_simulated_time_does_not_stall_the_comparison(started, argument):
    names = "astar_planner", "nav2_compare", "open_rviz", "planner_server"
    users = {name: {"use_sim_time": True} for name in (*names, "global_costmap/global_costmap")}
    nodes = started(compare, users=users, use_sim_time=argument)
    assert [nodes[name].parameters["use_sim_time"] for name in names] == [False] * 4


def test_a_named_map_never_replaces_the_live_robots(started):
    nodes = started(demo, published=["map"], scene="sealed")
    assert nodes["map_publisher"].parameters["map"] == "sealed"
    assert {topic_of(node, "map") for node in nodes.values()} == {"demo/map"}
    assert {topic_of(node, "plan") for node in nodes.values()} == {"demo/plan"}


def test_arguments_beat_the_users_file_which_beats_the_launch_file_and_the_shipped_one(started):
    shipped = {"algorithm": "jps", "weight": 3, "playback_s": 9, "choose_ends": False}
    users = {"algorithm": "greedy", "weight": 2, "goal": "1 1", "explain": True}
    parameters = started(
        demo,
        shipped={"astar_planner": shipped},
        users={"astar_planner": users | {"use_sim_time": True}},
        method="dijkstra",
        explain="false",
        use_sim_time="False",
    )["astar_planner"].parameters
    expected = {"algorithm": "dijkstra", "explain": False, "use_sim_time": False}
    expected |= {"weight": 2, "goal": "1 1", "choose_ends": True, "playback_s": 9}
    assert {name: parameters[name] for name in expected} == expected


def test_a_namespace_reaches_every_node_and_the_simulated_frames(started):
    nodes = started(demo, namespace="/a/b/") | started(drive, namespace="a/b", map="open")
    assert {node.namespace for node in nodes.values()} == {"a/b"}
    assert nodes["path_follower"].parameters["robot_frame"] == "a/b/point_robot"
    for name in ("sim_base", "astar_planner", "base_driver"):
        assert nodes[name].parameters["base_frame"] == "a/b/sim_base"


@pytest.mark.parametrize("published", [(), ("map",)])
def test_a_simulated_base_shares_no_command_topic_with_a_real_one(started, published):
    def command_topics(nodes):
        return {
            *(topic_of(nodes["base_driver"], name) for name in ("cmd_vel", "base_plan")),
            *(topic_of(nodes["astar_planner"], name) for name in ("base_plan", "~/goal_pose")),
            topic_of(nodes["astar_planner"], "planner_heartbeat"),
            *(topic_of(nodes["open_rviz"], name) for name in CLICK_TOPICS),
        }

    simulated = started(drive, published, map="open", base_frame="base_link")
    real = started(drive, published, sim="false")
    assert {"cmd_vel", "base_plan", "initialpose"} <= command_topics(real)
    assert not command_topics(simulated) & command_topics(real)
    assert simulated["sim_base"].parameters["base_frame"] == "sim_base"
    for name in ("plan", "goal_pose"):
        expected = f"sim_base/{name}" if published else name
        assert topic_of(simulated["astar_planner"], name) == expected
    for nodes in (simulated, real):
        heard = topic_of(nodes["astar_planner"], "~/goal_pose")
        assert topic_of(nodes["open_rviz"], "astar_planner/goal_pose") == heard


def test_a_real_base_keeps_the_map_that_is_published_already(started):
    assert "map_publisher" in started(drive, sim="false", map="open")
    nodes = started(drive, ["map"], sim="false", map="open", rviz="false")
    assert list(nodes) == ["astar_planner", "base_driver", "base_watchdog"]


@pytest.mark.parametrize(
    ("arguments", "drivers", "planners", "body_m", "planned_m"),
    [
        ({}, "preset", "preset", 0.22, 0.25),
        ({"sim": "true"}, "preset", "preset", 0.22, 0.25),
        ({"sim": "true", "margin": "0.1"}, "preset", "preset", 0.22, 0.32),
        ({"radius": "0.4", "margin": "0"}, "preset", "preset", 0.4, 0.4),
        ({}, 0.3, "preset", 0.3, 0.33),
        ({}, "preset", 0.3, 0.3, 0.33),
        ({}, 0.3, 0.5, 0.3, 0.5),
        ({}, 0.3, 0.1, 0.3, 0.33),
        ({"radius": "0.1"}, 0.3, 0.5, 0.1, 0.13),
    ],
)
def test_routes_keep_a_margin_round_the_body(
    started, arguments, drivers, planners, body_m, planned_m
):
    users = {"base_driver": {"radius_m": drivers}, "astar_planner": {"radius_m": planners}}
    nodes = started(drive, users=users, **{"sim": "false", "map": "open"} | arguments)
    planner = nodes["astar_planner"].parameters
    assert (nodes["base_driver"].parameters["radius_m"], planner["radius_m"]) == (body_m, planned_m)


@pytest.mark.parametrize(
    ("sim", "saved_m", "body_m"), [("true", 0.1, 0.1), ("false", 0.1, 0.22), ("false", 0.3, 0.3)]
)
def test_a_saved_maps_radius_never_shrinks_a_real_base(started, tmp_path, sim, saved_m, body_m):
    grid = load_map("open")
    grid.model = {"preset": "robot", "radius_m": saved_m}
    for name, content in map_server_files(grid, "saved").items():
        (tmp_path / name).write_bytes(content)
    nodes = started(drive, sim=sim, map=str(tmp_path / "saved.yaml"))
    assert nodes["base_driver"].parameters["radius_m"] == body_m


def test_the_lab_opens_a_map_file_by_its_full_path(started, tmp_path, monkeypatch):
    (tmp_path / "row.map").write_text("height 1\nwidth 2\nmap\n..\n")
    monkeypatch.chdir(tmp_path)
    nodes = started(lab, map="row.map", view="3d", start="0.5, 0.5")
    assert nodes["astar_lab"].parameters == {
        "map": str(tmp_path / "row.map"),
        "raised_walls": True,
        "start": [0.5, 0.5],
    }
    assert topic_of(nodes["open_rviz"], "map") == "astar_lab/stage"


def test_the_comparison_gives_nav2_a_copy_of_the_map_and_a_namespace_of_its_own(started):
    nodes = started(
        compare,
        map="u_wall",
        namespace="a",
        shipped={"global_costmap/global_costmap": {"robot_radius": 0.22, "global_frame": "map"}},
        users={"global_costmap/global_costmap": {"robot_radius": 0.3}},
    )
    served = load_map(nodes["map_server"].parameters["yaml_filename"])
    assert served.data.tolist() == load_map("u_wall").data.tolist()
    assert {node.namespace for node in nodes.values() if "nav2" in node.package} == {"a/nav2"}
    assert nodes["nav2_compare"].parameters["nav2_namespace"] == "/a/nav2"
    assert nodes["planner_server"].parameters.pop("GridBased.plugin").endswith("SmacPlanner2D")
    assert nodes["planner_server"].parameters == {
        "robot_radius": 0.3,
        "inflation_layer.inflation_radius": 0.63,
        "global_frame": "map",
        "use_sim_time": False,
        "robot_base_frame": "a/nav2/nav2_base",
        "static_layer.map_topic": "/a/nav2/map",
    }
    assert nodes["astar_planner"].parameters["goal"] == [10.5, 4.5]


@pytest.mark.parametrize(
    ("situation", "plugin", "tolerance"),
    [
        ({"planner": "navfn"}, "nav2_navfn_planner::NavfnPlanner", None),
        ({"planner": "navfn", "exact": "true"}, "nav2_navfn_planner::NavfnPlanner", 0.0),
        ({"planner": "theta", "exact": "true"}, "nav2_theta_star_planner::ThetaStarPlanner", None),
        ({"users": {"planner_server": {"GridBased.plugin": "my::Planner"}}}, "my::Planner", None),
    ],
)
def test_a_planner_gets_no_parameter_that_it_lacks(started, situation, plugin, tolerance):
    values = started(compare, batch="3", **situation)["planner_server"].parameters
    assert values.pop("GridBased.plugin").replace("/", "::") == plugin
    assert values.pop("GridBased.tolerance", None) == tolerance
    assert not any(name.startswith("GridBased.") for name in values)


def test_a_capture_starts_its_own_planner_with_its_parameters(started, tmp_path):
    navfn = {"GridBased.plugin": "nav2_navfn_planner/NavfnPlanner", "GridBased.use_astar": True}
    (tmp_path / "query.zip").write_bytes(capture_bytes(captured(planner=navfn)))
    values = started(compare, map=str(tmp_path / "query.zip"))["planner_server"].parameters
    assert values["GridBased.plugin"].endswith("NavfnPlanner") and values["GridBased.use_astar"]
    assert "GridBased.cost_travel_multiplier" not in values


def test_both_planners_of_the_comparison_get_the_users_radius(started):
    nodes = started(compare, users={"astar_planner": {"radius_m": 0.4}})
    assert nodes["planner_server"].parameters["robot_radius"] == 0.4
    assert nodes["astar_planner"].parameters["radius_m"] == 0.4


@pytest.mark.parametrize(("exact", "tolerance"), [("", 0.0), ("false", None)])
def test_a_batch_is_exact_by_default_and_ends_the_launch(started, exact, tolerance):
    nodes = started(compare, map="u_wall", batch="3", exact=exact)
    assert nodes["planner_server"].parameters.get("GridBased.tolerance") == tolerance
    assert [name for name, node in nodes.items() if node.ends_launch] == [
        "nav2_compare",
        "compare_batch",
    ]
    assert "open_rviz" not in nodes
    assert "goal" not in nodes["astar_planner"].parameters


@pytest.mark.parametrize(("attach", "nav2_namespace"), [("true", "/"), ("robot1/", "/robot1")])
def test_attached_to_a_running_nav2_we_keep_off_its_names(started, attach, nav2_namespace):
    nodes = started(compare, attach=attach, missing=["nav2_planner"])
    assert list(nodes) == ["astar_planner", "nav2_compare", "open_rviz"]
    assert {node.namespace for node in nodes.values()} == {"astar"}
    assert nodes["nav2_compare"].parameters["nav2_namespace"] == nav2_namespace
    assert not {"start", "goal"} & set(nodes["astar_planner"].parameters)
    assert nodes["astar_planner"].parameters["choose_ends"] is False


@pytest.mark.parametrize(
    ("launch", "situation", "cause"),
    [
        (demo, {"map": "gone.yaml"}, "no map file"),
        (demo, {"start": "1 nan"}, "start y"),
        (demo, {"namespace": "my-robot"}, "namespace must be letters"),
        (lab, {"missing": ["rviz2"]}, r"apt install ros-\w+-rviz2$"),
        (drive, {"sim": "false", "map": "gone.yaml", "published": ["map"]}, "no map file"),
        (drive, {"cmd_vel_topic": "/cmd_vel"}, "cmd_vel_topic needs sim:=false"),
        (drive, {"sim": "false", "scan_topic": "my scan"}, "scan_topic must be"),
        (drive, {"sim": "false", "noise": "true"}, "noise is for the simulated base"),
        (drive, {"seed": "1"}, "need noise:=true"),
        (drive, {"noise": "true", "seed": "-1"}, "seed must be"),
        (drive, {"keepout": "gone.yaml"}, "keepout: there is no file"),
        (demo, {"goal_tolerance": "-1"}, "goal_tolerance must be"),
        (drive, {"radius": "0"}, "radius must be above 0"),
        (drive, {"radius": "0,3"}, "decimals with a point"),
        (drive, {"margin": "-0.01"}, "margin must be 0 or more"),
        (drive, {"users": {"base_driver": {"radius_m": "wide"}}}, "base_driver's radius_m"),
        (drive, {"sim": "false", "goal": "1 1"}, "a real base starts where it stands"),
        (compare, {"batch": "-1"}, "batch must be a whole number"),
        (compare, {"attach": "my robot"}, "attach must be letters"),
        (compare, {"missing": ["nav2_smac_planner"]}, r"install ros-\w+-nav2-smac-planner$"),
    ],
)
def test_bad_input_is_refused_with_its_cause(started, launch, situation, cause):
    with pytest.raises(InputError, match=cause):
        started(launch, **situation)


def test_a_students_file_and_an_images_resolution_reach_the_nodes(started, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").touch()
    image = str(ROOT / "astar_grid_planner/maps/building.pgm")
    given = {"map": image, "resolution": "0.1", "search": "mine.py"}
    nodes, lab_node = started(demo, **given), started(lab, **given)["astar_lab"]
    for reader in (nodes["map_publisher"], lab_node):
        assert reader.parameters["resolution"] == 0.1
    for planner in (nodes["astar_planner"], lab_node):
        assert planner.parameters["search"] == str(tmp_path / "mine.py")
    for arguments, words in (
        ({"search": "lost.py"}, "lost"),
        (given | {"method": "bfs"}, "either"),
    ):
        with pytest.raises(InputError, match=words):
            started(demo, **arguments)


def test_the_demo_gives_a_scenes_vehicle_only_to_a_preset_that_can_use_it(started):
    parameters = started(demo, scene="parking", turning_radius="0.5")["astar_planner"].parameters
    assert (parameters["preset"], parameters["turning_radius_m"]) == ("car", 0.5)
    assert "footprint" in parameters
    assert (
        "footprint"
        not in started(demo, scene="parking", preset="robot")["astar_planner"].parameters
    )
    with pytest.raises(InputError, match="use car or lattice"):
        started(demo, reverse="true")


def test_smac_gets_the_vehicle_and_the_maps_resolution(started):
    server = started(compare, map="parking")["planner_server"].parameters
    assert server["GridBased.plugin"].endswith("Hybrid") and server["resolution"] == 0.05
    assert server["GridBased.motion_model_for_search"] == "REEDS_SHEPP"
    assert server["GridBased.minimum_turning_radius"] == 0.7
    users = {"planner_server": {"GridBased.minimum_turning_radius": 0.9}}
    for given, radius_m in (({}, 0.9), ({"turning_radius": "0.6"}, 0.6)):
        server = started(compare, users=users, planner="hybrid", **given)["planner_server"]
        assert server.parameters["GridBased.minimum_turning_radius"] == radius_m
    for given in ({"reverse": "true"}, {"planner": "lattice", "turning_radius": "1"}):
        with pytest.raises(InputError, match=r"lattice|Lattice"):
            started(compare, **given)


@pytest.mark.parametrize("launch", [demo, drive])
def test_a_table_whose_ends_lie_on_its_ones_is_refused(started, launch, tmp_path):
    (table := tmp_path / "floor.csv").write_text("1,1,1\n0,0,1\n1,1,1\n")
    with pytest.raises(InputError, match="swap the 0s and 1s"):
        started(launch, map=str(table), start="0.5 0.5", goal="0.5 2.5")


def test_an_argument_replaces_the_other_size_in_the_demos_file(started):
    box = "[[0.3, 0.2], [0.3, -0.2], [-0.3, -0.2], [-0.3, 0.2]]"
    users = {"astar_planner": {"radius_m": 0.3}}
    planner = started(demo, scene="parking", users=users, footprint=box)["astar_planner"]
    assert planner.parameters["footprint"] == box
    assert "radius_m" not in planner.parameters


@pytest.mark.parametrize("launch", [demo, drive, compare])
def test_the_default_of_a_setting_that_does_not_apply_changes_nothing(started, launch):
    assert started(launch, map="open", reverse="false") == started(launch, map="open")


@pytest.mark.parametrize("launch", [demo, lab])
def test_a_map_saved_for_an_absent_space_opens_under_another(started, launch, tmp_path):
    grid = load_map("u_wall")
    grid.model = {"preset": "absent"}
    for name, content in map_server_files(grid, "saved").items():
        (tmp_path / name).write_bytes(content)
    saved = str(tmp_path / "saved.yaml")
    nodes = started(launch, map=saved, space=str(ROOT / "test/turning_space.py"))
    assert "turning" in [node.parameters.get("preset") for node in nodes.values()]
    with pytest.raises(InputError, match="give the file of that space"):
        started(launch, map=saved)


def test_a_users_space_is_the_preset_unless_another_is_named(started):
    file = ROOT / "test/turning_space.py"
    for launch, names in ((demo, ["astar_planner", "path_follower"]), (lab, ["astar_lab"])):
        in_file = {names[0]: {"space": str(file)}}
        for situation, preset in (
            ({"space": str(file)}, "turning"),
            ({"users": in_file}, "turning"),
            ({"space": str(file), "preset": "octile"}, "octile"),
            ({"space": str(file), "users": {names[0]: {"preset": "octile"}}}, "octile"),
        ):
            for given in (started(launch, **situation)[name].parameters for name in names):
                assert (given["space"], given["preset"]) == (str(file), preset)
        for situation, words in (({"space": "lost.py"}, "lost"), ({"preset": "x"}, "must be one")):
            with pytest.raises(InputError, match=words):
                started(launch, **situation)


def test_an_image_with_no_scale_is_answered_in_a_launchs_words(started):
    with pytest.raises(InputError, match=r"such as resolution:=0\.05$"):
        started(demo, map=str(ROOT / "docs/images/compare.png"))
