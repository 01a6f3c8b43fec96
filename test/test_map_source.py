"""When a base may use a map, and what it learns from the map's file. None of this needs ROS."""

import numpy as np
import pytest
from nav2_world import saved_with_unseen

from astar_grid_planner import GridMap, load_map
from astar_grid_planner.ros.topics.map_source import UNNAMED, MapSource, Publisher

MAP_SERVER = Publisher("map_server")


@pytest.fixture
def file(tmp_path):
    return str(saved_with_unseen(tmp_path))


def source_of(file, *publishers, map_file="", cells=None):
    saved, source = load_map(file), MapSource(map_file)
    source.set_publishers(publishers)
    source.set_map(
        GridMap(saved.data if cells is None else cells, saved.resolution, saved.origin), 0.0
    )
    return source


@pytest.mark.parametrize("server", [MAP_SERVER, Publisher("floor", "/a", ["/a/floor/load_map"])])
def test_map_servers_map_waits_for_its_file(file, server):
    source = source_of(file, server)
    assert (source.is_usable(1.0), source.problem(1.0), source.wants_yaml_filename) == (
        False,
        "",
        True,
    )
    source.set_yaml_filename(file)
    assert source.is_usable(1.0) and np.array_equal(source.unseen, load_map(file).unseen)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("gone.yaml", "gone.yaml is not on this computer"),
        ("", "names no YAML file"),
        (None, "does not name its file"),
    ],
)
def test_without_the_file_the_problem_names_the_argument(file, answer, cause):
    source = source_of(file, MAP_SERVER, map_file="u_wall")
    if answer is not None:
        source.set_yaml_filename(answer)
    source.set_publishers([Publisher("slam_toolbox")])  # the map is still map_server's
    assert not source.is_usable(60.0) and not source.is_from_slam
    assert all(words in source.problem(60.0) for words in (cause, "u_wall is another map", "map:="))


def test_a_map_with_some_unknown_cells_is_not_held_up_and_still_gets_the_rest(file):
    cells = load_map(file).data.copy()
    cells[5, 5] = -1
    source = source_of(file, MAP_SERVER, cells=cells)
    assert source.is_usable(0.0)
    source.set_yaml_filename(file)
    assert source.unseen.any()


def test_another_publisher_is_waited_for_only_until_it_has_a_name(file):
    assert source_of(file, Publisher("map_publisher")).is_usable(0.0)
    source = source_of(file, Publisher(UNNAMED))
    assert not source.is_usable(0.0)
    source.set_map(source.grid, 2.5)
    assert source.is_usable(2.5)


@pytest.mark.parametrize(
    ("publishers", "is_from_slam"),
    [
        ([Publisher("slam_toolbox")], True),
        ([Publisher("cartographer_occupancy_grid_node")], True),
        ([Publisher("rtabmap")], True),
        ([Publisher("slam_toolbox", "/", ["/slam_toolbox/clear_localization_buffer"])], False),
        ([Publisher("cartographer_pbstream_map_publisher")], False),
        ([Publisher("slam_toolbox"), MAP_SERVER], False),
        ([], False),
    ],
)
def test_only_a_map_that_is_being_built_is_from_slam(file, publishers, is_from_slam):
    assert source_of(file, *publishers).is_from_slam == is_from_slam
