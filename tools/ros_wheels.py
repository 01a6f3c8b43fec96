"""Make a Python with real rclpy from wheels, in a private folder. The system is not changed.

The wheels are for x86-64 only. On Arm they run under qemu, with Debian 13's amd64 Python,
and Zig's C compiler makes kernels for that Python.
"""

import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

LOCK = Path(__file__).with_suffix(".txt")
OTHER_PACKAGES = ("numpy", "scipy", "shapely", "pillow", "pyyaml", "cython", "pytest", "hypothesis")
SUITE = "trixie"  # under Debian 12's qemu, separate processes never find each other
ZIG = "ziglang==0.17.1"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def debian_address() -> str:
    listing = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    addresses = subprocess.check_output(listing, text=True).split()
    if not addresses:
        sys.exit("On Arm this needs Debian's apt sources (run apt-get update), or a sourced ROS 2.")
    return addresses[0]


def unpack(packages: list[str], architecture: str, root: Path, with_dependencies: bool) -> None:
    state = root.with_name(f"apt-{architecture}")
    for folder in ("lists/partial", "archives/partial", "none"):
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    (state / "sources.list").write_text(
        f"deb [signed-by={KEYRING}] {debian_address()} {SUITE} main\n"
    )
    options = {
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "none",
        "APT::Architecture": architecture,
        "APT::Architectures::": architecture,
        "APT::Sandbox::User": "root",
        "Debug::NoLocking": "true",
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in options.items())]
    fetch = (
        ["install", "--download-only", "--no-install-recommends"]
        if with_dependencies
        else ["download"]
    )
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, *fetch, *packages], check=True, cwd=state / "archives")
    for package in state.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
    shutil.rmtree(state)


def make_emulated_venv(folder: Path) -> None:
    root, qemu = folder / "amd64", folder / "qemu"
    unpack(["qemu-user"], "arm64", qemu, with_dependencies=False)
    unpack(["python3.13", "libstdc++6"], "amd64", root, with_dependencies=True)
    for name in ("lib", "lib64"):
        (root / name).symlink_to(f"usr/{name}")
    (folder / "pyvenv.cfg").write_text(f"home = {root}/usr/bin\nversion = 3.13\n")
    python = folder / "bin" / "python"
    python.parent.mkdir()
    words = [qemu / "usr/bin/qemu-x86_64", "-L", root, "-0", python, root / "usr/bin/python3.13"]
    write_script(python, f'{quoted(words)} "$@"')


def make_cross_compiler(folder: Path) -> None:
    """`bin/cross-python setup.py` compiles for the emulated Python, at this machine's speed."""
    tools, cc = folder / "cross", folder / "bin/cc"
    unpack(["libpython3.13-dev"], "amd64", tools, with_dependencies=False)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--target", tools]
    subprocess.run([*install, "--python", sys.executable, ZIG, "setuptools>=76"], check=True)
    headers = [f"-I{tools}/usr/include/{name}" for name in ("python3.13", "")]
    words = [tools / "ziglang/zig", "cc", "-target", "x86_64-linux-gnu", *headers]
    write_script(cc, f'{quoted(words)} "$@" -O1')  # -O3 takes longer than it would save
    settings = {
        "PYTHONPATH": tools,
        "ZIG_GLOBAL_CACHE_DIR": tools / "cache",
        "ZIG_LOCAL_CACHE_DIR": tools / "cache",
        "CC": shlex.quote(str(cc)),
        "CFLAGS": "-DNDEBUG -fwrapv -w",
        "LDSHARED": quoted([cc, "-shared"]),
        "SETUPTOOLS_EXT_SUFFIX": ".cpython-313-x86_64-linux-gnu.so",
    }
    words = ["env", *(f"{name}={value}" for name, value in settings.items()), sys.executable]
    write_script(folder / "bin/cross-python", f'{quoted(words)} "$@"')


def quoted(words: list[str | Path]) -> str:
    return shlex.join(map(str, words))


def write_script(path: Path, command: str) -> None:
    path.write_text(f"#!/bin/sh\nexec {command}\n")
    path.chmod(0o755)


def main(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if platform.machine() == "x86_64":
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    else:
        make_emulated_venv(folder)
        make_cross_compiler(folder)
    # empy comes as source only, and uv cannot build under emulation. Its wheel suits any Python.
    empy = next(line for line in LOCK.read_text().splitlines() if line.startswith("empy=="))
    subprocess.run([sys.executable, "-m", "pip", "wheel", "-q", "-w", folder, empy], check=True)
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--find-links", folder]
    packages = ["-r", LOCK, *OTHER_PACKAGES]
    subprocess.run([*install, "--python", folder / "bin/python", *packages], check=True)


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent / ".ros-wheels")
