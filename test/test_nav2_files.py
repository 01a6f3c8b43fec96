"""Parameter files are read as ROS and Nav2's launch files read them, and their slips are named."""

import json
from pathlib import Path

import pytest
from nav2_files import BAND, BOX, ZONES, hall, line_of, nav2_file, save_map, section
from test_vehicle_inputs import control_set

from astar_grid_planner import InputError
from astar_grid_planner.maps.nav2.parameter_file import read_parameter_file
from astar_grid_planner.maps.nav2.values import LIMITS
from astar_grid_planner.nav2.control_sets import with_control_set
from astar_grid_planner.nav2.mistakes import mistakes
from astar_grid_planner.nav2.planner_costmap import mask_file
from astar_grid_planner.planning.settings import OPTIONS, make_settings

CLEAN = nav2_file()
RADIUS = "      robot_radius: 0.2\n"
BOTH_LEVELS = "global_costmap:\n  global_costmap:\n"
LOCAL = "local_costmap:\n  local_costmap:\n    ros__parameters: &local\n      robot_radius: 0.4\n"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*texts, **choices):
    names = [Path(f"{number}.yaml") for number in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        name.write_text(text, "utf-8")
    return read_parameter_file(names, **choices)


def radius_under(name, radius_m):
    return f"{name}:\n  ros__parameters:\n    robot_radius: {radius_m}\n"


@pytest.mark.parametrize(
    ("texts", "radius_m"),
    [
        ([CLEAN], 0.2),
        ([CLEAN, nav2_file(robot_radius=0.3)], 0.3),
        ([nav2_file(robot_radius=0.3), nav2_file(robot_radius=None)], 0.3),
        ([CLEAN, radius_under("/**", 0.5)], 0.5),
        ([CLEAN + radius_under("/**", 0.5)], 0.2),
        *(
            ([CLEAN, radius_under(name, 0.5)], 0.5)
            for name in (
                "/**/global_costmap",
                "/*/global_costmap",
                "/global_costmap/**",
                "/*/global_costmap/global_costmap",
                "<robot_namespace>/global_costmap/global_costmap",
                "$(var namespace)/global_costmap/global_costmap",
            )
        ),
        ([CLEAN, radius_under("/*", 0.5), radius_under("/**/local_costmap", 0.5)], 0.2),
        ([LOCAL + CLEAN.replace(RADIUS, "      <<: *local\n")], 0.4),
        ([LOCAL + CLEAN.replace(RADIUS, f"{RADIUS}      <<: *local\n")], 0.2),
        ([LOCAL + CLEAN.replace(RADIUS, "      <<: [*local, {robot_radius: 0.7}]\n")], 0.4),
        ([CLEAN.replace("0.2\n", '"2e-1"\n')], 0.2),
        ([CLEAN.replace("0.2\n", "$(var radius)\n"), nav2_file(robot_radius=0.3)], 0.3),
    ],
)
def test_the_value_that_ros_takes_with_no_slip(texts, radius_m):
    nav2 = read(*texts)
    assert (nav2.of_costmap("robot_radius"), mistakes(nav2, False)) == (radius_m, [])


def test_a_later_file_that_loses_is_named():
    nav2 = read(radius_under("/**", 0.4) + CLEAN, radius_under("/**", 0.5))
    (slip,) = nav2.source.findings
    assert nav2.of_costmap("robot_radius") == 0.2
    assert str(slip).startswith("1.yaml, line 3: robot_radius has no effect")


def test_one_of_several_robots_is_chosen():
    text = "".join(
        radius_under(f"/{robot}/global_costmap/global_costmap", radius_m)
        for robot, radius_m in (("a", 0.3), ("b", 0.4))
    )
    assert read(text, namespace="/b").of_costmap("robot_radius") == 0.4
    for namespace, words in ((None, "choose with --namespace"), ("c", "has no section")):
        with pytest.raises(InputError, match=words):
            read(text, namespace=namespace)


@pytest.mark.parametrize(
    ("text", "at", "words", "radius_m"),
    [
        (CLEAN.replace(BOTH_LEVELS, "global_costmap:\n"), "global_costmap", "twice", 0.1),
        (CLEAN.replace("planner_server", "planer_server"), "planer", "does not read", 0.2),
        (CLEAN.replace("    ros__", "    ros_"), "ros_p", "two underscores", 0.2),
        (CLEAN.replace(" robot_r", " \xa0robot_r"), "robot_r", "no-break space", 0.1),
        (CLEAN.replace("plugin: nav2_s", "plugin:\xa0nav2_s"), "GridBased:", "no-break space", 0.2),
        (CLEAN.replace("plugin: nav2_s", "plugin:nav2_s"), "GridBased:", "has a value", 0.2),
        (CLEAN.replace("robot_radius", "robot_raduis"), "raduis", "meant as robot_radius", 0.1),
        (CLEAN + radius_under("global_costmap", 1), "global_costmap", "given again", 0.1),
        (CLEAN.replace(RADIUS, RADIUS + RADIUS.replace("2", "3")), "0.2", "given again", 0.3),
        (nav2_file(robot_radius=1), "robot_radius", "must be written 1.0", 1),
        (nav2_file(robot_radius="0.3"), "robot_radius", "with no quotes", 0.3),
        (nav2_file(width=10.0), "width", "a whole number", 0.2),
        (nav2_file(planner={"tolerance": 1}), "tolerance", "must be written 1.0", 0.2),
        (nav2_file(filters=[]), "filters", "empty list", 0.2),
        (nav2_file(walls=None), " plugins", "has no `plugin`", 0.2),
        (nav2_file(inflation_radius=0.9), "0.9", "has no parameter inflation_radius", 0.2),
        (nav2_file(zones=ZONES), "Keepout", "not listed", 0.2),
        (nav2_file("navfn", {"cost_penalty": 2.0}), "cost_pen", "NavfnPlanner has no", 0.2),
        (CLEAN.replace("GridBased:\n      ", ""), "Smac", "runs NavfnPlanner", 0.2),
        (nav2_file(footprint="[(1, 1), (1, -1), (-1, 0)]"), "footprint", "round robot", 0.2),
        (nav2_file(footprint="[[1,1],[-1,-1],[1,-1],[-1,1]]"), "footprint", "crosses", 0.2),
        (nav2_file(plugins=["band", "walls"]), " plugins", "before the static layer", 0.2),
        (nav2_file(band=BAND | {"inflation_radius": 0.1}), "0.1", "the body needs 0.206", 0.2),
        (nav2_file(footprint=BOX), "inflation_radius", "corners reach 0.654", 0.2),
        (
            "body: &b {robot_radius: 0.3}\n" + CLEAN.replace(RADIUS, "      <<: *b\n"),
            "body",
            "not under",
            0.3,
        ),
        (CLEAN + "amcl:\n  ros__parameters:\n    a: &a [1]\n    b: *a\n", "b: *a", "alias", 0.2),
        (CLEAN + "amcl:\n  ros__parameters:\n    a: [1, 0.5]\n", "a: [", "mixes types", 0.2),
        (CLEAN + radius_under("my-node", 1), "my-node", "not a name", 0.2),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 40 else "",
)
def test_a_slip_is_named_with_its_line(text, at, words, radius_m):
    nav2 = read(text)
    lines = [each.place.line for each in mistakes(nav2, False) if words in each.text]
    assert lines == [line_of(text, at)]
    assert nav2.of_costmap("robot_radius") == radius_m
    assert make_settings(**nav2.model(0.05))


@pytest.mark.parametrize(
    "text", [nav2_file(robot_radius=None), CLEAN.partition("global_costmap")[0]]
)
@pytest.mark.parametrize("words", ["plan", "explain", "run", "compare", "map", "bench --queries 1"])
def test_no_command_assumes_a_body_in_silence(command, caplog, tmp_path, text, words):
    save_map(tmp_path, "hall", hall())
    read(text)
    assert command(f"{words} hall.yaml --params 0.yaml")[0] == 0
    assert "Nav2's default radius of 0.1 m" in caplog.text


@pytest.mark.parametrize(
    ("text", "at", "words"),
    [
        (CLEAN.replace("0.2\n", "$(var radius)\n"), "radius)", "a launch file fills in"),
        (CLEAN.replace("0.2\n", "{{ radius }}\n"), "{{", "a launch file fills in"),
        (nav2_file(footprint="${footprint}"), "footprint", "a launch file fills in"),
        (nav2_file(footprint=BOX.replace("0.", "50")), "footprint", "in metres"),
        (nav2_file("hybrid", {"motion_model_for_search": "MOORE"}), "MOORE", "DUBIN or"),
        (nav2_file(robot_radius=220.0), "220", "in metres"),
        (nav2_file(rolling_window=True, width=0), "width", "above 0"),
        (nav2_file("hybrid", resolution=0.0), "resolution", "above 0"),
    ],
)
def test_a_value_that_cannot_be_used_is_refused_with_its_line(text, at, words):
    with pytest.raises(InputError, match=f"0.yaml, line {line_of(text, at)}: .*{words}"):
        read(text)


@pytest.mark.parametrize("name", LIMITS)
@pytest.mark.parametrize("value", [-1, 1000])
def test_a_value_beyond_our_limits_gives_the_nearest_and_a_note(name, value):
    plugin = "smac" if name == "cost_travel_multiplier" else "hybrid"
    nav2 = read(nav2_file(plugin, {name: value}, **{name: value, "band": BAND | {name: value}}))
    assert make_settings(**nav2.model(0.05))
    assert any(note.startswith(f"{name} is {value};") for note in nav2.notes(0.05))
    assert all(each.limits == LIMITS[name] for each in OPTIONS.values() if name in each.nav2)


@pytest.mark.parametrize(
    ("written", "at"),
    [
        ("/home/robot/ws/config/moves.json", "pkg/config/moves.json"),
        ("moves.json", "pkg/config/moves.json"),
        ("$(find-pkg-share bot)/sets/moves.json", "pkg/sets/moves.json"),
        ("$(find-pkg-share bot)/sets/moves.json", "install/share/bot/sets/moves.json"),
    ],
)
def test_a_control_set_and_a_mask_are_found(tmp_path, monkeypatch, written, at):
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "install"))
    servers = {
        "a": section(yaml_filename="speeds.yaml", topic_name="slow"),
        "b": section(yaml_filename=written, topic_name="/shut"),
        "c": section(filter_info_topic="info", mask_topic="shut"),
    }
    text = nav2_file("lattice", {"lattice_filepath": written}, servers, filters=["z"], z=ZONES)
    (file := tmp_path / "pkg/config/nav2.yaml").parent.mkdir(parents=True)
    file.write_text(text)
    missing = mistakes(with_control_set(read_parameter_file(file)), has_mask=False)
    assert [each.text.rpartition(" --")[2] for each in missing] == [
        "control-set FILE",
        "keepout MASK",
    ]
    (tmp_path / at).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / at).write_text(json.dumps(control_set()))
    nav2 = with_control_set(read_parameter_file(file))
    assert Path(nav2.model(0.05)["control_set"]) == mask_file(nav2) == tmp_path / at
    assert nav2.notes(0.05) == mistakes(nav2, has_mask=True) == []


