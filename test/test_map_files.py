"""Map files as people really save them, and as they break them."""

import array
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from oracles import random_map, seeds
from PIL import Image

from astar_grid_planner import GridMap, InputError, load_map
from astar_grid_planner.grid.map_server import map_server_files

FIELDS = {
    "image": "map.png",
    "resolution": "0.05",
    "origin": "[0, 0, 0]",
    "negate": "0",
    "occupied_thresh": "0.65",
    "free_thresh": "0.196",
}
GREYS = np.array([[254, 205, 0]], dtype=np.uint8)


@pytest.fixture
def write(tmp_path):
    def write(picture=None, **changes):
        fields = {name: value for name, value in (FIELDS | changes).items() if value is not None}
        (picture or Image.fromarray(GREYS)).save(tmp_path / "map.png")
        path = tmp_path / "map.yaml"
        path.write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
        return path

    return write


def test_grey_205_is_unknown_or_else_the_user_is_told(write, caplog):
    assert load_map(write()).data.tolist() == [[0, -1, 100]]
    assert not caplog.text
    assert load_map(write(free_thresh=0.25)).data.tolist() == [[0, 0, 100]]
    assert "grey 205" in caplog.text
    assert "free_thresh: 0.196" in caplog.text


@pytest.mark.parametrize("mode", ["L", "RGB", "P", "RGBA", "LA"])
def test_every_pixel_format_gives_the_same_grid(write, mode):
    assert load_map(write(Image.fromarray(GREYS).convert(mode))).data.tolist() == [[0, -1, 100]]


def test_transparent_pixels_are_unknown(write, tmp_path):
    picture = Image.fromarray(GREYS).convert("RGBA")
    picture.putpixel((2, 0), (0, 0, 0, 254))
    assert load_map(write(picture)).data.tolist() == [[0, -1, -1]]
    Image.fromarray(GREYS).save(tmp_path / "keyed.png", transparency=254)
    assert load_map(write(image="keyed.png")).data.tolist() == [[-1, -1, 100]]


def test_16_bits_are_scaled_and_rows_are_flipped(write, tmp_path):
    (tmp_path / "deep.pgm").write_bytes(
        b"P5 1 3 65535\n" + struct.pack(">3H", 65535, 205 * 257, 300)
    )
    assert load_map(write(image="deep.pgm")).data.tolist() == [[100], [-1], [0]]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"mode": "Scale"}, [0, 45, 100]),
        ({"mode": "raw", "negate": 1}, [-1, -1, 40]),
        ({"negate": "true"}, [100, -1, 0]),
    ],
)
def test_modes_and_negate(write, fields, expected):
    picture = Image.fromarray(np.array([[254, 153, 40]], dtype=np.uint8))
    assert load_map(write(picture, **fields)).data.tolist() == [expected]


def test_numbers_in_any_spelling_and_a_windows_file(write):
    path = write(origin="[1e+03, -5e-2, 010]", image=r"C:\maps\map.png", resolution="\t.05 # m")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    grid = load_map(path)
    assert grid.origin == (1000, -0.05, 10)
    assert "beside the YAML" in grid.notes[0]


def test_a_file_and_a_topic_put_a_point_in_the_same_cell(write):
    from_file = load_map(write(Image.new("L", (30, 1))))
    from_topic = GridMap(from_file.data, array.array("f", [0.05])[0])
    assert from_file.cell_at((1.0, 0)) == from_topic.cell_at((1.0, 0)) == (19, 0)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"origin": "[0, 0, -nan]"}, "origin yaw"),
        ({"origin": "[0, 0]"}, "three numbers"),
        ({"origin": "[0, 0"}, "not valid YAML"),
        ({"resolution": "0,05"}, "with a point"),
        ({"image": None, "image:\xa0map.png\nx": "0"}, "no-break space"),
        ({"resolution": "0"}, "resolution"),
        ({"resolution": "0.05\nresolution: 0.1"}, "given twice"),
        ({"free_thresh": "19.6"}, "free_thresh must be from 0 to 1"),
        ({"negate": None}, "lacks the field negate"),
        ({"negate": "perhaps"}, "negate"),
        ({"mode": "binary"}, "mode"),
        ({"image": "gone.pgm"}, "gone.pgm does not exist"),
        ({"image": "map.yaml"}, "not a PGM"),
        ({"image": "[a]"}, "file name"),
        ({"astar_grid_planner": "{format: 2}"}, "format: 1"),
    ],
)
def test_a_broken_yaml_file_is_refused_by_name(write, fields, cause):
    with pytest.raises(InputError, match=cause):
        load_map(write(**fields))


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    crc = struct.pack(">I", zlib.crc32(chunk))
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + crc + b"\0\0\0\0IDAT"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"P5 10001 10000 255\n", "100 million"),
        (png_header(60000, 60000), "100 million"),
        (b"P5 10000 10000 255\n", "cut short"),
        (b"P2 2 2 255\n1 2 x 4", "damaged"),
        (b"", "not a PGM"),
    ],
)
def test_a_broken_or_huge_image_is_refused(write, tmp_path, content, cause):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_map(write(image="other"))


def test_moving_ai_maps(tmp_path):
    path = tmp_path / "a.map"
    path.write_bytes(b"type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.GS@\r\nOTW.")
    assert load_map(path).data.tolist() == [[100, 100, 100, 0], [0, 0, 0, 100]]
    for text, cause in (
        ("height 1\nwidth 2\nmap\n.x", "row 1, column 2"),
        ("height 2\nwidth 2\nmap\n..", "1 rows"),
        ("height 20000\nwidth 20000\nmap\n", "100 million"),
        ("hello", "begins with"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=cause):
            load_map(path)


@pytest.mark.parametrize("data", [[], [1, 2], [[0.5]], [[255]], [[np.nan]], [["a"]], [[0], [0, 0]]])
def test_data_that_is_no_map_is_refused(data):
    with pytest.raises(InputError):
        GridMap(data)


@given(seeds)
def test_a_saved_map_loads_as_it_was(tmp_path_factory, seed):
    grid, folder = random_map(seed, 0.0125), tmp_path_factory.mktemp("saved")
    grid.start, grid.goal = (1e-7, 0.25), (-3.5, 1.0, 2.0)
    for name, content in map_server_files(grid, "mój plan: 1").items():
        (folder / name).write_bytes(content)
    loaded = load_map(folder / "mój plan: 1.yaml")
    assert loaded.same_as(grid)
    assert (loaded.start, loaded.goal) == (grid.start, grid.goal)


def test_format_1_of_the_saved_ends_opens(write):
    grid = load_map(write(astar_grid_planner="{format: 1, start: [0.5, 1], goal: [2, 3, 1.5]}"))
    assert (grid.start, grid.goal) == ((0.5, 1), (2, 3, 1.5))
