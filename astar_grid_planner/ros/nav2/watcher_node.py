"""`nav2_watcher`: listen to a running Nav2, and save its queries as captures."""

import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from ament_index_python.packages import get_package_share_path
from nav2_msgs.msg import Costmap
from nav2_msgs.srv import GetCostmap
from nav_msgs.msg import Path as PathMessage
from rcl_interfaces.msg import Log
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import Trigger

from ...nav2.capturing.heard import Heard
from ...nav2.capturing.watch import NOTHING_YET, Pair, Watch
from ..conversions.messages import LATCHED
from ..conversions.parameters import Parameters, parameter
from ..nodes.worker import JobFailed, Worker
from ..topics.clock import steady_timer
from ..topics.map_input import EVERY_PATCH, patch_type_for
from ..topics.refusals import refusing
from ..topics.waits import Waits
from .nav2_input import Nav2Input

SPECS = {
    "out": parameter("nav2_captures", "The folder for the captures", read_only=True),
    "keep": parameter(10, "How many queries are kept", limits=(1, 1000), read_only=True),
    "max_unasked": parameter(
        100, "The most captures that it saves without being asked", limits=(0, 100_000)
    ),
}
COSTMAP = "global_costmap/costmap_raw"
CHECK_S, REMINDER_S = 0.1, 10.0


class WatcherNode(Node):
    def __init__(self) -> None:
        super().__init__("nav2_watcher")
        self._config = Parameters(self, SPECS)
        self._config.check_usable()
        self._folder = Path(os.path.expanduser(str(self._config["out"]))).resolve()
        package = ElementTree.parse(get_package_share_path("nav2_msgs") / "package.xml")
        version = f"{package.findtext('version')} {os.environ.get('ROS_DISTRO', '')}".strip()
        self._nav2: Nav2Input = Nav2Input(self, lambda each: self._recorder.on_outline(each))
        keep = self._config["keep"]
        self._watch = Watch(self._nav2.log, self._folder, keep, version, self._on_query)
        self._recorder = self._watch.recorder
        self._recorder.footprint = self._nav2.outline
        self._worker, self._was_ready = Worker(self), False
        self._waits = Waits(self, CHECK_S)
        self._whole = self.create_client(GetCostmap, "global_costmap/get_costmap")
        self._listen()
        group = ReentrantCallbackGroup()  # a request waits for the next costmap
        self.create_service(Trigger, "~/save", self._save_last, callback_group=group)
        self.create_service(Trigger, "~/save_all", self._save_all, callback_group=group)
        steady_timer(self, CHECK_S, self._check)
        steady_timer(self, REMINDER_S, self._remind)
        self._remind()

    def _listen(self) -> None:
        recorder = self._recorder
        topics = [
            (Costmap, COSTMAP, recorder.on_costmap, LATCHED),
            (PathMessage, "unsmoothed_plan", recorder.on_raw_path, 50),
            (PathMessage, "plan", recorder.on_path, 50),
            (String, "planner_selector", self._nav2.log.on_selector, LATCHED),
            (Log, "/rosout", recorder.on_log, 1000),
        ]
        if patch := patch_type_for(Costmap):
            topics.append((patch, f"{COSTMAP}_updates", recorder.on_patch, EVERY_PATCH))
        for kind, topic, callback, qos in topics:
            guarded = refusing(self, f"a message from {topic}")(callback)
            self.create_subscription(kind, topic, guarded, qos)

    def _remind(self) -> None:
        if not self._nav2.has_parameters:
            self.get_logger().info(f"Waiting for Nav2: nothing comes on {self._nav2.topic}.")
        elif not self._recorder.has_costmap:
            self.get_logger().warning(
                f"Nothing has come on {COSTMAP}. Is the costmap's publish_frequency above 0?"
            )

    def _check(self) -> None:
        is_ready = self._nav2.has_parameters and self._whole.service_is_ready()
        if is_ready and not self._was_ready:
            self.get_logger().info(f"Watching Nav2. Captures go to {self._folder}.")
            # Otherwise the whole costmap was sent only once, perhaps long ago.
            if not self._nav2.log.current.of_costmap("always_send_full_costmap"):
                self.executor.create_task(self._ask_for_costmap)
        elif is_ready and self._watch.should_ask_for_costmap(time.monotonic()):
            self.executor.create_task(self._ask_for_costmap)
        self._was_ready = is_ready

    async def _ask_for_costmap(self) -> None:
        answer = await self._whole.call_async(GetCostmap.Request())
        with refusing(self, f"a message from {self._whole.srv_name}"):
            self._watch.on_asked_costmap(answer.map)

    def _on_query(self, heard: Heard, previous: Heard | None) -> None:
        if self._watch.is_news(heard, time.monotonic()):
            self.executor.create_task(self._save_if_odd, heard, previous)

    async def _until_settled(self, heard: Heard) -> None:
        since_s = time.monotonic()
        await self._waits.until(lambda: self._watch.has_settled(heard, time.monotonic() - since_s))

    async def _save_if_odd(self, heard: Heard, previous: Heard | None) -> None:
        await self._until_settled(heard)
        job = partial(self._watch.save_if_odd, heard, previous, self._config["max_unasked"])
        try:
            if text := await self._worker.result_of(self._worker.submit(job)):
                self.get_logger().info(text)
        except JobFailed as error:
            self.get_logger().error(f"Could not save a capture: {error}")

    async def _save_last(self, _: object, response: Trigger.Response) -> Trigger.Response:
        return await self._save(self._watch.save_last, response)

    async def _save_all(self, _: object, response: Trigger.Response) -> Trigger.Response:
        return await self._save(self._watch.save_all, response)

    async def _save(
        self, save: Callable[[list[Pair]], str], response: Trigger.Response
    ) -> Trigger.Response:
        if not (pairs := self._watch.kept()):
            response.message = NOTHING_YET
            return response
        await self._until_settled(pairs[-1][0])
        try:
            saving = self._worker.submit(partial(save, pairs))
            response.message = await self._worker.result_of(saving)
            response.success = True
        except JobFailed as error:
            response.message = f"Could not save a capture: {error}"
        self.get_logger().info(response.message)
        return response
