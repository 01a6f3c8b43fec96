"""The mazes, tables and pictures that students bring, from a file or from the browser."""

import io
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from astar_grid_planner import InputError, Planner, load_map
from astar_grid_planner.cli.main import main
from astar_grid_planner.files import MAX_TEXT_CHARACTERS, MAX_TEXT_LINES
from astar_grid_planner.grid.scenarios import read_scenarios
from astar_grid_planner.maps.catalog import SHIPPED_MAPS
from astar_grid_planner.maps.images.bare_image import ROBOT_WIDTH_M
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.maps.uploads import read_uploaded
from astar_grid_planner.spaces.built_in import ROBOT_RADIUS_M

WALLS = np.array([[1, 1, 1, 1], [0, 0, 1, 0], [1, 0, 0, 0]])
CELLS = (100 * WALLS[::-1]).tolist()
MOVING_AI = "type octile\nheight 3\nwidth 4\nmap\n@@@@\n..@.\n@...\n"


@pytest.fixture
def load(tmp_path):
    def load(content, name="mine.txt", resolution=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_map(tmp_path / name, resolution)

    return load


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def png(greys):
    return saved(Image.fromarray(np.uint8(greys)).save, "PNG")


@pytest.mark.parametrize(
    "text",
    [
        "####\nS.#G\n#...",
        "\ufeff\r\n\r\n####\r\ns.#g  \r\n#...\r\n\r\n",
        "####\nA #B\n#\n",
        "    ####\n    S #E\n    #   \n",
        "####\n\tS.#G\n\t#...",
        "# # # #\nS . # G\n# . . .",
        "# # # #\nS   # G\n#",
        "%%%%\nP %.\n%   ",
        "%%%%\nP %.\n%oG ",
        "%%%%\nP %G\n%   ",
        "████\nS\xa0█G\n█",
        "+--+\nS |G\n+",
        "1111\nS01G\n1000",
        "#,#,#,#\nS,,#,G\n#,,,\n,,,",
        "1\t1\t1\t1\ns\t0\t#\tg\n1\t.\t0\t0",
    ],
)
def test_one_maze_in_many_spellings(load, text):
    grid = load(text)
    assert (grid.data.tolist(), grid.start, grid.goal) == (CELLS, (0.5, 1.5), (3.5, 1.5))
    assert grid.model == {"preset": "teaching"}


@pytest.mark.parametrize("name", ["mine.maze", "mine", "mine.lay", "mine.CSV"])
def test_a_maze_has_its_name_its_file_and_its_scale(load, tmp_path, name):
    grid = load("####\nS.#G\n#...", name, 0.5)
    assert (grid.name, grid.files, grid.notes) == ("mine", (tmp_path / name,), [])
    assert (grid.start, grid.goal) == ((0.25, 0.75), (1.75, 0.75))
    assert Planner(grid).plan(grid.start, grid.goal).length == 2.5


@pytest.mark.parametrize(
    "text", ["S~~~G\n.....", "S,~,~,~,G\n0,0,0,0,0", "0,60,60,60,0\n0,0,0,0,0"]
)
def test_the_path_goes_round_mud(load, text):
    grid = load(text)
    assert grid.model == load_map("costly_shortcut").model
    assert Planner(grid).plan((0.5, 1.5), (4.5, 1.5)).length == 6


@pytest.mark.parametrize(
    "content",
    [
        "1111\n0010\n1000\n",
        saved(np.savetxt, WALLS, header="my map: 3 x 4"),
        str(WALLS),
        "[\n [1, 1, 1, 1],\n [0, 0, 1, 0],\n [1, 0, 0, 0],\n]",
        str(WALLS.tolist()),
        "1,1,1,1\r\r\n0,0,1,0\r\r\n1,0,0,0\r\r\n",
        "sep=;\n1,0;1,0;1,0;1,0\n0;0;1;0\n1;0;0;0\n;;;\n",
        ",0,1,2,3\n0,1,1,1,1\n1,0,0,1,0\n2,1,0,0,0",
        "0,1,2,3\n1.0,1.0,1.0,1.0\n0,0,1,0\n1,0,0,0",
        "0,1,1,1,1\n1,0,0,1,0\n2,1,0,0,0",
        '"","V1","V2","V3","V4"\n"1",1,1,1,1\n"2",0,0,1,0\n"3",1,0,0,0',
        "My map,,,\n,,,\nA,B,C,D\n1,1,1,1\n0,0,1,0\n1,0,0,0",
        ",,,,,\n,1,1,1,1,\n,0,0,1,0,\n,1,0,0,0,",
        "TRUE,TRUE,TRUE,TRUE\nFALSE,FALSE,TRUE,FALSE\nTrue,False,False,False",
        "1,1,1,1\n,,1\n1",
        "100, 100, 100, 100\n0, 0, 100, 0\n100, 0, 0, 0",
    ],
)
def test_one_table_in_many_spellings(load, content):
    grid = load(content, "mine.csv")
    assert (grid.data.tolist(), grid.start, grid.model) == (CELLS, None, {"preset": "teaching"})


@pytest.mark.parametrize(
    ("text", "cells", "note"),
    [
        ("0,-1\n30,100", [[30, 100], [0, -1]], "1 to 64 are free"),
        (",0,1\n0,0,1\n1,1,0", [[100, 0], [0, 100]], "line 1 is read as a heading"),
        ("#,\n,#\n,", [[0, 100], [100, 0]], "empty rows and columns"),
        ("##\n#", [[100, 0], [100, 100]], "line 2 has 1 cells"),
        (" S#\n  G", [[0, 0], [0, 100]], "spaces around the maze"),
        ("    \nS# G", [[0, 100, 0, 0]], "spaces around the maze"),
        ("%P..", [[100, 0, 0, 0]], "no goal of its own"),
    ],
)
def test_a_choice_that_was_made_is_told(load, text, cells, note):
    grid = load(text)
    assert grid.data.tolist() == cells
    assert note in " ".join(grid.notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("\n  S.#\n  .X.", "line 3, column 4 holds 'X'; write # for a wall"),
        ("Maze 1\nS.#\n..G", "line 1, column 1 holds 'M'"),
        ("S . #\n. . s", "S at line 1, column 1 and s at line 2, column 5"),
        ("S..#\n..#\n...G", "line 2 has 3 cells and line 1 has 4"),
        ("S.#\n\n..G", "line 2 is empty"),
        ("# # #\n# .#\n# # #", "line 2 is not spaced"),
        ("S.G".encode("utf-16"), "UTF-8"),
        ("1,9,1\n1,1,5", "line 1, column 2 holds 9; .* costs or codes"),
        ("1,#\n1,5", "costs or codes"),
        ("0012\n3000", "costs or codes"),
        ("0,255\n0,0", "255 is free in an image and a wall in a costmap"),
        ("0,0.5\n1,0", "probabilities"),
        ("0,1\n0,nan", "line 2, column 2 holds nan"),
        ("0,1\n-2,0", "line 2, column 1 holds -2"),
        ("0,1,0\n0,,1", "line 2, column 2 is empty"),
        ("0,1,0\n0,1", "line 2, column 3 is empty"),
        ("#DIV/0!,1\n0,1\n0,0", "line 1, column 1 holds '#DIV/0!'"),
        ("0,1,2\n0,1,\n0,0,", "line 2, column 3 is empty"),
        ("X,X,X\n0,1,0", "line 1, column 1 holds 'X'"),
        ("2 3\n0 1 0\n0 0 0", "line 1 has 2 cells"),
        ("x,y\n3,70\n0,2", "a list of places"),
        ("0.0\n1.0\n0.0", "only one column"),
        (",,\n,,", "no cells"),
    ],
)
def test_text_that_is_unclear_is_refused_with_its_place(load, content, cause):
    with pytest.raises(InputError, match=f"mine.txt: .*{cause}"):
        load(content)