def test_the_command_lists_what_was_read_assumed_and_ignored(command):
    second = radius_under("global_costmap/global_costmap", 0.25) + radius_under("amcl", 1)
    read(nav2_file(planner={"max_iterations": 5}), second)
    code, out, _ = command("params 0.yaml 1.yaml --json")
    report = json.loads(out)
    rows = {group: {row["name"]: row for row in report[group]} for group in ("read", "assumed")}
    radius = rows["read"]["robot_radius"]
    assert (radius["value"], radius["file"], radius["line"]) == (0.25, "1.yaml", 3)
    assert rows["assumed"]["GridBased.tolerance"]["value"] == 0.125
    assert {row["name"] for row in report["ignored"]} == {"GridBased.max_iterations", "resolution"}
    assert (code, report["mistakes"], report["other_sections"]) == (0, [], ["amcl"])
    text = command("params 0.yaml 1.yaml")[1]
    assert "1.yaml, line 3" in text and "No mistake" in text


@pytest.mark.parametrize(
    ("text", "faults", "words"),
    [
        (nav2_file(robot_radius=0.25), [], "No mistake"),
        (nav2_file(robot_radius=0.35), ["door"], "cannot pass the gap at (3.975, "),
        (
            nav2_file(robot_radius=0.35, band=None, plugins=["walls"]),
            ["thin_inflation", "door"],
            "all the same",
        ),
        (nav2_file("hybrid", resolution=0.1), ["resolution"], "is 0.2 m here, not 0.4 m"),
        (nav2_file("lattice", {"lattice_filepath": "coarse.json"}), ["resolution"], "0.25 m here"),
        (nav2_file(rolling_window=True, width=6, height=6), ["window"], "more than 3 m along x"),
        (nav2_file(rolling_window=True, width=20, height=20), [], "No mistake"),
        (nav2_file(filters=["z"], z=ZONES), ["missing_file"], "--keepout"),
    ],
    ids=range(8),
)
def test_the_command_finds_the_effect_on_a_map(command, tmp_path, text, faults, words):
    save_map(tmp_path, "hall", hall(door_m=0.6))
    coarse = control_set()
    coarse["lattice_metadata"]["grid_resolution"] = 0.1
    Path("coarse.json").write_text(json.dumps(coarse))
    read(text)
    code, out, _ = command("params 0.yaml --map hall.yaml --json")
    found = json.loads(out)["mistakes"]
    assert ([each["fault"] for each in found], code) == (faults, int(bool(faults)))
    assert all(each["line"] for each in found)
    assert words in command("params 0.yaml --map hall.yaml")[1]


def test_a_files_text_cannot_steer_the_terminal(command, caplog):
    read(nav2_file("evil\x1b[2J", others={"\x1b[2J": section(a=1)}, **{"robot\x1b radius": 1}))
    said = "".join(command("params 0.yaml")[1:] + command("plan building --params 0.yaml")[1:])
    assert "evil?[2J" in said and "\x1b" not in said + "".join(caplog.messages)
