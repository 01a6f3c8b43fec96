"""Commands reach a base under a real Fast DDS Discovery Server, which runs on loopback."""

from bus import Bus  # isort: skip
import os
import socket

import pytest
from rclpy.utilities import get_rmw_implementation_identifier

pytestmark = pytest.mark.skipif(
    "fastrtps" not in get_rmw_implementation_identifier(), reason="needs Fast DDS"
)
PATIENCE_S = 60
PROFILE = """<?xml version="1.0" encoding="UTF-8" ?>
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<participant profile_name="server" is_default_profile="true"><rtps>
  <prefix>44.53.00.5f.45.50.52.4f.53.49.4d.41</prefix>
  <builtin>
    <discovery_config><discoveryProtocol>SERVER</discoveryProtocol></discovery_config>
    <metatrafficUnicastLocatorList><locator><udpv4>
      <address>127.0.0.1</address><port>{port}</port>
    </udpv4></locator></metatrafficUnicastLocatorList>
  </builtin>
</rtps></participant>
</profiles>
"""
NODE = """
import contextlib, rclpy
from geometry_msgs.msg import Twist, TwistStamped
from std_msgs.msg import String
rclpy.init()
node = rclpy.create_node("{name}", namespace="{namespace}")
{body}
print("ready")
with contextlib.suppress(KeyboardInterrupt, Exception):
    rclpy.spin(node)
"""
SILENT_DRIVER = """
pulse = node.create_publisher(String, "driver_heartbeat", 10)
node.create_timer(2.0, lambda: pulse.publish(String(data="driving /{namespace}/cmd_vel")))
"""


class Network:
    """A server, and nodes that are its clients."""

    def __init__(self, bus, folder, monkeypatch):
        self.bus = bus
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        (folder / "server.xml").write_text(PROFILE.format(port=port))
        # Any other range would replace the server with Fast DDS's simple discovery.
        monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SYSTEM_DEFAULT")
        monkeypatch.delenv("ROS_LOCALHOST_ONLY", raising=False)
        self.node("server", FASTRTPS_DEFAULT_PROFILES_FILE=str(folder / "server.xml"))
        monkeypatch.setenv("ROS_DISCOVERY_SERVER", f"127.0.0.1:{port}")

    def node(self, name, body="", **environment):
        namespace = self.bus.namespace
        code = NODE.format(name=name, namespace=namespace, body=body.format(namespace=namespace))
        process = self.bus.python(code, env=os.environ | environment)
        self.bus.until(lambda: "ready" in process.log)
        return process

    def base(self, kind):
        return self.node("base", f"node.create_subscription({kind}, 'cmd_vel', print, 10)")


@pytest.fixture
def network(tmp_path, monkeypatch):
    with Bus() as bus:
        yield Network(bus, tmp_path, monkeypatch)


@pytest.mark.parametrize("kind", ["Twist", "TwistStamped"])
def test_the_driver_finds_a_base_that_runs_already(network, kind):
    base = network.base(kind)
    network.bus.start("base_driver")
    assert network.bus.until(lambda: f"geometry_msgs.msg.{kind}(" in base.log, PATIENCE_S)


def test_the_watchdog_names_the_argument_and_then_stops_a_base_that_starts_later(network):
    watchdog = network.bus.start("base_watchdog")
    network.node("driver", SILENT_DRIVER)
    network.bus.until(lambda: "cmd_vel_type:=twist_stamped" in watchdog.log, PATIENCE_S)
    base = network.base("TwistStamped")
    assert network.bus.until(lambda: "geometry_msgs.msg.TwistStamped(" in base.log, PATIENCE_S)
