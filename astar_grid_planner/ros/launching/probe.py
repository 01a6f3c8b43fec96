"""Ask ROS, before any node starts, who publishes a topic and what a parameter file says."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import rclpy
import yaml
from nav_msgs.msg import OccupancyGrid, Odometry
from nav_msgs.msg import Path as PathMessage
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions

from ...errors import InputError
from ..conversions.names import FROM_PRESET, meant_name
from ..conversions.nav2_names import NAV2_NODES
from ..conversions.parameters import given_at_start
from .setup import Values

DISCOVERY_S = 1.5
TOPIC_TYPES = {"odom": Odometry, "plan": PathMessage}
"""Any other topic that we ask about carries a map."""
HIDDEN_NAME = f"_probe_{os.getpid()}"


class Probe:
    """Use it in a `with` block. Each question is put to a node that lives only for a moment."""

    def __enter__(self) -> "Probe":
        self._context = rclpy.Context()
        rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
        return self

    def __exit__(self, *_: object) -> None:
        self._context.shutdown()

    def find_published(self, topics: set[str], namespace: str) -> set[str]:
        deadline_s = time.monotonic() + DISCOVERY_S
        found: set[str] = set()
        with self._node(f"/{namespace}/{HIDDEN_NAME}") as node:
            # A Discovery Server tells a node only of the topics that it uses itself.
            for topic in topics:
                node.create_subscription(
                    TOPIC_TYPES.get(topic, OccupancyGrid),
                    topic,
                    lambda _: None,
                    qos_profile_sensor_data,
                )
            while found != topics and time.monotonic() < deadline_s:
                time.sleep(0.05)
                found = set(filter(node.count_publishers, topics))
        return found

    def read_parameters(self, path: Path, node: str, namespace: str) -> Values:
        """What the file gives to this node. A section with its bare name counts in any namespace.

        Only a node can run ROS's real parser. The Python readers in rclpy and launch_ros differ
        from it: they take 5e-2 for text, for example, and each misses some kinds of section.
        """
        try:
            with path.open("rb") as file:
                sections = yaml.compose(file, yaml.SafeLoader)
            if not isinstance(sections, yaml.MappingNode):
                raise InputError(f"{path} must hold `node name:` and under it `ros__parameters:`")
            # First the file as it is, so that an error has the right line number.
            self._parameters_of(f"/{HIDDEN_NAME}", path)
            _refuse_misspelt_section(sections, node)
            _drop_undecided(sections)
            _move_to_hidden_namespace(sections, node)
            with tempfile.NamedTemporaryFile(suffix=".yaml") as copy:
                yaml.serialize(sections, copy, encoding="utf-8")
                copy.flush()
                values = self._parameters_of(f"/{HIDDEN_NAME}/{namespace}/{node}", Path(copy.name))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except (yaml.YAMLError, RuntimeError, ParameterException) as error:
            raise InputError(f"{path} is not a ROS parameter file: {_cause(error)}") from None
        for name, value in values.items():
            if value is None:
                raise InputError(f"{name} has no value in {path}")
        return values

    def _parameters_of(self, full_name: str, path: Path) -> Values:
        with self._node(full_name, "--params-file", str(path)) as node:
            return given_at_start(node)

    @contextmanager
    def _node(self, full_name: str, *ros_arguments: str) -> Iterator[Node]:
        namespace, _, name = full_name.replace("//", "/").rpartition("/")
        node = rclpy.create_node(
            name,
            namespace=namespace,
            context=self._context,
            cli_args=["--ros-args", *ros_arguments],
            enable_rosout=False,
            start_parameter_services=False,
        )
        try:
            yield node
        finally:
            node.destroy_node()


def _refuse_misspelt_section(sections: yaml.MappingNode, node: str) -> None:
    name, others = node.split("/")[0], {each.split("/")[0] for each in NAV2_NODES}
    if name in others - {"global_costmap"}:
        return  # these are not started by us, and Nav2 has many like them
    for key, _ in sections.value:
        given = key.value.rpartition("/")[2]
        if name not in given and given not in others and meant_name(given, [name]):
            raise InputError(f"no node is called {given}; it is called {name}")


def _drop_undecided(mapping: yaml.MappingNode) -> None:
    """Remove each value `preset`, which must not beat a value in an earlier section."""
    mapping.value = [(key, value) for key, value in mapping.value if value.value != FROM_PRESET]
    for _, value in mapping.value:
        if isinstance(value, yaml.MappingNode):
            _drop_undecided(value)


def _move_to_hidden_namespace(sections: yaml.MappingNode, node: str) -> None:
    """Rename the sections, so that nothing that is running takes our reader for the real node."""
    for key, _ in sections.value:
        name = key.value.strip("/")
        is_bare_name = name.split("/")[0] == node.split("/")[0]
        key.value = f"/{HIDDEN_NAME}/{'**/' if is_bare_name else ''}{name}".rstrip("/")


def _cause(error: Exception) -> str:
    """ROS's message on one line, without the places in its source code that it mentions."""
    text = " ".join(str(error).split())
    return re.sub(r"^.*Error: |, at \S+:\d+", "", text)
