"""Conversions that must give what ROS itself gives."""

import bus  # noqa: F401  # isort: skip
import numpy as np
import pytest
from nav_msgs.msg import Path as PathMessage
from rclpy.serialization import deserialize_message, serialize_message

from astar_grid_planner.geometry.path import Path
from astar_grid_planner.maps.live.message_fields import read_pose
from astar_grid_planner.ros.conversions.messages import header, path_bytes, path_message
from astar_grid_planner.ros.conversions.path_reply import path_reply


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


def test_replies_that_share_their_poses_each_send_their_own_path():
    picker, sizes = np.random.default_rng(0), (40, 3, 0, 90, 40)
    paths = [Path.through(picker.normal(size=(size, 2))) for size in sizes]
    heads = [header("map" * number, number) for number in range(len(paths))]
    replies = [path_reply(path.rows, head) for path, head in zip(paths, heads, strict=True)]
    for number in (1, 3, 0, 4, 2, 0, 3):
        sent = deserialize_message(serialize_message(replies[number]), PathMessage)
        expected = path_message(paths[number], heads[number])
        assert sent.header == expected.header and len(sent.poses) == sizes[number]
        for pose, wanted in zip(sent.poses, expected.poses, strict=True):
            assert pose.header == wanted.header
            assert read_pose(pose.pose, "its") == pytest.approx(read_pose(wanted.pose, "its"))
