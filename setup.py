"""One package for both colcon and pip. The `*_kernel.py` modules are compiled here."""

import re
import runpy
import sys
from glob import glob
from pathlib import Path

from setuptools import Extension, find_packages, setup

NAME = "astar_grid_planner"
NODES = (
    "astar_planner",
    "path_follower",
    "map_publisher",
    "open_rviz",
    "astar_lab",
    "smac_compare",
    "compare_batch",
    "base_driver",
    "base_watchdog",
    "sim_base",
)


def write_layout(folder: Path) -> None:
    """Give the kernels the whole numbers of layout.py as constants of C."""
    values = runpy.run_path(f"{NAME}/search/kernels/layout.py")
    lines = [f"    {name} = {value}\n" for name, value in values.items() if type(value) is int]
    text, path = "".join(["cdef enum:\n", *lines]), folder / "kernel_layout.pxd"
    if not path.exists() or path.read_text() != text:  # or every kernel would be compiled again
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def kernels() -> list[Extension]:
    """Without Cython 3 or a compiler, the same modules run as plain Python and say so."""
    try:
        import Cython
        from Cython.Build import cythonize
    except ImportError:
        return []
    if int(Cython.__version__.split(".")[0]) < 3:
        return []
    flags = [] if sys.platform == "win32" else ["-O3", "-g0"]
    write_layout(Path("build/cython"))
    extensions = cythonize(
        [
            Extension(".".join(Path(path).with_suffix("").parts), [path], extra_compile_args=flags)
            for path in sorted(glob(f"{NAME}/**/*_kernel.py", recursive=True))
        ],
        build_dir="build/cython",
        include_path=[".", "build/cython"],
        quiet=True,
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
        },
    )
    for extension in extensions:
        extension.optional = True
    return extensions


setup(
    name=NAME,
    version=re.findall(r'__version__ = "(.+)"', Path(NAME, "__init__.py").read_text())[0],
    description="A grid planner to learn from: exact, fast, and able to explain its answers",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=[f"{NAME}*"]),
    package_data={
        NAME: [
            "py.typed",
            "maps/*",
            "search/kernels/*.pxd",
            "web/static/*",
            "analysis/checker/starters/*",
        ]
    },
    ext_modules=kernels(),
    zip_safe=False,
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{part}", glob(f"{part}/*.*")) for part in ("launch", "config", "rviz")),
    ],
    install_requires=[
        "numpy",
        "scipy",
        "shapely>=2",
        "pillow>=9.2",
        "pyyaml",
        "matplotlib",
        "rich",
        "flask",
        "cython",
    ],
    # colcon runs pytest only if the test extra names it.
    extras_require={"test": ["pytest", "hypothesis"]},
    entry_points={
        "console_scripts": [
            f"astar-grid = {NAME}.cli.main:main",
            *(f"{node} = {NAME}.ros.main:{node}" for node in NODES),
        ]
    },
)