@pytest.mark.parametrize(
    ("content", "name"),
    [("1,1\n0,1", "a.csv"), ("TRUE,FALSE", "a.csv"), (saved(np.save, WALLS), "a.npy")],
)
def test_a_table_of_0_and_1_says_which_is_the_wall(load, content, name):
    assert load(content, name).notes[0].startswith("1 is read as a wall and 0 as a free cell")


@pytest.mark.parametrize(
    ("text", "role"), [("S,1,1\n1,0,1\n0,0,G", "start"), ("0S111\n00011\n0001G", "goal")]
)
def test_marked_ends_that_need_1_to_be_the_floor_are_refused(load, text, role):
    with pytest.raises(InputError, match=f"1 is read as a wall, but the {role} is shut in by 1s"):
        load(text)
    assert load(text.replace("1", "#")).start is not None
    swapped = load(text.translate(str.maketrans("01", "10")))
    assert Planner(swapped).plan(swapped.start, swapped.goal).found


@pytest.mark.parametrize("text", ["S1000\n11000\n0000G", "1111111\n1S010G1\n1111111"])
def test_a_table_with_no_path_still_opens(load, text):
    grid = load(text)
    assert Planner(grid).plan(grid.start, grid.goal).status == "no_path"


@pytest.mark.parametrize("command", ["plan", "run", "explain", "compare", "lab"])
def test_given_ends_that_need_1_to_be_the_floor_are_refused(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("astar_grid_planner.web.server.serve", lambda *_, **__: None)
    (path := tmp_path / "mine.csv").write_text("1,1,1\n0,0,1")
    assert main([command, str(path), "--start", "0.5", "1.5", "--goal", "2.5", "0.5"]) == 2
    assert (
        "1 is read as a wall, but the table has a 1 at the start (0.5, 1.5) m and the goal "
        "(2.5, 0.5) m. If 1 is the floor, swap the 0s and 1s"
    ) in capsys.readouterr().err


def test_one_end_on_each_value_does_not_blame_the_table(tmp_path, capsys):
    (path := tmp_path / "mine.csv").write_text("1,1,1\n0,0,1")
    assert main(["plan", str(path), "--start", "0.5", "0.5", "--goal", "2.5", "0.5"]) == 2
    assert "error: The goal (2.5, 0.5) m is in a wall" in capsys.readouterr().err


def test_text_past_a_limit_is_refused(load):
    for text, cause in (
        ("." * (MAX_TEXT_CHARACTERS + 1), "32 million characters"),
        (".\n" * (MAX_TEXT_LINES + 1), "100000 lines"),
        ("#" * 50_000 + "\n#" * 3000, "100 million"),
        ("1," * 50_000 + "\n1," * 3000, "100 million"),
    ):
        with pytest.raises(InputError, match=cause):
            load(text)


@given(st.text('#%.~ SGP012,;\t\n\n"[]-+xe\0', max_size=30))
def test_any_text_gives_a_map_or_an_input_error(text):
    try:
        assert read_uploaded({"a.txt": text.encode()}).data.size <= len(text) ** 2
    except InputError as error:
        assert str(error).startswith("a.txt: ")


@pytest.mark.parametrize("kind", [bool, np.uint8, np.int64, ">f4", np.float16])
def test_a_numpy_table(load, kind):
    assert load(saved(np.save, np.asfortranarray(WALLS, kind)), "a.npy").data.tolist() == CELLS


def npy_header(shape):
    fields = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, fields)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.array([[{}]])), "holds object"),
        (saved(np.save, np.zeros((2, 2, 3))), r"shape \(2, 2, 3\)"),
        (saved(np.save, np.uint8([[0, 255]])), r"\[0, 1\] holds 255"),
        (saved(np.save, [[1, 9]]), "costs or codes"),
        (npy_header((20_000, 20_000)), "100 million"),
        (npy_header((2, 2)), "damaged"),
        (b"0,1", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_numpy_file_that_is_no_map_is_refused(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content, "a.npy")


def test_an_image_needs_a_scale(load):
    with pytest.raises(InputError, match="--resolution"):
        load(png([[0]]), "a.png")
    with pytest.raises(InputError, match=r"YAML file beside it, .*building\.yaml"):
        load_map(SHIPPED_MAPS["building"].with_suffix(".pgm"))


def test_a_robots_image_has_the_same_cells_without_its_yaml_file(load):
    bare = load_map(SHIPPED_MAPS["building"].with_suffix(".pgm"), 0.05)
    assert np.array_equal(bare.data, load_map("building").data)
    assert (bare.origin, bare.model) == ((0, 0, 0), {"preset": "robot"})
    coarse = load(png([[254, 205], [0, 255]]), "a.png", 2 * ROBOT_RADIUS_M)
    assert (coarse.data.tolist(), coarse.model) == ([[100, 0], [0, -1]], {"preset": "teaching"})
    assert ROBOT_WIDTH_M == 2 * ROBOT_RADIUS_M


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_thin_blurred_line_is_a_wall(load, kind):
    picture = Image.new("RGB", (240, 240), "white")
    ImageDraw.Draw(picture).line((100, 0, 140, 240), "black", 5)
    grid = load(saved(picture.reduce(4).save, kind), f"a.{kind}", 1)
    assert set(grid.data.ravel()) == {0, 100}
    assert Planner(grid, allow_unknown=True).plan((5, 30), (55, 30)).status == "no_path"


def test_a_resolution_is_only_for_a_map_with_no_scale(load):
    assert load(MOVING_AI, "a.map", 0.25).bounds() == (0, 0, 1, 0.75)
    for source in ("open", "building", SHIPPED_MAPS["building"]):
        with pytest.raises(InputError, match="its own scale"):
            load_map(source, 0.5)
    for resolution in (0, -1, float("nan"), "wide"):
        with pytest.raises(InputError, match="resolution must be"):
            load("S.G", resolution=resolution)


def test_an_unknown_suffix_is_read_by_its_content(load):
    files = map_server_files(load_map("u_wall"), "a")
    load(files["a.pgm"], "a.pgm", 1)
    assert load(files["a.yaml"], "a").same_as(load_map("u_wall"))
    with pytest.raises(InputError, match=r"save it as \.csv"):
        load(b"PK\3\4\0:", "a.xlsx")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"####\n..#.\n#..."),
        ("../a.csv", b"1,1,1,1\n0,0,1,0\n1,0,0,0"),
        ("C:\\maps\\a.npy", saved(np.save, WALLS)),
        ("/a.png", png(255 - 255 * WALLS)),
        ("a.map", MOVING_AI.encode()),
    ],
    ids=["maze", "csv", "npy", "png", "map"],
)
def test_an_upload_of_one_file(name, content):
    grid = read_uploaded({name: content}, 0.5)
    assert (grid.data.tolist(), grid.resolution, grid.name, grid.files) == (CELLS, 0.5, "a", ())


