"""The command line's grammar."""

import argparse
import re
from typing import Any

from .. import __version__
from ..errors import InputError, finite_pose
from ..explain.sentences import flag_of
from ..maps.catalog import MAP_NAMES
from ..motion.simulation.lasers import LASERS, USUAL_LASER
from ..planning.compilation import COMPILED
from ..planning.methods import METHODS
from ..planning.settings import OPTIONS
from ..spaces.built_in import PRESETS, ROBOT_RADIUS_M
from ..spaces.own import load_space
from ..viz.lecture.steps import EVERY_STEP_UP_TO, SPREAD_PAGES, USUAL_PACE_S
from .homework_arguments import add_check, add_exercise
from .output_file import output_file

EXIT_CODES = (
    "Exit codes: 0 for success, 1 for no path, no arrival or a failed check, 2 for bad input."
)


class Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        # argparse alone takes -5e-2 for an option.
        self._negative_number_matcher = re.compile(r"^-(\d|\.\d|inf|nan)")


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(prog="astar-grid", description="Plan paths on grid maps.", epilog=EXIT_CODES)
    kernels = "compiled" if COMPILED else "NOT compiled"
    parser.add_argument("--version", action="version", version=f"{__version__}, kernels {kernels}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, *, ends: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose, epilog=EXIT_CODES)
        if name not in ("reference", "exercise", "check"):
            _add_map(added, name)
            for end in ("start", "goal") if ends else ():
                _add_place(added, end, "X Y [YAW], in metres and radians; default: the map's own")
        if name not in ("lab", "exercise", "slides"):
            added.add_argument("--json", action="store_true", help="print JSON instead of a table")
            added.add_argument(
                "--plot",
                type=output_file(".png", ".svg", ".pdf"),
                metavar="FILE",
                help="draw the result as PNG, SVG or PDF",
            )
        return added

    command("reference", "Compute the nine reference runs.")
    command("map", "Load a map and describe it.", ends=False)
    plan = command("plan", "Plan a path.")
    slide = plan.add_argument_group("the picture", "These need --plot.")
    slide.add_argument("--step", type=int, metavar="N", help="show the search after N expansions")
    slide.add_argument("--numbers", action="store_true", help="write g, h and f in each cell")
    _add_parents_and_order(slide)
    _add_model(plan)
    slides = command("slides", "Write a search as slides or as an animation, one page a step.")
    _add_slides(slides)
    run = command("run", "Plan a path, then follow it.")
    run.add_argument(
        "--robot",
        choices=("point", "diff_drive"),
        default="point",
        help="diff_drive makes robot the default preset, unless the map's own has a body",
    )
    run.add_argument(
        "--noise",
        action="store_true",
        help="give the diff_drive base delay, slip, a dead band, pose errors and a noisy laser",
    )
    run.add_argument("--laser", choices=LASERS, help=f"with --noise; default: {USUAL_LASER}")
    run.add_argument("--seed", type=int, metavar="N", help="with --noise; default: 0")
    run.add_argument(
        "--animate",
        type=output_file(".gif"),
        metavar="FILE.gif",
        help="record the search and the motion",
    )
    _add_numbers_and_pace(run)
    run.add_argument(
        "--sense",
        type=float,
        metavar="METRES",
        help="start with an empty map, and discover the walls within this distance",
    )
    _add_model(run, with_direct=True)
    compare = command(
        "compare", "Go from Dijkstra to a model of Smac 2D and to a car, one change at a time."
    )
    compare.add_argument(
        "--radius",
        type=float,
        metavar="M",
        help=f"the robot's radius in metres; default: the map's own, or {ROBOT_RADIUS_M}",
    )
    compare.add_argument(
        "--footprint", help="for the last two rows; default: the map's own, or a rectangle"
    )
    compare.add_argument(
        "--turning-radius", type=float, metavar="M", help="for the last row; default: 0.4"
    )
    explain = command("explain", "Say why this path, why not another, or why there is none.")
    _add_place(explain, "via", "X Y, and perhaps a yaw: ask why the path does not pass this place")
    explain.add_argument(
        "--flips",
        action="store_true",
        help="find each cost weight at which the path changes to the other side of an obstacle",
    )
    _add_model(explain)
    for each in (plan, slides, run, explain):
        _add_keepout(each)
    lab = command("lab", "Open the lab in a browser.")
    lab.add_argument("--port", type=int, default=0, help="default: any free port")
    lab.add_argument("--no-browser", action="store_true", help="only print the address")
    _add_model(lab, with_direct=True)
    for each in (plan, slides, run, explain, lab):
        each.add_argument("--search", metavar="FILE.py", help="use your own search from this file")
    add_exercise(command("exercise", "Write a starter file for your own A*."))
    add_check(command("check", "Mark files with students' A*, and say what is wrong."))
    _add_heuristic(command("heuristic", "Is a heuristic admissible and consistent?", ends=False))
    _add_bench(
        command("bench", "Compare algorithms, heuristics or weights on many queries.", ends=False)
    )
    purpose = "List Nav2's plans in a rosbag, or save one as a capture."
    _add_bag(commands.add_parser("bag", help=purpose, description=purpose, epilog=EXIT_CODES))
    purpose = "Read Nav2's parameter files, and name their mistakes."
    _add_params(commands.add_parser("params", help=purpose, description=purpose, epilog=EXIT_CODES))
    return parser


def _add_slides(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "slides", type=output_file(".pdf", ".gif"), metavar="FILE", help="a .pdf or a .gif file"
    )
    parser.add_argument(
        "--steps",
        nargs="+",
        type=_step_range,
        metavar="N",
        help=f"such as 0-10 25; default: all, or {SPREAD_PAGES} of over {EVERY_STEP_UP_TO}",
    )
    _add_numbers_and_pace(parser)
    _add_parents_and_order(parser)
    _add_model(parser)


def _step_range(text: str) -> range:
    found = re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", text)
    if found and (steps := range(int(found[1]), int(found[2] or found[1]) + 1)):
        return steps
    raise argparse.ArgumentTypeError(
        f"{text!r:.60} is not a step such as 9, or a range such as 0-9"
    )


def _add_numbers_and_pace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--numbers",
        action=argparse.BooleanOptionalAction,
        help="write g, h and f in each cell; a small map has them unless you say no",
    )
    parser.add_argument(
        "--pace",
        dest="pace_s",
        type=float,
        metavar="SECONDS",
        help=f"how long an animation shows each step; default: {USUAL_PACE_S}",
    )


