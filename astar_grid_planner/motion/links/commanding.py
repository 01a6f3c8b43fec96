"""The rules for the topic that carries a base's commands: which type, and when to be silent."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import InputError
from ..diff_drive import STOP, Command

COMMAND_TYPES = ("twist", "twist_stamped")
ZEROS_AFTER_A_STOP = 10
DISCOVERY_VARIABLES = (
    "ROS_DISCOVERY_SERVER",
    "ROS2_EASY_MODE",
    "FASTDDS_ENVIRONMENT_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
)
"""Each of these can make a node the client of a Fast DDS Discovery Server."""


def may_use_discovery_server(middleware: str, environment: Mapping[str, str]) -> bool:
    """Could a server be hiding the listeners of every topic that this node does not publish?"""
    is_fast_dds = "fastrtps" in middleware or "fastdds" in middleware
    return is_fast_dds and any(map(environment.get, DISCOVERY_VARIABLES))


def choose_command_type(wanted: str, heard: set[str], in_use: str | None, topic: str) -> str:
    """`heard` has the types that others listen for. Raises InputError if none of ours fits."""
    found = " and ".join(sorted(heard))
    if wanted != "auto":
        if heard and wanted not in heard:
            raise InputError(
                f"cmd_vel_type is {wanted}, but the base listens on {topic} for {found}"
            )
        return wanted
    if in_use is not None and in_use in heard:
        return in_use  # a listener that joins later must not stop the drive
    if not heard:
        raise InputError(
            f"nothing listens on {topic}; start the base, or give its cmd_vel_topic. If the "
            "network hides the base, give cmd_vel_type:=twist or cmd_vel_type:=twist_stamped"
        )
    if len(heard) > 1 or found not in COMMAND_TYPES:
        raise InputError(f"{topic} has listeners for {found}; set cmd_vel_type")
    return found


class CommandGate:
    """Repeats a stop, in case one is lost. Then it is silent, so a joystick can use the topic."""

    def __init__(self) -> None:
        # It begins with zeros, because a driver that died may have left the base moving.
        self._zeros_due = ZEROS_AFTER_A_STOP

    def lets_through(self, command: Command, insist: bool = False) -> bool:
        if insist or command != STOP:
            self._zeros_due = ZEROS_AFTER_A_STOP
            return True
        self._zeros_due -= 1
        return self._zeros_due >= 0


class DriverHeartbeat(NamedTuple):
    """What the driver says with each command. Both are "" once it has fallen silent."""

    state: str
    topic: str
    """Where its commands go, so that a watchdog needs no settings to reach the same base."""

    @classmethod
    def read(cls, text: str) -> "DriverHeartbeat":
        state, _, topic = text.partition(" ")
        return cls(state, topic)

    def __str__(self) -> str:
        return f"{self.state} {self.topic}"


class Watchdog:
    def __init__(self) -> None:
        self._heard_s: float | None = None
        self._zeros_due = 0

    def hear(self, state: str, now_s: float) -> None:
        self._heard_s, self._zeros_due = now_s if state else None, 0

    def wants_zero(self, now_s: float, timeout_s: float) -> bool:
        """Ask in each tick. After a few zeros it is silent, so a joystick can use the topic."""
        if self._heard_s is not None and abs(now_s - self._heard_s) > timeout_s:
            self._heard_s, self._zeros_due = None, ZEROS_AFTER_A_STOP
        self._zeros_due -= 1
        return self._zeros_due >= 0
