"""The pinned packages that the site is made from. Each is fetched once, and checked every time."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CACHE = Path(__file__).resolve().parents[2] / "build" / "site-downloads"
PYTHON = "3.14"
"""The one in this Pyodide."""


class Download(NamedTuple):
    name: str
    version: str
    sha256: str
    platform: str = ""
    """Of a wheel on PyPI. With none, it is a package on npm."""


PYODIDE = Download(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
CODEMIRROR = Download(
    "codemirror", "5.65.21", "b26d9d7ae0f42e34b44a8f7667d29a3ab0d3df88d0e79c0dad39dc03ba43f6dc"
)
NUMPY = Download(
    "numpy",
    "2.6.0",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "pyemscripten_2026_0_wasm32",
)
# Only the plain Python of these two is used.
CYTHON = Download(
    "cython", "3.3.2", "93ebae3f7d1cd0ce5e49cdc8df2e83c54596fe2f1971767738efb78f43e4032b", "any"
)
PYYAML = Download(
    "pyyaml",
    "6.0.5",
    "33a42822785818bfb7622680a044ac602ff6552c4fd42b126d6ffeee0829e041",
    "manylinux2014_x86_64",
)


def fetched(download: Download) -> Path:
    pattern = f"{download.name}-{download.version}[.-]*"
    if not any(CACHE.glob(pattern)):
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            if subprocess.run(_command(download), cwd=folder, stdout=subprocess.DEVNULL).returncode:
                sys.exit(f"error: {download.name} {download.version} could not be downloaded")
            for file in Path(folder).glob(pattern):
                os.replace(file, CACHE / file.name)
    file = next(CACHE.glob(pattern))
    if hashlib.sha256(file.read_bytes()).hexdigest() != download.sha256:
        sys.exit(f"error: {file} is not the pinned file; delete it, and try again")
    return file


def _command(download: Download) -> list[str]:
    if download.platform:
        words = f"-m pip download -q --no-deps --only-binary :all: --python-version {PYTHON}"
        wheel = f"--platform {download.platform} {download.name}=={download.version}"
        return [sys.executable, *words.split(), *wheel.split()]
    if not (npm := shutil.which("npm")):
        sys.exit("error: npm is needed to download Pyodide and the editor; install Node.js")
    return [npm, "pack", "--silent", f"{download.name}@{download.version}"]