def _add_parents_and_order(parser: Any) -> None:
    parser.add_argument(
        "--parents", action="store_true", help="draw an arrow to each cell's parent"
    )
    parser.add_argument("--order", action="store_true", help="say when each cell was expanded")


def _add_params(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("params", nargs="+", metavar="FILE", help="a later file beats an earlier")
    parser.add_argument("--map", metavar="MAP", help="also check them on this map")
    _add_resolution(parser)
    _add_keepout(parser)
    parser.add_argument("--control-set", metavar="FILE", help="Smac Lattice's, if it is not found")
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    _add_nav2_choices(parser)


def _add_keepout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keepout", metavar="MASK", help="the YAML file of a keepout mask in Nav2's format"
    )
    parser.add_argument(
        "--no-keepout",
        dest="keepout",
        action="store_const",
        const=False,
        help="leave out the mask that Nav2's parameters name",
    )


def _add_bag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", metavar="BAG", help="the folder of a bag, in MCAP or SQLite")
    parser.add_argument("--plan", type=int, metavar="N", help="its number in the list")
    parser.add_argument("--save", type=output_file(".zip"), metavar="FILE.zip", help="the capture")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    _add_nav2_file(parser)


def _add_nav2_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--params",
        action="append",
        metavar="FILE",
        help="take the model from Nav2's parameters; repeat it to lay a file over the last",
    )
    _add_nav2_choices(parser)


