"""The Planner that a node's topics and its clients share."""

from concurrent.futures import Future

from rclpy.node import Node

from ...planning.planner import Planner
from ...planning.planner_cache import PlannerCache
from ...spaces.result import PlanResult
from ..topics.map_input import MapInput
from .worker import Worker


class NodePlanners(PlannerCache):
    """Builds the landmarks on a thread of their own."""

    def __init__(self, node: Node, maps: MapInput, drives_base: bool) -> None:
        super().__init__(drives_base)
        self._logger, self._maps, self._worker = node.get_logger(), maps, Worker(node)

    def count(self, planner: Planner, result: PlanResult) -> None:
        if (bare_map := self._maps.grid) is not None and self.landmarks_fall_due(planner, result):
            self._worker.start(lambda: self.build_landmarks(planner, bare_map), self._report)

    def _report(self, done: Future[bool]) -> None:
        if done.result():
            self._logger.info("Built landmarks, which make long searches quicker.")
