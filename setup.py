"""One package for both colcon and pip. The `*_kernel.py` modules are compiled here."""

import re
import runpy
import sys
from contextlib import suppress
from glob import glob
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

NAME = "astar_grid_planner"
NODES = (
    "astar_planner",
    "path_follower",
    "map_publisher",
    "open_rviz",
    "astar_lab",
    "nav2_compare",
    "compare_batch",
    "base_driver",
    "base_watchdog",
    "sim_base",
    "astar_for_nav2",
    "astar_gateway",
    "nav2_status",
    "first_pose",
    "nav2_watcher",
)
LEAST_VERSIONS = {"cython": "3.0.8", "shapely": "2", "pillow": "9.2"}
RECENT_PACKAGES = [f"{name}>={least}" for name, least in LEAST_VERSIONS.items()]


def write_layout(folder: Path) -> None:
    """Give the kernels the whole numbers of layout.py as constants of C."""
    values = runpy.run_path(f"{NAME}/spaces/kernels/layout.py")
    lines = [f"    {name} = {value}\n" for name, value in values.items() if type(value) is int]
    text, path = "".join(["cdef enum:\n", *lines]), folder / "kernel_layout.pxd"
    if not path.exists() or path.read_text() != text:  # or every kernel would be compiled again
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def refuse_old_packages() -> None:
    """Ubuntu 22.04, which Humble runs on, has older ones than apt or rosdep can replace."""
    for name, least in LEAST_VERSIONS.items():
        with suppress(metadata.PackageNotFoundError):
            found = metadata.version(name)
            if numbers_of(found) < numbers_of(least):
                needed = " ".join(f'"{each}"' for each in (*RECENT_PACKAGES, "numpy<2"))
                sys.exit(f"{name} {found} is too old. Run: python3 -m pip install {needed}")


def numbers_of(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def kernels() -> list[Extension]:
    """Without Cython or a compiler, the same modules run as plain Python and say so."""
    flags = [] if sys.platform == "win32" else ["-O3", "-g0"]
    paths = sorted(glob(f"{NAME}/**/*_kernel.py", recursive=True)) if find_spec("Cython") else []
    return [
        Extension(".".join(Path(path).with_suffix("").parts), [path], extra_compile_args=flags)
        for path in paths
    ]


class BuildKernels(build_ext):
    """Translates to C in the build's own folder, so that colcon leaves the source as it is."""

    def run(self) -> None:
        refuse_old_packages()
        if not self.extensions:
            return
        from Cython.Build import cythonize

        folder = Path(self.build_temp, "cython").resolve()
        write_layout(folder)
        translated = cythonize(
            self.extensions,
            build_dir=str(folder),
            include_path=[".", str(folder)],
            quiet=True,
            compiler_directives={
                "language_level": 3,
                "boundscheck": False,
                "wraparound": False,
                "initializedcheck": False,
                "cdivision": True,
            },
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources, extension.optional = in_c.sources, True
            extension.extra_compile_args = in_c.extra_compile_args  # a kernel may add its own
        super().run()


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
            "maps/building.*",
            "spaces/kernels/*.pxd",
            "spaces/*/kernels/*.pxd",
            "web/static/*",
            "homework/checker/starters/*",
        ]
    },
    ext_modules=kernels(),
    cmdclass={"build_ext": BuildKernels},
    zip_safe=False,
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{part}", glob(f"{part}/*.*")) for part in ("launch", "config", "rviz")),
    ],
    install_requires=["numpy", "scipy", "pyyaml", "matplotlib", "rich", "flask", *RECENT_PACKAGES],
    # colcon runs pytest only if the test extra names it.
    extras_require={"test": ["pytest", "hypothesis"], "bag": ["rosbags>=0.10"]},
    entry_points={
        "console_scripts": [
            f"astar-grid = {NAME}.cli.main:main",
            *(f"{node} = {NAME}.ros.main:{node}" for node in NODES),
        ]
    },
)