def _add_nav2_choices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", help="which robot's, if there are several")
    parser.add_argument(
        "--planner-id", default="", metavar="NAME", help="in that file; default: its first planner"
    )


def _add_map(parser: argparse.ArgumentParser, command: str) -> None:
    kinds = (
        "a map_server YAML file, a text maze, a table, an image, a capture, a Moving AI .map file"
    )
    parser.add_argument(
        "map",
        metavar="MAP",
        help=f"{kinds}{' or .scen file' if command == 'bench' else ''}, or {', '.join(MAP_NAMES)}",
        nargs="?" if command == "lab" else None,
        default="u_wall",
    )
    _add_resolution(parser)
    _add_nav2_file(parser)


def _add_resolution(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--resolution", type=float, metavar="M", help="a cell's size, for a map that gives none"
    )


def _add_heuristic(parser: argparse.ArgumentParser) -> None:
    _add_place(parser, "goal", "X Y, in metres; default: the map's own")
    parser.add_argument(
        "--function", metavar="FILE.py", help="check this file's heuristic(cell, goal), in metres"
    )
    _add_model(parser, with_algorithm=False)


def _add_bench(parser: argparse.ArgumentParser) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    parser.add_argument(
        "--algorithm",
        dest="algorithms",
        choices=OPTIONS["algorithm"].choices,
        help="default: astar, dijkstra and greedy",
        **several,
    )
    parser.add_argument(
        "--search", dest="searches", default=[], metavar="FILE.py", help="your own", **several
    )
    parser.add_argument("--queries", type=int, metavar="N", help="default: 100, or a whole .scen")
    parser.add_argument("--seed", type=int, metavar="N", help="for random queries; default: 0")
    parser.add_argument(
        "--csv", type=output_file(".csv"), metavar="FILE", help="save a row a query"
    )
    _add_model(parser, with_algorithm=False, several=("heuristic", "weight"))


def model_from(options: argparse.Namespace) -> dict[str, Any]:
    """The preset and the settings that were given. The algorithm may also be `direct`."""
    values = {name: getattr(options, name, None) for name in ("preset", *OPTIONS)}
    if getattr(options, "space", None):
        own = load_space(options.space)
        values["preset"] = values["preset"] or own
    return {name: value for name, value in values.items() if value is not None}


class _ReadPlace(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        try:
            setattr(namespace, self.dest, finite_pose(values, self.dest))
        except InputError as error:
            parser.error(str(error))


def _add_place(parser: argparse.ArgumentParser, name: str, purpose: str) -> None:
    parser.add_argument(f"--{name}", nargs="+", action=_ReadPlace, metavar=("X", "Y"), help=purpose)


def _add_model(
    parser: argparse.ArgumentParser,
    with_direct: bool = False,
    with_algorithm: bool = True,
    several: tuple[str, ...] = (),
) -> None:
    group = parser.add_argument_group("the model", "Each setting overrides the preset's.")
    group.add_argument("--preset", help=f"one of {', '.join(PRESETS)}; default: the map's own")
    group.add_argument(
        "--space", metavar="FILE.py", help="a file that calls register_space; it is then the preset"
    )
    for name, option in OPTIONS.items():
        flags, kind = [flag_of(name)], type(option.default)
        form: dict[str, Any] = {"type": kind, "choices": option.choices or None}
        if kind is bool:
            form = {"action": argparse.BooleanOptionalAction}
        elif name == "algorithm":
            if not with_algorithm:
                continue
            flags.append("--method")
            form["choices"] = METHODS if with_direct else option.choices
        users = [preset for preset, settings in PRESETS.items() if name in settings.options]
        only = "" if len(users) == len(PRESETS) else f" ({', '.join(users)})"
        if name in several:
            form |= {"nargs": "+", "action": "extend"}
            only += "; give several to compare them"
        group.add_argument(*flags, dest=name, help=option.description + only, **form)
