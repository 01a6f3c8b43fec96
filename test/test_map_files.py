"""Map files as people really save them, and as they break them."""

import array
import struct
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import random_map, seeds
from PIL import Image

from astar_grid_planner import GridMap, InputError, Planner, load_map
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.planning.suggested_ends import choose_ends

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


def half_seen_hall():
    """6 x 3 m. The right half was never seen, and a wall leaves a way only through that half."""
    greys = np.full((60, 120), 254, dtype=np.uint8)
    greys[:, 60:], greys[29:31, :60] = 205, 0
    return greys


def test_grey_205_stays_free_in_data_but_is_unknown_to_every_model_but_nav2s(write, caplog):
    grid = load_map(write(Image.fromarray(half_seen_hall()), free_thresh=0.25))
    assert not (grid.data == -1).any()
    assert "grey 205" in caplog.text
    assert "free_thresh: 0.196" in caplog.text
    ends = (1.0, 0.7), (1.0, 2.3)
    for preset in ("teaching", "octile", "robot"):
        planner = Planner(grid, preset)
        assert planner.plan(*ends).status == "no_path"
        assert "in unknown space" in planner.plan(ends[0], (5, 1)).message
        assert max(x for x, _ in choose_ends(planner)) < 3
    assert Planner(grid, "smac2d").plan((4, 1), (5, 1)).cost == pytest.approx(1)
    planner = Planner(grid, "robot")
    grid.unseen = None
    assert planner.updated(grid).plan(*ends).found


@pytest.mark.parametrize("fields", [{"mode": "scale"}, {"negate": 1, "free_thresh": 0.25}], ids=str)
def test_that_grey_is_unknown_under_other_modes_too(write, fields):
    greys = ~half_seen_hall() if "negate" in fields else half_seen_hall()
    grid = load_map(write(Image.fromarray(greys), **fields))
    assert (Planner(grid).costmap.unknown == (half_seen_hall() == 205)).all()


def test_a_model_typed_by_hand_needs_no_format(write):
    grid = load_map(write(**{"astar-grid-planner": "{model: {radius_m: 3e-1}}"}))
    assert Planner(grid).settings.model == "robot (radius_m=0.3)"


def test_grey_205_is_the_floor_where_nothing_is_brighter_and_stray_pixels_get_no_note(write):
    grey_floor, white_floor = np.full((2, 40, 40), [[[205]], [[254]]], dtype=np.uint8)
    grey_floor[5, 5:8], white_floor[5, 5:8] = 254, 205
    for greys in (grey_floor, white_floor):
        grid = load_map(write(Image.fromarray(greys), free_thresh=0.25))
        assert Planner(grid, "teaching").plan((0.1, 0.1), (1.5, 0.1)).found
        assert grid.notes == []


@pytest.mark.parametrize(
    ("kind", "white"),
    [(np.float32, 1), (np.float32, 255), (np.int32, 255), (np.int32, 65535)],
)
def test_floats_and_32_bits_give_the_same_grid(write, tmp_path, kind, white):
    Image.fromarray((GREYS * (white / 255)).astype(kind)).save(tmp_path / "deep.tif")
    assert load_map(write(image="deep.tif")).data.tolist() == [[0, -1, 100]]


@pytest.mark.parametrize("values", [[0, 50, 100], [-1, 0, 1], [0, np.nan, 1]])
def test_floats_with_no_clear_white_are_refused(write, tmp_path, values):
    Image.fromarray(np.float32([values])).save(tmp_path / "deep.tif")
    with pytest.raises(InputError, match="not clear which value is white"):
        load_map(write(image="deep.tif"))


@pytest.mark.parametrize("quality", [75, 95])
@pytest.mark.parametrize("free_thresh", [0.196, 0.25])
def test_jpeg_noise_makes_no_unknown_cell_free(write, tmp_path, quality, free_thresh):
    picture = Image.fromarray(np.pad(half_seen_hall(), 3)[1:])
    picture.save(tmp_path / "map.jpg", quality=quality)
    clean, lossy = (
        Planner(load_map(write(picture, image=name, free_thresh=free_thresh)), "teaching")
        for name in ("map.png", "map.jpg")
    )
    assert (lossy.costmap.blocked == clean.costmap.blocked).all()


