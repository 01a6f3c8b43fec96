"""Tell from a map's publisher what kind of map it is, and find the space that it hides.

With `free_thresh: 0.25`, map_server sends space that was never seen as free. Only the map's file
still shows that space.
"""

import math
import os
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...grid.cell_values import FREE, OCCUPIED, UNKNOWN
from ...grid.cost_rule import with_unseen_unknown
from ...grid.grid_map import GridMap, Mask
from ...maps.catalog import read_map
from ...maps.map_server import YAML_SUFFIXES

SLAM_NAMES = ("slam_toolbox", "cartographer", "rtabmap")
UNNAMED = "_NODE_NAME_UNKNOWN_"
"""What ROS calls a publisher's node until it has heard the name."""
NAME_WAIT_S = 2.0
ANSWER_WAIT_S = 5.0


class Publisher(NamedTuple):
    """A node that publishes the map."""

    name: str
    namespace: str = "/"
    services: Collection[str] = ()

    @property
    def full_name(self) -> str:
        return f"{self.namespace.rstrip('/')}/{self.name}"

    @property
    def is_map_server(self) -> bool:
        return "map_server" in self.name or f"{self.full_name}/load_map" in self.services

    @property
    def is_slam(self) -> bool:
        """False for a SLAM program that only serves a finished map, or localises on one."""
        # Cartographer's map comes from a helper, which many launch files call by this name.
        is_known = self.name == "occupancy_grid_node" or any(n in self.name for n in SLAM_NAMES)
        localises = any(each.endswith("/clear_localization_buffer") for each in self.services)
        return is_known and not (localises or self.is_map_server or "pbstream" in self.name)


class MapSource:
    """Decides whether a base may use the last whole map, and which of its cells are unseen."""

    def __init__(self, map_file: str) -> None:
        self._map_file = map_file
        self.grid: GridMap | None = None
        self._publishers: Sequence[Publisher] = ()
        self._since_s = 0.0
        self._unnamed_since_s: float | None = None
        self._has_unknown = self._is_found = self._has_answer = False
        self._failures: list[str] = []
        self.map_server = ""
        """Its full name, if it has sent the map. That holds after it has ended, too."""
        self.unseen: Mask | None = None

    @property
    def is_from_slam(self) -> bool:
        is_running = bool(self._publishers) and not self.map_server
        return is_running and all(each.is_slam for each in self._publishers)

    @property
    def wants_yaml_filename(self) -> bool:
        is_settled = self.grid is None or self._is_found or self._has_answer
        return bool(self.map_server) and not is_settled

    def set_map(self, grid: GridMap, now_s: float) -> None:
        """Begin again with this map, and read its file anew: `load_map` may follow an edit."""
        self.grid, self._since_s, self.unseen = grid, now_s, None
        self._has_unknown = bool((grid.data == UNKNOWN).any())
        self._is_found = self._has_answer = False
        self._failures = []
        if self._are_named:
            self.map_server = self._running_map_server
        elif self._unnamed_since_s is None:
            self._unnamed_since_s = now_s
        if self._map_file and not self.is_from_slam:
            self._try_file(self._map_file)

    def set_publishers(self, publishers: Sequence[Publisher]) -> None:
        self._publishers = publishers
        self.map_server = self._running_map_server or self.map_server
        if self._are_named:
            self._unnamed_since_s = None

    def set_yaml_filename(self, name: str) -> None:
        self._has_answer = True
        # The name comes from the network, so no other kind of file is opened.
        if name.lower().endswith(YAML_SUFFIXES):
            self._try_file(name)
        else:
            self._failures.append("its yaml_filename names no YAML file")

    def is_usable(self, now_s: float) -> bool:
        if self.grid is None or self._is_found or self._has_unknown:
            return self.grid is not None
        since_s = self._unnamed_since_s
        return not self.map_server and (since_s is None or now_s - since_s > NAME_WAIT_S)

    def problem(self, now_s: float) -> str:
        """Why the map cannot be used. It is "" while its file may still be found."""
        is_late = now_s - self._since_s > ANSWER_WAIT_S
        is_held = self.grid is not None and self.map_server and not self.is_usable(now_s)
        if not (is_held and (self._has_answer or is_late)):
            return ""
        causes = self._failures + ([] if self._has_answer else ["it does not name its file"])
        return (
            f"the map of {self.map_server} has no unknown cell, so only its file can show what "
            f"was never seen, but {', and '.join(causes)}. Give a copy of that file as map:=FILE"
        )

    @property
    def _running_map_server(self) -> str:
        return next((each.full_name for each in self._publishers if each.is_map_server), "")

    @property
    def _are_named(self) -> bool:
        return bool(self._publishers) and all(each.name != UNNAMED for each in self._publishers)

    def _try_file(self, name: str) -> None:
        assert self.grid is not None
        try:
            saved = read_map(name)
        except InputError:
            exists = os.path.isfile(os.path.expanduser(name))
            cause = "cannot be read as a map" if exists else "is not on this computer"
            self._failures.append(f"{name} {cause}")
            return
        if not _is_same_map(saved, self.grid):
            self._failures.append(f"{name} is another map")
            return
        unseen = (with_unseen_unknown(saved) == UNKNOWN) & (self.grid.data == FREE)
        self._is_found, self.unseen = True, unseen if unseen.any() else None


def _is_same_map(saved: GridMap, sent: GridMap) -> bool:
    """Only walls are compared, since versions of map_server differ on what is unknown."""
    turn_rad = math.remainder(saved.origin[2] - sent.origin[2], math.tau)
    return (
        saved.resolution == sent.resolution
        and max(math.dist(saved.origin[:2], sent.origin[:2]), abs(turn_rad)) < 1e-4
        and np.array_equal(saved.data == OCCUPIED, sent.data == OCCUPIED)
    )
