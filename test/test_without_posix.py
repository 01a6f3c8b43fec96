"""Windows lacks some signals, functions and modules. Here they are taken away from our Python."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import astar_grid_planner

PACKAGE = Path(astar_grid_planner.__file__).parent
MODULES = ["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"]
NAMES = {
    "signal": """SIGALRM SIGCHLD SIGCONT SIGHUP SIGKILL SIGPIPE SIGPROF SIGQUIT SIGSTOP SIGTSTP
        SIGUSR1 SIGUSR2 SIGVTALRM SIGWINCH ITIMER_PROF ITIMER_REAL ITIMER_VIRTUAL alarm getitimer
        pause pthread_kill pthread_sigmask setitimer""".split(),  # noqa: SIM905
    "os": """O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fork geteuid getloadavg getpgid getuid killpg
        mkfifo nice sched_getaffinity setpgid setpriority setsid sysconf uname wait4""".split(),  # noqa: SIM905
}
WITHOUT_POSIX = f"""
import os, signal, sys
import flask, matplotlib.pyplot, rich.console, scipy.ndimage  # they know that this is not Windows
for module, names in {NAMES}.items():
    for name in names:
        vars(sys.modules[module]).pop(name, None)
sys.modules.update(dict.fromkeys({MODULES}))
"""
STOPPED = """
import time
from astar_grid_planner.ros import main
main.LAST_WORDS_S = 1
caught = main.catch_stop_signals()
signal.raise_signal(signal.SIGINT)
print(caught, flush=True)
time.sleep(600)
"""


def run(script: str, folder: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-c", WITHOUT_POSIX + script]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)


def test_ctrl_c_is_caught_and_a_process_that_is_stuck_is_ended(tmp_path: Path) -> None:
    ended = run(STOPPED, tmp_path)
    assert (ended.returncode, ended.stdout) == (1, "[2]\n")
    assert ended.stderr.startswith("Timeout (0:00:01)")


@pytest.mark.parametrize("line", ["plan building", "run u_wall --plot u.png", "explain two_doors"])
def test_a_command_runs(line: str, tmp_path: Path) -> None:
    script = f"from astar_grid_planner.cli.main import main; sys.exit(main({line.split()}))"
    ended = run(script, tmp_path)
    assert ended.returncode == 0, ended.stderr


def test_the_lab_serves_its_page(tmp_path: Path) -> None:
    script = """
from werkzeug.serving import BaseWSGIServer
from astar_grid_planner.cli.main import main

def ask_once(server):
    page = server.app.test_client().get("/", base_url=f"http://127.0.0.1:{server.port}")
    print("status", page.status_code)

BaseWSGIServer.serve_forever = ask_once
os.environ.update(HOME=os.getcwd(), XDG_STATE_HOME=os.getcwd(), XDG_DATA_HOME=os.getcwd())
sys.exit(main(["lab", "--no-browser", "--port", "0"]))
"""
    ended = run(script, tmp_path)
    assert ended.returncode == 0, ended.stderr
    assert "status 200" in ended.stdout


def unguarded(source: str) -> set[str]:
    """The POSIX names that a file uses and never asks for with `hasattr`."""
    used, asked = set(), set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name(module), name) if name in NAMES.get(module, ()):
                used.add(name)
            case ast.ImportFrom(module, aliases, 0) if module in NAMES:
                used |= {each.name for each in aliases} & set(NAMES[module])
            case ast.ImportFrom(module, _, 0) if module in MODULES:
                used.add(module)
            case ast.Import(aliases):
                used |= {each.name for each in aliases} & set(MODULES)
            case ast.Call(ast.Name("hasattr"), [_, ast.Constant(name)]):
                asked.add(name)
    return used - asked


def test_the_nodes_ask_before_they_use_a_posix_name() -> None:
    """Most nodes cannot be imported without ROS, so their source is read instead."""
    assert unguarded("import fcntl, os; os.nice(1)") == {"fcntl", "nice"}
    found = {path: unguarded(path.read_text("utf-8")) for path in PACKAGE.glob("ros/**/*.py")}
    assert len(found) > 20
    assert {path: names for path, names in found.items() if names} == {}