def test_a_transparent_floor_is_named_as_the_cause(write):
    picture = Image.new("RGBA", (20, 20))
    picture.putpixel((5, 5), (0, 0, 0, 255))
    with pytest.raises(InputError, match=r"no free cell.*floor is transparent"):
        choose_ends(Planner(load_map(write(picture))))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_comment_in_any_encoding(write, encoding):
    path = write()
    path.write_bytes(f"# Küche \u2013 5 cm, 90°\n{path.read_text()}".encode(encoding))
    assert load_map(path).data.tolist() == [[0, -1, 100]]


def test_a_zip_file_opens_even_after_a_mac_has_packed_it_again(tmp_path):
    path = tmp_path / "saved (1).zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in map_server_files(load_map("u_wall"), "mine").items():
            archive.writestr(f"maps/{name}", content)
            archive.writestr(f"__MACOSX/maps/._{name}", b"\0")
    assert load_map(path).same_as(load_map("u_wall"))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("other.yaml", "")
    with pytest.raises(InputError, match="it holds 2"):
        load_map(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(InputError, match="cannot be unpacked"):
        load_map(path)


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
        ({"astar_grid_planner": "{format: 3}"}, "a later version"),
        ({"astar_grid_planner": "{format: 1, model: {radius_m: 1}}"}, "write `format: 2`"),
        ({"astar_grid_planner": "{radius_m: 1}"}, "has no radius_m"),
        ({"astar_grid_planner": "{format: 2, model: robot}"}, "model must hold settings"),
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


@given(seeds, st.booleans())
def test_a_saved_map_loads_as_it_was(tmp_path_factory, seed, has_unseen):
    grid, folder = random_map(seed, 0.0125), tmp_path_factory.mktemp("saved")
    if has_unseen:
        grid.data = np.pad(np.where(grid.data > 0, 100, grid.data), 2)
        grid.unseen = (grid.data == 0) & (np.arange(grid.width) % 3 == 0)
    grid.start, grid.goal = (1e-7, 0.25), (-3.5, 1.0, 2.0)
    grid.model = {"preset": "octile", "radius_m": 1e-5, "neighbours": 4, "smooth": True}
    for name, content in map_server_files(grid, "mój plan: 1").items():
        (folder / name).write_bytes(content)
    loaded = load_map(folder / "mój plan: 1.yaml")
    assert loaded.same_as(grid)
    assert (loaded.start, loaded.goal, loaded.model) == (grid.start, grid.goal, grid.model)


SAVED = """image: mud.pgm
mode: raw
resolution: 0.5
origin: [1.0, -2.0, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
astar_grid_planner:
  format: {}
  start: [1.25, -1.75]
  goal: [2.25, -1.75, 1.5]
"""


@pytest.mark.parametrize(
    ("text", "model", "length_m"),
    [
        (SAVED.format(1), "teaching", 1),
        (
            SAVED.format(2) + "  model: {preset: teaching, cell_values: terrain, cost_weight: 5.0}",
            "teaching (cell_values=terrain, cost_weight=5.0)",
            2,
        ),
    ],
    ids=["format 1", "format 2"],
)
def test_each_format_of_the_saved_map_opens_whole(tmp_path, text, model, length_m):
    (tmp_path / "mud.yaml").write_text(text)
    (tmp_path / "mud.pgm").write_bytes(b"P5\n4 2\n255\n" + bytes([0, 0, 0, 255, 0, 60, 0, 100]))
    grid = load_map(tmp_path / "mud.yaml")
    assert grid.data.tolist() == [[0, 60, 0, 100], [0, 0, 0, -1]]
    assert (grid.resolution, grid.origin) == (0.5, (1, -2, 0))
    assert (grid.start, grid.goal) == ((1.25, -1.75), (2.25, -1.75, 1.5))
    result = Planner(grid).plan(grid.start, grid.goal)
    assert (result.model, result.length) == (model, length_m)


def test_a_bad_setting_in_a_saved_model_is_named(write):
    grid = load_map(write(astar_grid_planner="{format: 2, model: {radius_m: wide}}"))
    with pytest.raises(InputError, match="in the model of the map map: radius_m must be"):
        Planner(grid)
