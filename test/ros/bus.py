"""Start real nodes as processes, and talk to them through real rclpy, on this computer only."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec

import forking
import pytest
from skipping import skip_unless_in_ci

if find_spec("rclpy") is None:
    skip_unless_in_ci("there is no rclpy: source ROS 2, or run `make test`")

for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "CYCLONEDDS_URI", "ROS_LOCALHOST_ONLY"):
    os.environ.pop(name, None)
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
    # Cyclone DDS then allows only ten processes.
    most = "<MaxAutoParticipantIndex>50</MaxAutoParticipantIndex>"
    os.environ["CYCLONEDDS_URI"] = f"<Discovery>{most}</Discovery>"
DOMAINS = [domain for domain in range(215, 232) if str(domain) != os.environ.get("ROS_DOMAIN_ID")]
os.environ["ROS_DOMAIN_ID"] = str(DOMAINS[os.getpid() % len(DOMAINS)])
os.environ["ROS_PYTHON_CHECK_FIELDS"] = os.environ["PYTHONUNBUFFERED"] = "1"
os.environ["ROS_LOG_DIR"] = (LOGS := tempfile.TemporaryDirectory()).name
if FORKS_NODES := bool(os.environ.get("ASTAR_GRID_FORK_NODES")):
    forking.start_server()

import rclpy  # noqa: E402
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped  # noqa: E402
from nav_msgs.msg import OccupancyGrid  # noqa: E402
from rcl_interfaces.srv import ListParameters, SetParameters  # noqa: E402
from rclpy.duration import Duration  # noqa: E402
from rclpy.executors import SingleThreadedExecutor  # noqa: E402
from rclpy.parameter import Parameter  # noqa: E402
from rclpy.qos import ReliabilityPolicy  # noqa: E402

from astar_grid_planner.motion.teaching.follower import TICK_S  # noqa: E402
from astar_grid_planner.planning.compilation import COMPILED  # noqa: E402
from astar_grid_planner.ros.conversions.messages import LATCHED, grid_message, pose_message  # noqa: E402

PATIENCE_S = 90 if COMPILED and not FORKS_NODES else 400  # emulated nodes are slow on a busy core
NAMESPACES = (f"test_{number}" for number in itertools.count())


def needs(*packages):
    """A mark that skips a test where these ROS packages are not installed."""
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    index = "share/ament_index/resource_index/packages"
    missing = [
        name
        for name in packages
        if not any(os.path.exists(f"{prefix}/{index}/{name}") for prefix in prefixes)
    ]
    return pytest.mark.skipif(bool(missing), reason=f"needs a full ROS 2 with {', '.join(missing)}")


def not_on_humble(reason):
    return pytest.mark.skipif(os.environ.get("ROS_DISTRO") == "humble", reason=reason)


def ros2_run_words(package, executable, namespace, **parameters):
    words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
    return ["ros2", "run", package, executable, "--ros-args", "-r", f"__ns:=/{namespace}", *words]


class Process:
    def __init__(self, words, is_fork=False, **options):
        self.is_ours = True
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        if is_fork:
            self.popen = forking.Fork(words, self._log.name, **options)
            return
        self.popen = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            # A shell's background job inherits an ignored SIGINT, which launch would keep.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        )

    @property
    def log(self):
        with open(self._log.name, errors="replace") as file:
            return file.read()

    def stop(self, number=signal.SIGINT):
        """Signal the whole group, as Ctrl-C does. Gives the exit code."""
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            if self.popen.poll() is None:
                os.killpg(self.popen.pid, number)
            self.popen.wait(30)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        return self.popen.wait()


class Bus:
    """One test's namespace, with the test's own node. No process may print a traceback."""

    def __init__(self, namespace=None):
        self.namespace = next(NAMESPACES) if namespace is None else namespace
        self.context = rclpy.Context()
        self.context.init(args=[])
        self.node = rclpy.create_node("tester", namespace=self.namespace, context=self.context)
        self.executor = SingleThreadedExecutor(context=self.context)
        self.executor.add_node(self.node)
        self.processes, self._publishers = [], {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.stop()
        self.node.destroy_node()
        self.context.shutdown()
        for process in self.processes:
            assert "Traceback" not in process.log or not process.is_ours, process.log

    def run(self, *words, **options):
        self.processes.append(Process(list(map(str, words)), **options))
        return self.processes[-1]

    def start(self, executable, remappings=None, first="", **parameters):
        """`first` is Python that runs before the node is made."""
        code = (
            f"{first}\nfrom astar_grid_planner.ros.main import *; raise SystemExit({executable}())"
        )
        words = [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        words += [
            word for old, new in (remappings or {}).items() for word in ("-r", f"{old}:={new}")
        ]
        return self.python(code, "--ros-args", "-r", f"__ns:=/{self.namespace}", *words)

    def python(self, code, *words, env=None):
        # From another folder, so that the installed package is the one that runs.
        options = {"cwd": LOGS.name, "env": env or dict(os.environ), "is_fork": FORKS_NODES}
        return self.run(sys.executable, "-c", code, *words, **options)

    def ros2_run(self, package, executable, **parameters):
        return self.run(*ros2_run_words(package, executable, self.namespace, **parameters))

    def launch(self, name, **arguments):
        arguments = (
            {"rviz": "false"}
            | ({"namespace": self.namespace} if self.namespace else {})
            | arguments
        )
        words = [f"{name}:={value}" for name, value in arguments.items()]
        return self.run("ros2", "launch", "astar_grid_planner", f"{name}.launch.py", *words)

    def until(self, condition, timeout_s=PATIENCE_S):
        deadline_s = time.monotonic() + timeout_s
        while not (value := condition()):
            logs = (
                "\n".join(each.log[-3000:] for each in self.processes)
                if time.monotonic() > deadline_s
                else None
            )
            assert logs is None, f"timed out\n{logs}"
            self.executor.spin_once(0.05)
        return value

    def more(self, received, count):
        """Wait for so many more messages. They count a node's ticks, however slow it is."""
        wanted = len(received) + count
        self.until(lambda: len(received) >= wanted)

    def settle(self, node, *publishers):
        """Wait until `node` has dealt with the last message of `send` and of these publishers.

        A node runs its due timers and reads its topics before it answers a service. And it
        discovers our endpoints in order, so it then knows all that are older than this client.
        """
        for publisher in (*self._publishers.values(), *publishers):
            self.until(partial(publisher.wait_for_all_acked, Duration(seconds=0.02)))
        self._round_trip(node)

    def let_tick(self, node, count):
        """Wait for so many ticks of a node that gives no sign of them, however slow it is."""
        for _ in range(count):
            self.pause(TICK_S)
            self._round_trip(node)

    def _round_trip(self, node):
        self.call(ListParameters, f"{node}/list_parameters")

    def _meet_listeners(self, publisher):
        """A reliable listener is sent again what it has missed. Others must discover us first."""

        def others():
            listeners = self.node.get_subscriptions_info_by_topic(publisher.topic_name)
            return {
                f"{each.node_namespace.rstrip('/')}/{each.node_name}"
                for each in listeners
                if each.qos_profile.reliability == ReliabilityPolicy.BEST_EFFORT
            } - {self.node.get_fully_qualified_name()}

        self.until(lambda: not any("_UNKNOWN_" in name for name in others()))
        for name in others():
            self._round_trip(name)

    def pause(self, duration_s):
        """Only for where time itself is tested. Otherwise wait for an event."""
        end_s = time.monotonic() + duration_s
        self.until(lambda: time.monotonic() > end_s)

    def now_ns(self):
        return self.node.get_clock().now().nanoseconds

    def listen(self, message_type, topic, latched=True, keep=lambda message: message):
        received = []
        qos = rclpy.qos.QoSProfile(depth=200, durability=LATCHED.durability) if latched else 200
        self.node.create_subscription(
            message_type, topic, lambda message: received.append(keep(message)), qos
        )
        return received

    def send(self, topic, message, latched=False, listeners=1):
        if topic not in self._publishers:
            self._publishers[topic] = publisher = self.node.create_publisher(
                type(message), topic, LATCHED if latched else 10
            )
            self.until(lambda: publisher.get_subscription_count() >= listeners)
            if listeners:
                self._meet_listeners(publisher)
        self._publishers[topic].publish(message)

    def send_map(self, grid, latched=True, listeners=0):
        message = grid if isinstance(grid, OccupancyGrid) else grid_message(grid, "map")
        self.send("map", message, latched, listeners)

    def send_goal(self, *pose, frame="map"):
        self.send("goal_pose", pose_message(pose, frame))

    def send_start(self, *pose, frame="map"):
        stamped: PoseStamped = pose_message(pose, frame)
        message = PoseWithCovarianceStamped(header=stamped.header)
        message.pose.pose = stamped.pose
        self.send("initialpose", message)

    def call(self, service_type, name, request=None):
        client = self.node.create_client(service_type, name)
        self.until(client.service_is_ready)
        future = client.call_async(request or service_type.Request())
        self.until(future.done)
        self.node.destroy_client(client)
        return future.result()

    def set(self, node, **values):
        parameters = [
            Parameter(name, value=value).to_parameter_msg() for name, value in values.items()
        ]
        return self.call(
            SetParameters, f"{node}/set_parameters", SetParameters.Request(parameters=parameters)
        ).results[-1]


def text_of(message):
    return message.data


def place_of(odometry):
    return odometry.pose.pose.position.x, odometry.pose.pose.position.y