def test_an_upload_of_a_saved_map_as_two_files_or_as_a_zip():
    files, packed = map_server_files(load_map("u_wall"), "a"), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    for upload in (files, {"a.zip": packed.getvalue()}):
        grid = read_uploaded(upload)
        assert grid.same_as(load_map("u_wall"))
        assert (grid.start, grid.files) == ((3.5, 4.5), ())


def test_an_upload_never_reads_an_image_from_this_computer(tmp_path, monkeypatch):
    files = map_server_files(load_map("u_wall"), "a")
    (tmp_path / "a.pgm").write_bytes(files["a.pgm"])
    monkeypatch.chdir(tmp_path)
    for image in ("a.pgm", f"{tmp_path}/a.pgm", f"../{tmp_path.name}/a.pgm"):
        text = files["a.yaml"].replace(b"a.pgm", image.encode())
        with pytest.raises(InputError, match=r"^a\.yaml: the image .* is not among"):
            read_uploaded({"a.yaml": text, "other.png": png([[0]])})
        assert read_uploaded({"a.yaml": text, "a.pgm": png([[0]])}).data.tolist() == [[100]]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ([], "choose one map file"),
        (["a.txt", "b.txt"], "choose one map file"),
        (["a.yaml"], "^a.yaml: .*together with its image"),
        (["a.png"], "^a.png: .*--resolution"),
        (["a.zip"], "^a.zip: it cannot be unpacked"),
        (["open"], "^open: it is empty"),
        ([".."], "not a file name"),
        (["a\0.txt"], "not a file name"),
    ],
)
def test_an_upload_that_is_no_map_is_refused(names, cause):
    with pytest.raises(InputError, match=cause):
        read_uploaded(dict.fromkeys(names, b""))


