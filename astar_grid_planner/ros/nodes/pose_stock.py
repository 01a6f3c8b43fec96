"""Blank pose messages, made while the node is idle.

rclpy takes several times longer to build a Path's poses than the search takes to find them.
"""

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node

STOCK_SIZE = 2000
BATCH_SIZE = 400
REFILL_S = 0.03


class PoseStock:
    """Each pose is handed out once, since an action server keeps a result until it is fetched."""

    def __init__(self, node: Node) -> None:
        self._blanks: list[PoseStamped] = []
        self._timer = node.create_timer(REFILL_S, self._refill)

    def take(self, count: int) -> list[PoseStamped]:
        taken, self._blanks = self._blanks[:count], self._blanks[count:]
        self._timer.reset()
        return taken + [PoseStamped() for _ in range(count - len(taken))]

    def _refill(self) -> None:
        self._blanks += [PoseStamped() for _ in range(BATCH_SIZE)]
        if len(self._blanks) >= STOCK_SIZE:
            self._timer.cancel()
