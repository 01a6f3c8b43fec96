import os
import signal
import sys
import threading
import uuid
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent
# colcon runs pytest from the source folder. Test the installed package, which is compiled.
sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT] + [str(ROOT)]
# With these, rich takes a test's pipe for a terminal: it adds colours, and folds wide tables.
for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
    os.environ.pop(name, None)
# A shell's background job ignores Ctrl-C, and so would each process that a test stops with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("EXAMPLES", 80)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("ASTAR_GRID_DATA", ROOT.parent / "shared"))
    if not (folder / "maps" / "expected.json").is_file():
        pytest.skip(f"the public maps and recorded answers are not in {folder}")
    return folder


@pytest.fixture(scope="session", autouse=True)
def state_home(tmp_path_factory):
    """No lab keeps its work in the real home folder, not even one that outlives a test."""
    with mock.patch.dict(os.environ, XDG_STATE_HOME=str(tmp_path_factory.mktemp("state"))):
        yield Path(os.environ["XDG_STATE_HOME"])


@pytest.fixture(autouse=True)
def work_folder(state_home, monkeypatch):
    """Where the labs of this test keep their work. No other test's work is offered to them."""
    monkeypatch.setenv("XDG_STATE_HOME", str(own := state_home / uuid.uuid4().hex))
    return own / "astar_grid_planner" / "lab"


@pytest.fixture
def command(capsys):
    """Runs `astar-grid`, and gives its exit code, its output and its errors."""
    from astar_grid_planner.cli.main import main

    def run(line, *more):
        try:
            code = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            code = stop.code
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def serve():
    """Serves a lab on localhost until the test ends, and gives the server."""
    from astar_grid_planner.web.server import listen

    servers = []

    def serve(lab, port=0):
        servers.append(server := listen(lab, port))
        server.thread = threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True)
        server.thread.start()
        host, server.port = server.socket.getsockname()
        assert host == "127.0.0.1"
        return server

    yield serve
    for server in servers:
        server.shutdown()


@pytest.fixture(autouse=True)
def only_built_in_names():
    """Examples and users' files register algorithms and spaces, which no later test should meet."""
    from astar_grid_planner.spaces.built_in import ALGORITHMS, PRESETS

    with mock.patch.dict(ALGORITHMS), mock.patch.dict(PRESETS):
        yield
