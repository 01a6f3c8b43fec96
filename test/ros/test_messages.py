"""Conversions that must give what ROS itself gives."""

import bus  # noqa: F401  # isort: skip
import numpy as np
import pytest
from nav_msgs.msg import Path as PathMessage
from rclpy.serialization import deserialize_message

from astar_grid_planner.geometry.path import Path
from astar_grid_planner.maps.live.message_fields import read_pose
from astar_grid_planner.ros.conversions.messages import header, path_bytes


@pytest.mark.parametrize("count", [0, 1, 2, 3, 300])
@pytest.mark.parametrize("frame", ["", "map", "odom", "robot_1/map", "k\u00fcche"])
def test_a_paths_bytes_read_back_as_that_path(count, frame):
    path = Path.through(np.random.default_rng(count).normal(size=(count, 2)), goal=(0, 0, -2.0))
    head, pose_head = header(frame, 5_000_000_007), header(frame, 3_000_000_001)
    message = deserialize_message(path_bytes(path, head, pose_head), PathMessage)
    assert message.header == head
    assert [(each.header, each.pose.position.z) for each in message.poses] == [
        (pose_head, 0)
    ] * count
    poses = np.reshape([read_pose(each.pose, "its") for each in message.poses], (-1, 3))
    assert poses[:, :2].tolist() == path.points.tolist()
    np.testing.assert_allclose(poses[:, 2], path.headings, atol=1e-9)
