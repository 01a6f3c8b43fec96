"""Start a node as a copy of one Python that has imported everything. Each is a process of its own.

Under emulation the imports take over ten seconds, and most tests start a node.
"""

import ctypes
import multiprocessing
import multiprocessing.forkserver
import os
import subprocess
import sys
import time
import traceback

NODES = ("planner", "driver", "follower", "lab", "map_publisher", "watchdog")
IMPORTS = [
    *(f"astar_grid_planner.ros.nodes.{name}_node" for name in NODES),
    *("scipy.ndimage", "scipy.spatial", "scipy.sparse.csgraph", "shapely", "PIL.Image"),
]
FORKSERVER = multiprocessing.get_context("forkserver")


def start_server():
    FORKSERVER.set_forkserver_preload(IMPORTS)
    multiprocessing.forkserver.ensure_running()


def run_as_python(code, words, log_path, cwd, environment):
    os.setsid()
    for stream in (1, 2):
        os.dup2(os.open(log_path, os.O_WRONLY | os.O_APPEND), stream)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv, exit_code = ["-c", *words], 0
    try:
        exec(code, {"__name__": "__main__"})
    except SystemExit as stop:
        exit_code = stop.code
    except BaseException:
        traceback.print_exc()
        exit_code = 1
    # multiprocessing would skip Python's own shutdown, in which a node could crash or hang.
    ctypes.pythonapi.Py_Exit(exit_code)


class Fork:
    """What the tests use of a Popen, for the command `python -c CODE WORDS`."""

    def __init__(self, command, log_path, cwd, env):
        _, _, code, *words = command
        arguments = code, words, log_path, cwd, env
        self._process = FORKSERVER.Process(target=run_as_python, args=arguments)
        self._process.start()
        self.pid = self._process.pid
        while self.poll() is None and os.getpgid(self.pid) != self.pid:  # signals go to the group
            time.sleep(0.01)

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout_s=None):
        self._process.join(timeout_s)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("node", timeout_s)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)
