"""The launch arguments that several launch files share."""

from dataclasses import dataclass

from ...planning.methods import METHODS
from ...planning.settings import GOAL_TOLERANCE
from ...spaces.built_in import PRESETS

BOOLEAN = ("true", "false", "True", "False")


@dataclass(frozen=True)
class Argument:
    """An empty default means "not given", so that `params_file` can set the parameter."""

    name: str
    default: str
    description: str
    choices: tuple[str, ...] = ()


METHOD = Argument("method", "", "The search, or direct for none; default astar", tuple(METHODS))
PRESET = Argument("preset", "", "The planner's model; default: the map's own", tuple(PRESETS))
START = Argument("start", "", "'x y' or 'x y yaw', in metres and radians")
GOAL = Argument("goal", "", START.description)
KEEPOUT = Argument("keepout", "", "The YAML file of a keepout mask in Nav2's format")
TOLERANCE = Argument("goal_tolerance", "", f"{GOAL_TOLERANCE.description}, in metres")
SEARCH = Argument("search", "", "A Python file with your own search; saving it runs it again")
VEHICLE = (
    Argument("footprint", "", "For car and lattice: the body's corners, '[[x, y], ...]'"),
    Argument("turning_radius", "", "For car and lattice, in metres"),
    Argument("reverse", "", "For car and lattice: it may drive backwards", BOOLEAN),
    Argument("control_set", "", "For lattice: a JSON file of Nav2's"),
)
COMMON = (
    Argument("resolution", "", "A cell's size in metres, for a maze, a table or an image"),
    Argument("rviz", "true", "Open RViz", BOOLEAN),
    Argument("params_file", "", "A ROS parameter file, laid over config/params.yaml"),
    Argument("namespace", "", "The namespace of every node and topic"),
    Argument("use_sim_time", "", "Follow /clock", BOOLEAN),
)
