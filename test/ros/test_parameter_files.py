"""What a launch reads from a parameter file, through the real parser in rclpy."""

import bus  # noqa: F401  isort: skip
from pathlib import Path

import pytest

from astar_grid_planner import InputError
from astar_grid_planner.ros.launching.probe import Probe

CONFIG = Path(__file__).parents[2] / "config"


@pytest.fixture(scope="module")
def probe():
    with Probe() as probe:
        yield probe


@pytest.fixture
def read(probe, tmp_path):
    def read(text, namespace=""):
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        return probe.read_parameters(tmp_path / "mine.yaml", "astar_planner", namespace)

    return read


@pytest.mark.parametrize(
    ("section", "namespaces"),
    [
        ("astar_planner", ["", "a", "a/b"]),
        ("/astar_planner", ["", "a", "a/b"]),
        ("/**", ["", "a", "a/b"]),
        ("/**/astar_planner", ["", "a", "a/b"]),
        ("/*/astar_planner", ["a"]),
        ("/a/**", ["a", "a/b"]),
        ("a/b/astar_planner", ["a/b"]),
        ("base_driver", []),
    ],
)
def test_the_namespaces_in_which_a_section_counts(read, section, namespaces):
    text = f"{section}:\n  ros__parameters: {{weight: 2}}\n"
    assert [each for each in ("", "a", "a/b") if read(text, each)] == namespaces


def test_the_later_section_wins_as_in_ros(read):
    text = """
        /**: {ros__parameters: {first: 1, second: 1, third: 1}}
        astar_planner: {ros__parameters: {second: 2, third: 2}}
        a: {astar_planner: {ros__parameters: {third: 1}}}
    """
    assert read(text, "a") == {"first": 1, "second": 2, "third": 1}


def test_a_line_that_was_left_at_preset_does_not_beat_a_shared_value(read):
    shipped = (CONFIG / "params.yaml").read_text()
    edited = shipped.replace("    allow_unknown: preset\n", "    radius_m: 0.4\n")
    assert read(edited)["radius_m"] == 0.4


def test_a_misspelt_section_is_refused_but_not_another_nodes(read):
    with pytest.raises(InputError, match="it is called astar_planner"):
        read("/**/astar_planer:\n  ros__parameters: {weight: 2}")
    assert read("astar_planner_2:\n  ros__parameters: {weight: 2}") == {}


def test_values_keep_their_types_and_nested_names_get_dots(read):
    text = """
        astar_planner:
          ros__parameters:
            small: 5e-2
            texts: ["007", "no"]
            outer: {inner: "1e3", flag: true, empty: "", name: café}
    """
    assert read(text) == {
        "small": 0.05,
        "texts": ["007", "no"],
        "outer.inner": "1e3",
        "outer.flag": True,
        "outer.empty": "",
        "outer.name": "café",
    }


def test_the_shipped_files_are_read_in_a_namespace(probe):
    planner = probe.read_parameters(CONFIG / "params.yaml", "astar_planner", "a")
    assert planner == {"playback_s": 4.0, "explain": False}
    costmap = probe.read_parameters(CONFIG / "nav2.yaml", "global_costmap/global_costmap", "a")
    assert costmap["inflation_layer.cost_scaling_factor"] == 3.0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must hold `node name:`"),
        ("- weight", "must hold `node name:`"),
        ("astar_planner: {", "line 1"),
        ("# A comment\nastar_planner:\n  weight: 2", "before ros__parameters at line 3"),
        ("astar_planner:\n  ros__parameters:\n    weight:\n", "No value at line 3"),
        ("astar_planner:\n  ros__parameters:\n    start: []", "start has no value"),
        ("astar_planner:\n  ros__parameters:\n    start: [1, 2.5]", "same type"),
        ("astar_planner:\n  ros__parameters:\n    use_sim_time: maybe", "use_sim_time"),
    ],
)
def test_a_broken_file_is_refused_in_one_line(read, text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(text)
    assert "mine.yaml" in str(refusal.value)
    assert "\n" not in str(refusal.value)
    assert ".c:" not in str(refusal.value)


def test_a_missing_file_is_named(probe, tmp_path):
    with pytest.raises(InputError, match=r"gone\.yaml: No such file"):
        probe.read_parameters(tmp_path / "gone.yaml", "astar_planner", "")
