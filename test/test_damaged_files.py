"""A small file that stands for a huge one, or is damaged, gets a one-line refusal."""

import io
import json
import struct
import subprocess
import sys
import tracemalloc
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nav2_world import SOUTH_DOOR, captured, door, query_in
from PIL import Image

from astar_grid_planner import InputError, load_map
from astar_grid_planner.cli.main import main
from astar_grid_planner.maps.nav2.capture import INDEX, capture_bytes
from astar_grid_planner.maps.nav2.parameter_file import read_parameter_file
from astar_grid_planner.maps.uploads import read_uploaded

FIELDS = "image: m.pgm\nresolution: 0.05\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
YAML = FIELDS + "origin: [0, 0, 0]\n"
PGM = b"P5\n2 1\n255\n\0\xfe"
PARAMETERS = "planner_server:\n  ros__parameters:\n    planner_plugins: [GridBased]\n"
CAPTURE = capture_bytes(captured(previous=captured(query_in(door(SOUTH_DOOR)))))
LONG = 30 * 2**20
CAPPED = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from astar_grid_planner.cli.main import main
sys.exit(main())
"""


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_image(content):
    return zipped({"m.yaml": YAML, "m.pgm": content})


def picture(kind, greys=((0, 254),), **options):
    file = io.BytesIO()
    Image.fromarray(np.uint8(greys)).save(file, kind, **options)
    return file.getvalue()


def png_with(chunk_content, count, before):
    chunk = b"teSt" + chunk_content
    chunk = struct.pack(">I", len(chunk_content)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    plain = picture("PNG")
    at = plain.index(before) - 4
    return plain[:at] + chunk * count + plain[at:]


def capture_members():
    with zipfile.ZipFile(io.BytesIO(CAPTURE)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def capture_with(**fields):
    members = capture_members()
    index = json.loads(members[INDEX])
    index["query"] |= fields
    return zipped(members | {INDEX: json.dumps(index)})


def damaged_lzma():
    content = bytearray(zipped(capture_members(), zipfile.ZIP_LZMA))
    content[100:140] = bytes(40)
    return bytes(content)


def aliases(levels):
    rows = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(levels)]
    return "a0: &a0 x\n" + "".join(rows)


def one_list_many_times():
    names = ", ".join(f"k{n}: *list" for n in range(9000))
    return f"{PARAMETERS}list: &list [{'x,' * 20_000}]\nmany: {{{names}}}\n"


NOT_PIXELS = "too much that is not pixels"
CASES = {
    "aliases.yaml": ("map", lambda: aliases(11) + FIELDS + "origin: *a11", "100,000 values"),
    "list.yaml": ("plan open --params", one_list_many_times, "100,000 values"),
    "text.yaml": (
        "plan open --params",
        lambda: f"{PARAMETERS}a: &a {'x' * 500_000}\nb: [{'*a,' * 9000}]",
        "4,000,000 characters",
    ),
    "name.yaml": (
        "plan open --params",
        lambda: (
            f"{PARAMETERS}    ? {'x' * 500_000}\n    : {{{', '.join(map(str, range(9000)))}}}\n"
        ),
        "full name",
    ),
    "deep.yaml": ("plan open --params", lambda: "a: " + "[" * 900 + "]" * 900, "50 levels"),
    "chain.yaml": (
        "map",
        lambda: "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99)) + YAML,
        "50 levels",
    ),
    "bzip2.zip": (
        "map",
        lambda: zipped({"m.yaml": YAML + " " * 2**20, "m.pgm": PGM}, zipfile.ZIP_BZIP2),
        "unusual method",
    ),
    "lzma.zip": ("map", damaged_lzma, "unusual method"),
    "folders.zip": ("map", lambda: zipped({"m.yaml": YAML, "a/" * 32_000: ""}), "500 characters"),
    "zigzag.zip": (
        "explain",
        lambda: capture_with(raw_path=[[-480, -480], [480, 480]] * 10_000),
        "raw_path is longer than 200,000 cells",
    ),
    "poses.zip": ("explain", lambda: capture_with(raw_path=[[0, 0]] * 400_000), "1,000,000 values"),
    "comment.zip": ("map", lambda: with_image(b"P5\n#" + b"x" * LONG + PGM[2:]), NOT_PIXELS),
    "spaces.zip": (
        "map",
        lambda: with_image(b"P2\n2 1\n255\n" + b" " * LONG + b"0 254"),
        NOT_PIXELS,
    ),
    "comments.zip": ("map", lambda: with_image(b"P2 999 999 255\n" + b"#\n" * 10**7), NOT_PIXELS),
    "chunk.zip": ("map", lambda: with_image(png_with(bytes(LONG), 1, b"IDAT")), NOT_PIXELS),
    "chunks.zip": ("map", lambda: with_image(png_with(b"", 10**6, b"IEND")), NOT_PIXELS),
    "padding.zip": (
        "map",
        lambda: with_image(picture("JPEG").replace(b"\xff\xdb", b"\xff" * 10**6 + b"\xdb", 1)),
        NOT_PIXELS,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_in_one_line_under_a_cap_on_memory(name, tmp_path):
    words, make, cause = CASES[name]
    content = make()
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    command = [sys.executable, "-c", CAPPED, *words.split(), name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.startswith(f"error: {name}: ") and cause in line


def test_a_member_that_is_larger_than_its_zip_file_states_is_not_unpacked():
    content = zipped({INDEX: b" " * 100 * 2**20})
    content = content.replace(struct.pack("<I", 100 * 2**20), struct.pack("<I", 9))
    tracemalloc.start()
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_uploaded({"a.zip": content})
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 80 * 2**20


@given(st.sampled_from([CAPTURE, with_image(picture("PNG"))]), st.integers(0, 600), st.binary())
def test_any_damage_to_a_zip_file_gives_a_map_or_an_input_error(content, from_end, damage):
    at = max(len(content) - from_end, 0)
    try:
        assert read_uploaded({"a.zip": content[:at] + damage + content[at + len(damage) :]}).width
    except InputError as error:
        assert str(error).startswith("a.zip: ")


def test_aliases_and_comments_of_a_usual_size_are_read(tmp_path):
    (tmp_path / "m.pgm").write_bytes(b"P5\n" + b"# made by a robot\n" * 1000 + PGM[3:])
    (tmp_path / "m.yaml").write_text(f"{FIELDS}here: &here [1, 2, 0]\norigin: *here")
    grid = load_map(tmp_path / "m.yaml")
    assert (grid.data.tolist(), grid.origin) == ([[100, 0]], (1, 2, 0))
    costmap = "global_costmap/global_costmap:\n  ros__parameters:\n    <<: *body\n"
    (tmp_path / "p.yaml").write_text(f"body: &body {{robot_radius: 0.3}}\n{costmap}")
    assert read_parameter_file(tmp_path / "p.yaml").of_costmap("robot_radius") == 0.3


@pytest.mark.parametrize(
    "save",
    [
        lambda greys: picture("TIFF", greys, compression="tiff_lzw"),
        lambda greys: picture("BMP", np.dstack([greys] * 3)),
        lambda greys: picture("GIF", greys),
        lambda greys: b"P5 600 600 254\n" + greys.tobytes(),
        lambda greys: b"P3 600 600 255\n" + b"".join(b"%07d\n" % g * 3 for g in greys.ravel()),
    ],
    ids=["tiff", "bmp", "gif", "one read for each pixel", "text"],
)
def test_the_limit_leaves_room_for_the_pixels_of_any_image(save):
    walls = np.random.default_rng(0).random((600, 600)) < 0.5
    grid = read_uploaded({"a.zip": with_image(save(np.uint8(254 * ~walls)))})
    assert np.array_equal(grid.data[::-1] == 100, walls)


def test_a_name_in_a_file_cannot_break_the_error_into_lines(tmp_path, capsys):
    (tmp_path / "m.yaml").write_text(YAML.replace("m.pgm", '"a\\nb\\e[2J"'))
    assert main(["map", str(tmp_path / "m.yaml")]) == 2
    assert capsys.readouterr().err.endswith("a?b?[2J does not exist\n")
