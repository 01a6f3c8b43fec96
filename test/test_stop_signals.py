"""A node always ends on a stop signal. None of this needs ROS."""

import signal
import subprocess
import sys

START = """
import signal, sys, time
from astar_grid_planner.ros import main
main.LAST_WORDS_S = 1
stop = main.catch_stop_signals()
"""


def exit_code(script):
    return subprocess.run(
        [sys.executable, "-c", START + script], timeout=60, check=False
    ).returncode


def test_a_second_signal_may_come_at_any_line_of_the_first_ones_handler():
    script = """
handler = signal.getsignal(signal.SIGINT)
def interrupt(frame, event, _):
    sys.settrace(None)
    handler(signal.SIGTERM, frame)
    sys.settrace(interrupt)
    return interrupt
sys.settrace(interrupt)
handler(signal.SIGINT, None)
sys.settrace(None)
signal.alarm(0)
sys.exit(0 if stop else 1)
"""
    assert exit_code(script) == 0


def test_a_node_that_is_stuck_is_ended():
    assert exit_code("signal.raise_signal(signal.SIGTERM); time.sleep(600)") == -signal.SIGALRM
