"""`base_watchdog`: send zero if the driver falls silent while it commands the base."""

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.validate_full_topic_name import validate_full_topic_name
from std_msgs.msg import String

from ...motion.diff_drive import STOP
from ...motion.links.commanding import DriverHeartbeat, Watchdog
from ...motion.teaching.follower import TICK_S
from ..conversions.parameters import Parameters, parameter
from ..topics.clock import seconds_now
from ..topics.command_output import COMMAND_TYPE, CommandOutput

SPECS = {
    "driver_timeout_s": parameter(0.4, "Send zero after this long a silence", limits=(0.2, 10)),
    "cmd_vel_type": COMMAND_TYPE,
    "base_frame": parameter("base_link", "The frame of a TwistStamped"),
}


class WatchdogNode(Node):
    """It acts even with a bad parameter, since a stop is always safe."""

    def __init__(self) -> None:
        super().__init__("base_watchdog")
        self._config, self._output = Parameters(self, SPECS), CommandOutput(self)
        self._watchdog, self._drivers_topic = Watchdog(), ""
        heard = self.create_subscription(String, "driver_heartbeat", self._hear, 10)
        self.get_logger().info(f"Waiting for a driver on {heard.topic_name}.")
        self.create_timer(TICK_S, self._tick)

    def _hear(self, message: String) -> None:
        state, topic = DriverHeartbeat.read(message.data)
        self._watchdog.hear(state, seconds_now(self))
        if topic and topic != self._drivers_topic:
            self._drivers_topic = topic
            try:
                validate_full_topic_name(topic)
            except (InvalidTopicNameException, ValueError):
                self.get_logger().error(f"Refused the driver's topic {topic!r:.60}.")
                return
            if topic != self._output.topic:
                self._output.close()
                self._output = CommandOutput(self, topic)
            self.get_logger().info(f"Watching the driver, which commands {self._output.topic}.")

    def _tick(self) -> None:
        problem = self._output.connect(self._config["cmd_vel_type"])
        if self._watchdog.wants_zero(seconds_now(self), self._config["driver_timeout_s"]):
            self._output.send(STOP, self._config["base_frame"])
            outcome = f"but {problem}" if problem else "so the base is told to stop"
            self.get_logger().error(
                f"The driver has fallen silent, {outcome}.", throttle_duration_sec=5.0
            )
