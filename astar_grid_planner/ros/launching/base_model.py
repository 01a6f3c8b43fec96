"""The body that drive.launch.py drives, and the settings that plan for it."""

from typing import NamedTuple

from ...errors import InputError, finite_number
from ...geometry.footprint import Footprint
from ...grid.grid_map import GridMap
from ...motion.control.driver_settings import RADIUS_OPTION
from ...planning.margins import MARGIN_M, body_and_settings, choose_radii
from ...planning.settings import base_settings_for, settings_for
from ...spaces.built_in import PRESETS, ROBOT_RADIUS_M
from ...spaces.settings import Settings
from .arguments import PRESET, VEHICLE, Argument
from .robot_file import RobotFile
from .setup import Setup, Values, as_parameters

SIZES = ("radius_m", "footprint")
RADIUS = Argument(
    "radius", "", f"The body's; default {ROBOT_RADIUS_M} m", (), "radius_m", finite_number
)
MARGIN = Argument(
    "margin", "", f"Planned beyond the body; default {MARGIN_M} m", read=finite_number
)


class BaseModel(NamedTuple):
    body: float | Footprint
    """A polygon, or the radius of a disc."""
    settings: Settings
    """With the margin."""

    @property
    def for_base(self) -> Values:
        if isinstance(self.body, Footprint):
            return {"footprint": str(self.body)}
        return {"radius_m": self.body, "footprint": ""}


def choose_base(setup: Setup, file: RobotFile, grid: GridMap | None) -> BaseModel:
    """The body and its model. Arguments beat `params_file`, and that beats the map's own model."""
    size = setup.given(RADIUS, *(each for each in VEHICLE if each.name in SIZES))
    if len(size) > 1:
        raise InputError("give either footprint or radius, not both")
    # A planner that asks for more room than the margin gives keeps that room.
    planners_m = None if size else file.own_m("astar_planner", "radius_m")
    size = size or file.body()
    world = grid if grid is not None and setup.flag("sim") else _for_real_base(grid, size)
    users = {name: value for name, value in setup.users_settings().items() if name not in SIZES}
    settings = base_settings_for(world, **users | setup.given(PRESET) | size)
    settings = settings.changed(**setup.given(*VEHICLE))

    padding_m, margin_m = file.padding_m(), MARGIN_M
    if not isinstance(settings.body, Footprint):
        margin_m = max(margin_m, padding_m or 0.0)
        size = size or {"radius_m": _reach_m(settings_for(world)) or ROBOT_RADIUS_M}
        settings = settings.changed(**size)
    elif padding_m is not None:
        own_m = file.own_m("astar_planner", "footprint_padding_m")
        settings = settings.changed(footprint_padding_m=max(padding_m, own_m or 0.0))
    margin_m = setup.given(MARGIN).get("margin", margin_m)
    if "radius_m" in size:
        radii = choose_radii(size["radius_m"], margin_m)
        RADIUS_OPTION.checked("radius", radii.body_m, float)
        margin_m = max(radii.planned_m, planners_m or 0.0) - radii.body_m
    return BaseModel(*body_and_settings(world, as_parameters(settings), margin_m))


def _for_real_base(grid: GridMap | None, size: Values) -> GridMap:
    """A map with the model that a real base starts from. A saved one can only make it larger."""
    world = GridMap([[0]])
    world.model = {"preset": "robot"}
    if grid is None or "radius_m" in size:
        return world
    own = settings_for(grid)
    if isinstance(own.body, Footprint) and (size or _reach_m(own) >= ROBOT_RADIUS_M):
        # What is not about the vehicle, such as allow_unknown, must not reach a real base.
        names = own.options.keys() - PRESETS["robot"].options.keys()
        names |= {"preset", "radius_m", "footprint_padding_m"}
        world.model = {name: value for name, value in grid.model.items() if name in names}
    elif _reach_m(own) > ROBOT_RADIUS_M:
        world.model["radius_m"] = _reach_m(own)
    return world


def _reach_m(settings: Settings) -> float:
    """The radius of a disc that holds the body."""
    corners = vars(settings).get("footprint")
    return Footprint.read(corners).reach_m if corners else settings.radius_m
