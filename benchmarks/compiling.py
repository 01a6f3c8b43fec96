"""Time the compile of an install, with Cython's shared module and without it.

Both builds go to a temporary folder. The first needs Cython 3.1 or later.
"""

import os
import subprocess
import sys
import time
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from common import print_table, report

ROOT = Path(__file__).resolve().parent.parent


class Times(NamedTuple):
    processor_s: float
    wall_s: float


def build(folder: str, *options: str) -> Times:
    words = "--quiet", "build_ext", "--build-temp", f"{folder}/temp", "--build-lib", f"{folder}/lib"
    before, began_s = os.times(), time.perf_counter()
    subprocess.run([sys.executable, "setup.py", *words, *options], cwd=ROOT, check=True)
    after, wall_s = os.times(), time.perf_counter() - began_s
    if not any(Path(folder, "lib").rglob(f"*_kernel{EXTENSION_SUFFIXES[0]}")):
        sys.exit("Nothing was compiled. This needs Cython and a C compiler.")
    user_s = after.children_user - before.children_user
    return Times(user_s + after.children_system - before.children_system, wall_s)


def main() -> None:
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        shared, again, unshared = build(first), build(first), build(second, "--unshared")
    builds = {"With the shared module": shared, "Again, with no change": again, "Without": unshared}
    print_table(
        ["Build", "Processor time", "Wall time"],
        ([name, *(f"{each:.1f} s" for each in times)] for name, times in builds.items()),
    )
    share, cores = shared.processor_s / unshared.processor_s, shared.processor_s / shared.wall_s
    print(f"The shared module leaves {share:.2f} of the work, and {cores:.1f} cores are busy.\n")
    report(
        {
            "the shared module leaves at most a third of the processor time": share <= 1 / 3,
            "at least 1.5 cores are busy, if there are two": cores >= 0.75 * min(os.cpu_count(), 2),
            "a second build takes at most a tenth": again.processor_s <= shared.processor_s / 10,
        }
    )


if __name__ == "__main__":
    main()
