"""One package for both colcon and pip. The `*_kernel.py` modules are compiled here."""

import os
import re
import runpy
import shutil
import sys
from contextlib import suppress
from glob import glob
from hashlib import sha256
from importlib import metadata
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import ClassVar

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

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
SHARED = f"{NAME}._cython_shared"
"""Cython's code for arrays and functions. Before Cython 3.1, each kernel has its own copy."""
MUST_COMPILE = os.environ.get("ASTAR_GRID_REQUIRE_KERNELS") == "1"
"""Set for a wheel that others will install. A student's own install may do without a compiler."""
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "auto_pickle": False,  # nothing uses the code that these two would add, a fifth of the whole
    "binding": False,
}


def prepare_folder(folder: Path, options: dict[str, object]) -> None:
    """Give the kernels the whole numbers of layout.py as constants of C.

    Cython overlooks a change of these, of the options, or of another kernel's .pxd file.
    So after such a change the folder is emptied, and every kernel is compiled again.
    """
    values = runpy.run_path(f"{NAME}/spaces/kernels/layout.py")
    lines = [f"    {name} = {value}\n" for name, value in values.items() if type(value) is int]
    declarations = [path.read_bytes() for path in sorted(Path(NAME).rglob("*.pxd"))]
    digest = sha256(repr((options, declarations)).encode()).hexdigest()
    text, path = "".join([f"# {digest}\ncdef enum:\n", *lines]), folder / "kernel_layout.pxd"
    if not path.exists() or path.read_text() != text:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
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


def can_share() -> bool:
    import Cython

    return numbers_of(Cython.__version__) >= [3, 1]


def extension(path: str) -> Extension:
    flags = ["-O3", "-g0"]
    return Extension(".".join(Path(path).with_suffix("").parts), [path], extra_compile_args=flags)


def kernels() -> list[Extension]:
    """Without Cython or a compiler, the same modules run as plain Python and say so."""
    paths = sorted(glob(f"{NAME}/**/*_kernel.py", recursive=True)) if find_spec("Cython") else []
    if MUST_COMPILE and not paths:
        sys.exit("error: ASTAR_GRID_REQUIRE_KERNELS is set, and Cython is not installed")
    return list(map(extension, paths))


class BuildKernels(build_ext):
    """Translates to C in the build's own folder, so that colcon leaves the source as it is."""

    user_options: ClassVar = [*build_ext.user_options, ("unshared", None, "make no shared module")]
    boolean_options: ClassVar = [*build_ext.boolean_options, "unshared"]
    unshared = False

    def finalize_options(self) -> None:
        modules = self.distribution.ext_modules
        if modules and not self.unshared and can_share() and modules[-1].name != SHARED:
            modules.append(extension(SHARED.replace(".", "/") + ".c"))
        super().finalize_options()
        self.parallel = self.parallel or min(os.cpu_count() or 1, len(modules))

    def run(self) -> None:
        refuse_old_packages()
        if not self.extensions:
            return
        if not getattr(self, "editable_mode", False):
            self.compile()
            return
        # pip's folders for this are temporary, so each install would compile everything again.
        pips = self.build_temp, self.build_lib
        self.build_temp, self.build_lib = "build/editable/temp", "build/editable/lib"
        self.compile()
        self.build_temp, self.build_lib = pips

    def build_extension(self, ext: Extension) -> None:
        if self.compiler.compiler_type == "msvc":
            ext.extra_compile_args = []  # ours and the kernels' own flags are for GCC and Clang
        super().build_extension(ext)

    def compile(self) -> None:
        self.translate()
        folders = [self.build_lib, "."] if self.inplace else [self.build_lib]
        try:
            super().run()
        except (BaseError, CCompilerError) as error:
            if MUST_COMPILE:
                raise
            # Compiled kernels call each other and the shared module, so it is all or none.
            for folder, each in product(folders, self.extensions):
                Path(folder, self.get_ext_filename(each.name)).unlink(missing_ok=True)
            self.extensions = []
            text = "warning: the kernels are not compiled, and will run as slow plain Python"
            print(f"{text}: {error}", file=sys.stderr)  # colcon would not show `self.warn`

    def translate(self) -> None:
        from Cython.Build import cythonize

        folder = Path(self.build_temp, "cython").resolve()
        options: dict[str, object] = {"compiler_directives": dict(DIRECTIVES)}
        if self.extensions[-1].name == SHARED:
            options["shared_utility_qualified_name"] = SHARED
        prepare_folder(folder, options)
        translated = cythonize(
            self.extensions,
            build_dir=str(folder),
            include_path=[".", str(folder)],
            quiet=True,
            nthreads=self.parallel,
            **options,
        )
        for each, in_c in zip(self.extensions, translated, strict=True):
            each.sources = in_c.sources
            each.extra_compile_args = in_c.extra_compile_args  # a kernel may add its own


# On macOS and Windows, each process that Cython starts reads this file again under this name.
if __name__ != "__mp_main__":
    source = Path(NAME, "__init__.py").read_text(encoding="utf-8")
    setup(
        name=NAME,
        version=re.findall(r'__version__ = "(.+)"', source)[0],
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
            *(
                (f"share/{NAME}/{part}", glob(f"{part}/*.*"))
                for part in ("launch", "config", "rviz")
            ),
        ],
        install_requires=[
            "numpy",
            "scipy",
            "pyyaml",
            "matplotlib",
            "rich",
            "flask",
            *RECENT_PACKAGES,
        ],
        # colcon runs pytest only if the test extra names it.
        extras_require={"test": ["pytest", "hypothesis"], "bag": ["rosbags>=0.10"]},
        entry_points={
            "console_scripts": [
                f"astar-grid = {NAME}.cli.main:main",
                *(f"{node} = {NAME}.ros.main:{node}" for node in NODES),
            ]
        },
    )
