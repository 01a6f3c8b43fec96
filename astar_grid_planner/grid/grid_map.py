"""An occupancy grid and its place in the world. Cells and metres are converted here only."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..browser import IS_IN_BROWSER
from ..errors import InputError, finite_number, finite_pose
from ..geometry.poses import Floats, Point, Pose
from ..text import describe_place
from .cell_values import FREE, NO_INFORMATION, OCCUPIED, Costs, Occupancy, as_costs, as_occupancy

MAX_CELLS = 100_000_000
MAX_CELLS_IN_BROWSER = 200_000
"""The kernels are not compiled there, so a search of all these cells takes some seconds."""
MAX_ORIGIN_M = 1e8

Cell = tuple[int, int]
Mask = NDArray[np.bool_]
Extra = TypeVar("Extra")


def check_size(width: int, height: int) -> None:
    """Refuse a size before any memory is spent on it."""
    if width <= 0 or height <= 0:
        raise InputError(f"the map is empty: {width} x {height} cells")
    if IS_IN_BROWSER and width * height > MAX_CELLS_IN_BROWSER:
        raise InputError(
            f"the map has {width} x {height} cells, which is too large for a browser; the limit is "
            f"{MAX_CELLS_IN_BROWSER:,} cells. To open it, ask for the project astar_grid_planner, "
            "install it with `pip install .` in its folder, and run `astar-grid lab YOUR_MAP`"
        )
    if width * height > MAX_CELLS:
        raise InputError(
            f"the map has {width} x {height} cells; the limit is {MAX_CELLS // 10**6} million"
        )


class GridMap:
    """OccupancyGrid values as `data[y, x]`, with row 0 at the origin.

    The origin is (x, y, yaw) of the outer corner of cell (0, 0). `data`, `resolution` and
    `origin` may be changed, and a new value is checked as the first one was. In a table of only
    0 and 1, or of booleans, each 1 becomes a wall.

    >>> grid = GridMap([[0, 0], [0, 100]], resolution=0.5, origin=(1.0, 0.0, 0.0))
    >>> grid.cell_at((1.7, 0.2)), grid.centre((1, 0))
    ((1, 0), (1.75, 0.25))
    """

    def __init__(
        self,
        data: ArrayLike,
        resolution: float = 1.0,
        origin: Sequence[float] = (0.0, 0.0, 0.0),
        *,
        name: str = "map",
    ) -> None:
        self._is_snapshot = self._ones_are_walls = False
        self._costmap: tuple[Costs, Occupancy] | None = None
        self._unseen: Mask | None = None
        self.keepout: Mask | None = None
        """Cells that `data` gives as walls only because they lie in a keepout zone."""
        self.without_keepout: GridMap | None = None
        self.data = data
        self._place(resolution, origin)
        self.name = name
        self.notes: list[str] = []
        """What the user should know about how the file was read."""
        self.walls_are_guessed = False
        """Its file has 0 and 1, and does not say which of them is a wall."""
        self.start: Pose | None = None
        self.goal: Pose | None = None
        """The end points that a scene or a saved map suggests."""
        self.model: dict[str, Any] = {"preset": "teaching"}
        """The preset and the settings that a Planner uses if it is given no preset."""
        self.files: tuple[Path, ...] = ()
        """What the map was read from, which no output may replace."""
        self._attached: dict[type, Any] = {}
        self.inflated_for: dict[str, Any] | None = None
        """For a ready costmap: the settings that give its inflation, if they are known."""

    @classmethod
    def of_costs(cls, raw_costs: ArrayLike, resolution: float, origin: Sequence[float]) -> GridMap:
        """See `costs.grid_from_costmap`."""
        values = number_table(raw_costs, "the costmap")
        if values.dtype.kind not in "iu" or values.min() < 0 or values.max() > NO_INFORMATION:
            raise InputError("the costmap must hold whole numbers from 0 to 255")
        costs = np.array(values, dtype=np.uint8, order="C")
        published = as_occupancy(costs)
        grid = cls([[FREE]], resolution, origin, name="costmap")
        grid._costmap, grid._data = (read_only(costs), published), published.copy()
        return grid

    def __repr__(self) -> str:
        return f"<GridMap {self.name}: {self.width} x {self.height} at {self.resolution:g} m>"

    @property
    def data(self) -> Occupancy:
        return self._data

    @data.setter
    def data(self, values: ArrayLike) -> None:
        self._refuse_if_snapshot()
        table = number_table(values, "the map's data")
        data = _occupancy_values(table)
        self._ones_are_walls = table.dtype == np.bool_ or (
            self._costmap is None and _is_binary(data, self._ones_are_walls)
        )
        if self._ones_are_walls:
            data[data == 1] = OCCUPIED
        if self._unseen is not None and self._unseen.shape != data.shape:
            self._unseen = None
        if self.keepout is not None and self.keepout.shape != data.shape:
            self.keepout = self.without_keepout = None
        self._data = data

    @property
    def unseen(self) -> Mask | None:
        """Cells that `data` gives as free although the map's image marks them as unknown."""
        return self._unseen

    @unseen.setter
    def unseen(self, cells: ArrayLike | None) -> None:
        self._refuse_if_snapshot()
        mask = None if cells is None else number_table(cells, "unseen").astype(np.bool_)
        if mask is not None and mask.shape != self._data.shape:
            raise InputError(f"unseen must have the shape of data, {self._data.shape}")
        self._unseen = None if mask is None else read_only(mask)

    @property
    def width(self) -> int:
        return int(self._data.shape[1])

    @property
    def height(self) -> int:
        return int(self._data.shape[0])

    @property
    def resolution(self) -> float:
        return self._resolution

    @resolution.setter
    def resolution(self, resolution: float) -> None:
        self._place(resolution, self._origin)

    @property
    def origin(self) -> tuple[float, float, float]:
        return self._origin

    @origin.setter
    def origin(self, origin: Sequence[float]) -> None:
        self._place(self._resolution, origin)

    @property
    def own_ends(self) -> dict[str, list[float]]:
        """`start` and `goal` by name, where the map has them."""
        return {role: list(at) for role, at in (("start", self.start), ("goal", self.goal)) if at}

    @property
    def is_costmap(self) -> bool:
        return self._costmap is not None

    @property
    def raw_costs(self) -> Costs | None:
        """Nav2's exact costs, if the map is a ready costmap. A changed cell follows `data`."""
        if self._costmap is None:
            return None
        costs, published = self._costmap
        if published.shape != self._data.shape:
            return read_only(as_costs(self._data))
        if (changed := self._data != published).any():
            costs = costs.copy()
            costs[changed] = as_costs(self._data[changed])
        return read_only(costs)

    def attach(self, extra: object) -> None:
        """Keep something else that came with the map. It replaces an older one of its type."""
        self._attached = self._attached | {type(extra): extra}

    def attached(self, kind: type[Extra]) -> Extra | None:
        return self._attached.get(kind)

    def with_data(self, data: ArrayLike) -> GridMap:
        """The same map with other values in its cells."""
        changed = copy.copy(self)
        changed._is_snapshot, changed.model = False, dict(self.model)
        changed.data = data
        return changed

    def patched(self, corner: Cell, cells: Occupancy | Costs) -> GridMap:
        """The same map with these cells laid over it, from `corner` up. Raw costs are unsigned."""
        (x, y), (height, width) = corner, cells.shape
        if not (0 <= x <= self.width - width and 0 <= y <= self.height - height):
            raise InputError(
                f"{width} x {height} cells at ({x}, {y}) do not fit "
                f"into the map's {self.width} x {self.height}"
            )
        box, data = np.s_[y : y + height, x : x + width], self._data.copy()
        is_raw = cells.dtype == np.uint8
        data[box] = as_occupancy(cells.view(np.uint8)) if is_raw else cells
        changed = self.with_data(data)
        if is_raw and (costs := self.raw_costs) is not None:
            costs = costs.copy()
            costs[box] = cells
            changed._costmap = read_only(costs), data
        return changed

    def snapshot(self) -> GridMap:
        """A checked copy whose cells and place can never change."""
        if self._is_snapshot:
            taken = copy.copy(self)  # it may share cells that never change
            taken.model = dict(self.model)
            return taken
        taken = self.with_data(self._data)
        taken._data, taken._is_snapshot = read_only(taken._data), True
        return taken

    def _refuse_if_snapshot(self) -> None:
        if self._is_snapshot:
            raise InputError("a Planner's copy of the map cannot be changed; change your own map")

    def _place(self, resolution: float, origin: Sequence[float]) -> None:
        self._refuse_if_snapshot()
        resolution = finite_number(resolution, "resolution")
        if not 1e-6 <= resolution <= 1e6:
            raise InputError(f"resolution must be from 1e-6 to 1e6 m a cell, not {resolution:g}")
        x, y, yaw = (*finite_pose(origin, "origin"), 0.0)[:3]
        if max(abs(x), abs(y)) > MAX_ORIGIN_M:
            raise InputError(f"origin must be within {MAX_ORIGIN_M:g} m of zero, not {x:g}, {y:g}")
        # ROS sends float32. Rounding here too puts a point in the same cell for file and topic.
        self._resolution, self._origin = float(np.float32(resolution)), (x, y, yaw)
        self._cos, self._sin = math.cos(yaw), math.sin(yaw)
        self._axes = self._resolution * np.array([[self._cos, self._sin], [-self._sin, self._cos]])
        self._corner = np.array([x, y])

    def same_as(self, other: GridMap | None) -> bool:
        return (
            other is not None
            and (self.resolution, self.origin) == (other.resolution, other.origin)
            and np.array_equal(self.data, other.data)
            and np.array_equal(np.asarray(self.raw_costs), np.asarray(other.raw_costs))
            and np.array_equal(np.asarray(self.unseen), np.asarray(other.unseen))
        )

    def to_cells(self, x_m: Any, y_m: Any) -> tuple[Any, Any]:
        """Metres to cell coordinates, for numbers or arrays. Cell (i, j) spans [i, i + 1)."""
        east, north = x_m - self._origin[0], y_m - self._origin[1]
        return (
            (east * self._cos + north * self._sin) / self._resolution,
            (north * self._cos - east * self._sin) / self._resolution,
        )

    def points_to_cells(self, points: Floats) -> Floats:
        """`to_cells` for N x 2."""
        return np.column_stack(self.to_cells(points[:, 0], points[:, 1]))

    def to_metres(self, coordinates: ArrayLike) -> Floats:
        """Cell coordinates to metres, for one pair or N x 2."""
        points: Floats = np.dot(np.asarray(coordinates), self._axes)
        points += self._corner
        return points

    def cell_at(self, point: Sequence[float]) -> Cell | None:
        """The cell (x, y) that holds a point, or None off the map."""
        x, y = self.to_cells(point[0], point[1])
        height, width = self._data.shape
        return (int(x), int(y)) if 0 <= x < width and 0 <= y < height else None

    def id_of(self, cell: Sequence[int]) -> int:
        """The cell's index in `OccupancyGrid.data`."""
        return int(cell[1] * self._data.shape[1] + cell[0])

    def ids_at(self, points: Floats) -> NDArray[np.int64]:
        """The id of the cell that holds each of N x 2 points, or -1 off the map."""
        x, y = np.floor(self.to_cells(points[:, 0], points[:, 1]))
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return np.where(inside, y * self.width + x, -1).astype(np.int64)

    def ids_around(self, cells: NDArray[np.intp], reach: int) -> NDArray[np.intp]:
        """The sorted ids of N x 2 cells, and of all within `reach` columns and rows of one."""
        offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
        near = (cells[:, None] + offsets).reshape(-1, 2)
        x, y = near.clip(0, (self.width - 1, self.height - 1)).T
        return np.unique(y * self.width + x)

    def cell_of(self, cell_id: int | np.integer[Any]) -> Cell:
        y, x = divmod(int(cell_id), self.width)
        return x, y

    def centre(self, cell: Sequence[int]) -> Point:
        x, y = self.to_metres((cell[0] + 0.5, cell[1] + 0.5)).tolist()
        return x, y

    def centres(self, ids: NDArray[Any]) -> Floats:
        """The centres in metres, N x 2, of cells given by id (y * width + x)."""
        rows, columns = np.divmod(ids, self.width)
        return self.to_metres(np.column_stack((columns, rows)) + 0.5)

    def corners(self) -> Floats:
        width, height = self.width, self.height
        return self.to_metres([(0, 0), (width, 0), (width, height), (0, height)])

    def bounds(self) -> tuple[float, float, float, float]:
        """Least x, least y, greatest x and greatest y, in metres."""
        corners = self.corners()
        left, bottom = corners.min(axis=0).tolist()
        right, top = corners.max(axis=0).tolist()
        return left, bottom, right, top

    def describe_extent(self) -> str:
        corners = self.corners().tolist()
        if self.origin[2] == 0:
            return f"runs from {describe_place(corners[0])} to {describe_place(corners[2])}"
        return "has its corners at " + ", ".join(map(describe_place, corners))


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def _occupancy_values(values: NDArray[Any]) -> Occupancy:
    if values.dtype not in (np.int8, np.bool_):
        wrong = (values < -128) | (values > 127) | (values != np.round(values))
        if wrong.any():
            y, x = np.argwhere(wrong)[0]
            raise InputError(
                f"cell ({x}, {y}) holds {values[y, x]}; occupancy is a whole number "
                "from 0 (free) to 100 (wall), or -1 (unknown)"
            )
    return np.array(values, dtype=np.int8, order="C")


def _is_binary(data: Occupancy, was_binary: bool) -> bool:
    """Is this a table in which 1 means a wall? One that was so stays so while it is edited."""
    if was_binary:
        return not ((data > 1) & (data < OCCUPIED)).any()
    return bool(data[::64].max() <= 1 and data.max() == 1)  # a few rows settle it for most maps


def number_table(data: ArrayLike, name: str) -> NDArray[Any]:
    """Check that `data` is rows of numbers, of a size that a map may have."""
    try:
        values = np.asarray(data)
    except ValueError:
        raise InputError(
            f"{name} must be equal rows of numbers, but their lengths differ"
        ) from None
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(
            f"{name} must be equal rows of numbers, not {values.dtype.name} of shape {values.shape}"
        )
    check_size(values.shape[1], values.shape[0])
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(f"{name} holds NaN")
    return values
