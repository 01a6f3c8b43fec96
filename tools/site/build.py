"""Write the lab as a static site: the page, our Python, and Pyodide to run it."""

import argparse
import hashlib
import io
import json
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import Any

from downloads import CODEMIRROR, CYTHON, NUMPY, PYODIDE, PYYAML, Download, fetched

import astar_grid_planner
from astar_grid_planner.errors import InputError
from astar_grid_planner.homework.assignment.assignment_file import read_assignment
from astar_grid_planner.homework.assignment.handout import USUAL_NAME, handout
from astar_grid_planner.web.lesson_routes import lesson_routes

PACKAGE = Path(astar_grid_planner.__file__).parent
NOT_IN_A_BROWSER = ("ros/", "cli/", "web/static/")
OUR_SUFFIXES = (".py", ".txt", ".yaml", ".pgm")
PLAIN_PYTHON = {CYTHON: ("cython.py", "Cython/__init__.py", "Cython/Shadow.py"), PYYAML: ("yaml/",)}
# Some servers do not know that .mjs is JavaScript.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
}
EDITOR_FILES = (
    "lib/codemirror.js",
    "mode/python/python.js",
    "addon/edit/matchbrackets.js",
    "addon/comment/comment.js",
)
ON_DEMAND = {"scipy": "scipy", "shapely": "shapely", "PIL": "pillow"}
"""For each module: its package in Pyodide's own distribution."""
DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE.version}/full/"
SITE_TAGS = """<meta name="site" content="site.json">
  <meta http-equiv="Content-Security-Policy" content="default-src 'self'; img-src data:">"""
NOTICE = f"""This site holds astar_grid_planner {astar_grid_planner.__version__} (Apache-2.0).
It holds Pyodide {PYODIDE.version} (MPL-2.0; its source is at github.com/pyodide/pyodide), with
Python (PSF-2.0) and numpy (BSD-3-Clause), and parts of Cython (Apache-2.0), PyYAML (MIT) and
CodeMirror (MIT).
"""


def site_files(assignment: Path | None, packages: str) -> dict[str, bytes]:
    numpy = fetched(NUMPY)
    files = {f"static/{f.name}": f.read_bytes() for f in (PACKAGE / "web" / "static").iterdir()}
    for file in (Path(__file__).parent / "static").iterdir():
        files[f"static/site/{file.name}"] = file.read_bytes()
    page = (
        files.pop("static/index.html").decode().replace('<meta name="site" content="">', SITE_TAGS)
    )
    pyodide = _from_npm(PYODIDE, *PYODIDE_FILES, "pyodide-lock.json")
    *scripts, style, licence = _from_npm(
        CODEMIRROR, *EDITOR_FILES, "lib/codemirror.css", "LICENSE"
    ).values()
    large = {f"python/{new}": pyodide[old] for old, new in PYODIDE_FILES.items()}
    large |= {f"python/{numpy.name}": numpy.read_bytes(), "python/lab.zip": _our_python(assignment)}
    site = {
        "ready": {"start": {"starts_with_lesson": True}, "lesson": lesson_routes()["lesson"]({})},
        "sizes": {name: len(content) for name, content in large.items() if name[-3:] != ".js"},
        "version": hashlib.sha256(large["python/lab.zip"]).hexdigest()[:12],
        "lock": _lock(json.loads(pyodide["pyodide-lock.json"]), numpy.name),
        "own_packages": ["numpy"],
        "on_demand": ON_DEMAND,
        "packages_at": packages.removesuffix("/") + "/",
    }
    return (
        files
        | large
        | {
            "index.html": page.encode(),
            "site.json": json.dumps(site, separators=(",", ":")).encode(),
            "editor/codemirror.js": b"\n".join(scripts),
            "editor/codemirror.css": style,
            "LICENCES.txt": b"\n\n".join(
                [
                    NOTICE.encode(),
                    licence,
                    *_licences(PYYAML),
                    (PACKAGE.parent / "LICENSE").read_bytes(),
                ]
            ),
        }
    )


def _from_npm(download: Download, *names: str) -> dict[str, bytes]:
    with tarfile.open(fetched(download)) as archive:
        files = {name: archive.extractfile(f"package/{name}") for name in names}
        return {name: file.read() for name, file in files.items() if file}


def _licences(download: Download) -> list[bytes]:
    with zipfile.ZipFile(fetched(download)) as wheel:
        return [wheel.read(name) for name in wheel.namelist() if name.endswith("LICENSE")]


def _our_python(assignment: Path | None) -> bytes:
    """With the students' copy of the assignment, which has no secrets in it."""
    files = {}
    for file in sorted(PACKAGE.rglob("*")):
        name = file.relative_to(PACKAGE).as_posix()
        if file.suffix in OUR_SUFFIXES and not name.startswith(NOT_IN_A_BROWSER):
            files[f"{PACKAGE.name}/{name}"] = file.read_bytes()
    for download, starts in PLAIN_PYTHON.items():
        with zipfile.ZipFile(fetched(download)) as wheel:
            names = [n for n in wheel.namelist() if n.startswith(starts) and n.endswith(".py")]
            files |= {name: wheel.read(name) for name in names}
    if assignment:
        read = read_assignment(assignment)
        for place, content in handout(read, assignment, read.file or USUAL_NAME).items():
            files[f"handout/{place.as_posix()}"] = content
    with io.BytesIO() as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():  # with no date, so each build is the same
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()


def _lock(lock: dict[str, Any], numpy_file: str) -> dict[str, Any]:
    """Pyodide's list of packages, cut down to ours. It checks each download against it."""
    packages = {name: lock["packages"][name] for name in ON_DEMAND.values()}
    ours = {"file_name": numpy_file, "sha256": NUMPY.sha256, "version": NUMPY.version}
    return lock | {"packages": packages | {"numpy": lock["packages"]["numpy"] | ours}}


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """It replaces only the folders that are its own."""
    for name in {name.partition("/")[0] for name in files if "/" in name}:
        if (folder / "site.json").exists():
            shutil.rmtree(folder / name, ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--assignment", help="a lecturer's assignment, to be written in the page")
    parser.add_argument("--packages", help="where SciPy, shapely and Pillow are fetched from")
    options = parser.parse_args()
    assignment = Path(options.assignment).expanduser() if options.assignment else None
    try:
        files = site_files(assignment, options.packages or DISTRIBUTION)
        write_site(options.folder, files)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"The site is in {options.folder}, and has {sum(map(len, files.values())) / 1e6:.1f} MB.")
    print(f"Try it with: python3 -m http.server --bind 127.0.0.1 -d {options.folder}")


if __name__ == "__main__":
    main()
