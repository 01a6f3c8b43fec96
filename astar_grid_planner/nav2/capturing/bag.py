"""Read Nav2's queries from a rosbag, in MCAP or SQLite, with no ROS."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...maps.nav2.capture import Capture
from ...maps.nav2.parameters import Nav2Parameters
from ...text import rounded
from ..parameter_log import ParameterLog
from .heard import Heard
from .likeliest import capture_of
from .recorder import OnQuery, Recorder

KEPT_QUERIES = 20
"""A path's previous one is looked for among this many."""
COSTMAP = "/global_costmap/costmap"
NAV2_TYPES = {
    "CostmapMetaData": (
        "builtin_interfaces/Time map_load_time\nbuiltin_interfaces/Time update_time\n"
        "string layer\nfloat32 resolution\nuint32 size_x\nuint32 size_y\ngeometry_msgs/Pose origin"
    ),
    "Costmap": "std_msgs/Header header\nnav2_msgs/CostmapMetaData metadata\nuint8[] data",
}
"""Humble's SQLite bags do not describe their messages."""


class Bag:
    """`parameters` are those that Nav2 started with. A recorded change is laid over them."""

    def __init__(
        self, name: str, parameters: Nav2Parameters | None = None, namespace: str | None = None
    ) -> None:
        self._path, self._parameters = Path(os.path.expanduser(name)), parameters
        self._namespace = namespace and f"/{namespace.strip('/')}".rstrip("/")
        self.missed = 0
        """After `rows`: the plans that came before the first costmap."""

    def rows(self) -> list[dict[str, Any]]:
        rows = []

        def add_row(heard: Heard, _previous: Heard | None) -> None:
            start, goal = (list(map(rounded, end[:2])) for end in heard.ends)
            outcome = heard.answer.outcome
            rows.append({"plan": heard.number, "start": start, "goal": goal, "outcome": outcome})

        self.missed = self._play(add_row, until=lambda _: False).missed
        return rows

    def capture(self, number: int) -> Capture:
        """The capture of one plan. They count from 1."""
        chosen: list[Any] = []

        def choose(heard: Heard, previous: Heard | None) -> None:
            if heard.number == number:
                chosen.extend((heard, previous))

        recorder = self._play(
            choose, until=lambda each: each.count > number and chosen and chosen[0].period.after
        )
        if not chosen:
            raise InputError(f"{self._path} has {recorder.count} plans, so there is no {number}")
        return capture_of(chosen[0], chosen[1], "")

    def _play(self, on_query: OnQuery, until: Callable[[Recorder], Any]) -> Recorder:
        with self._opened() as reader:
            topics = {name for name, topic in reader.topics.items() if topic.msgcount}
            prefix = self._choose_namespace(topics)
            log = ParameterLog(prefix, self._parameters)
            recorder = Recorder(log, KEPT_QUERIES, on_query)
            raw = f"{prefix}{COSTMAP}_raw"
            costmap = raw if raw in topics else prefix + COSTMAP
            callbacks = {
                costmap: recorder.on_costmap,
                f"{costmap}_updates": recorder.on_patch,
                f"{prefix}/global_costmap/published_footprint": recorder.on_outline,
                f"{prefix}/unsmoothed_plan": recorder.on_raw_path,
                f"{prefix}/plan": recorder.on_path,
                f"{prefix}/planner_selector": log.on_selector,
                "/parameter_events": log.on_event,
                "/rosout": recorder.on_log,
            }
            wanted = [each for each in reader.connections if each.topic in callbacks]
            for connection, _, data in reader.messages(wanted):
                callbacks[connection.topic](reader.deserialize(data, connection.msgtype))
                if until(recorder):
                    break
        return recorder

    def _choose_namespace(self, topics: set[str]) -> str:
        names = (topic.removesuffix("_raw") for topic in topics)
        found = sorted({name.removesuffix(COSTMAP) for name in names if name.endswith(COSTMAP)})
        chosen = [each for each in found if self._namespace in (None, each)]
        if not chosen:
            topic = f"{self._namespace or ''}{COSTMAP}"
            raise InputError(f"it has neither {topic}_raw nor {topic}, and a replay needs one")
        if len(chosen) > 1:
            names_text = ", ".join(each or "/" for each in chosen)
            raise InputError(f"it has several robots ({names_text}); choose one with --namespace")
        return chosen[0]

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        try:
            from rosbags.highlevel import AnyReader
            from rosbags.typesys import Stores, get_types_from_msg, get_typestore
        except ImportError:
            raise InputError("reading a bag needs one more package: pip install rosbags") from None
        if not self._path.exists():
            raise InputError(f"there is no bag {os.fspath(self._path)!r}")
        types = get_typestore(Stores.ROS2_HUMBLE)
        for name, text in NAV2_TYPES.items():
            types.register(get_types_from_msg(text, f"nav2_msgs/msg/{name}"))
        try:
            with AnyReader([self._path], default_typestore=types) as reader:
                yield reader
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from None
        except MemoryError:
            raise
        except Exception as error:  # each kind of storage has errors of its own
            raise InputError(
                f"{self._path} cannot be read as a bag: {error}. "
                "If its recording was cut off, try `ros2 bag reindex`"
            ) from None