@pytest.fixture
def scenarios(tmp_path):
    def scenarios(*rows):
        (tmp_path / "my a.map").write_text(MOVING_AI)
        (tmp_path / "a.scen").write_text("\n".join(["version 1", *rows, ""]))
        return read_scenarios(tmp_path / "a.scen")

    return scenarios


def test_scenarios_count_from_the_top_and_share_their_map(scenarios, tmp_path):
    (tmp_path / "near").mkdir()
    (tmp_path / "near/my a.map").write_text(MOVING_AI.replace("@", "."))
    first, second, third = scenarios(
        "0\tmaps/dao/my a.map\t4\t3\t0\t1\t3\t2\t4",
        "0 my a.map 4 3 1 1 1 2 1.0",
        "0 near/my a.map 4 3 0 0 1 1 1.41421",
    )
    assert first[1:] == ((0.5, 1.5), (3.5, 0.5), 4)
    assert Planner(first.grid).plan(first.start, first.goal).length == 4
    assert first.grid is second.grid
    assert not third.grid.data.any()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("", "no scenario"),
        ("0 my a.map 3 4 0 1 1 1 1", "line 2: it says 3 x 4 cells"),
        ("0 my a.map 4 3 0 1 1 3 1", r"goal \(1, 3\) is outside"),
        ("0 my a.map 4 3 0 1 1 1 nan", "finite"),
        ("0 my a.map 4 3 0 1", "a scenario is bucket"),
        ("0 maps/b.map 4 3 0 1 1 1 1", "put b.map beside"),
    ],
)
def test_a_broken_scenario_is_refused(scenarios, row, cause):
    with pytest.raises(InputError, match=cause):
        scenarios(row)
