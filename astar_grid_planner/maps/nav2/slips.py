"""Mistakes in the names and types of parameters, which need no map to be found."""

import difflib
from collections.abc import Iterator, Mapping
from typing import Any

from . import declared
from .declared import COSTMAP_NODE, INFLATION, KEEPOUT, PLANNER_NODE, STATIC
from .findings import Fault, Finding, Source
from .footprint_text import corners_in, crosses_itself
from .parameters import Nav2Parameters
from .ros_yaml import SUBSTITUTION
from .values import meant_plugin

TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number with no point",
    float: "a number with a point",
    str: "text",
    list: "a list",
}
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
MOST_NAMES = 2000
"""No real node has so many parameters, and comparing their spelling takes time."""
_COSTMAPS_OWN = ("robot_radius", "footprint", "footprint_padding", "track_unknown_space")
_MISPLACED = {
    PLANNER_NODE: {
        *("tolerance", "allow_unknown", "use_astar", "cost_travel_multiplier", "cost_penalty"),
        *("minimum_turning_radius", "w_traversal_cost", "inflation_radius", *_COSTMAPS_OWN),
    },
    COSTMAP_NODE: {"inflation_radius", "cost_scaling_factor", "allow_unknown", *_COSTMAPS_OWN},
}
"""Names whose author surely expects an effect, wherever they stand."""


def slips_in(parameters: Nav2Parameters, source: Source) -> Iterator[Finding]:
    for node, values in ((PLANNER_NODE, parameters.planner), (COSTMAP_NODE, parameters.costmap)):
        known = declared_for(parameters, node)
        for name, value in list(values.items())[:MOST_NAMES]:
            place = source.places[node, name]
            if NO_BREAK_SPACE in name or (isinstance(value, str) and NO_BREAK_SPACE in value):
                bare = "".join(name.split())
                text = f"{bare:.80} has a no-break space, which Nav2 takes for a letter. Retype it"
                yield Finding(Fault.UNREAD_PARAMETER, place, text)
            elif f"{name}.plugin" in known:
                text = f"{name:.80} has a value, where its parameters should be indented under it"
                yield Finding(Fault.UNREAD_PARAMETER, place, text)
            elif problem := _type_problem(value, known.get(name)):
                text = f"{name:.80} {problem}, or Nav2 does not start"
                yield Finding(Fault.STOPS_NAV2, place, text)
            elif name not in known and (node, name) not in source.shared:
                yield from _unread(parameters, node, name, known, source)
    yield from _about_plugins(parameters, source)
    yield from _about_the_body(parameters, source)


def declared_for(parameters: Nav2Parameters, node: str) -> dict[str, Any]:
    """By dotted name, the default of each parameter that we know this node to read."""
    if node == COSTMAP_NODE:
        own, kinds, tables = declared.COSTMAP, parameters.layers, declared.LAYERS
    else:
        ids = (*parameters.plugin_ids, parameters.plugin_id)
        kinds = {each: parameters.of_id(each).kind for each in ids}
        own, tables = declared.SERVER, declared.PLANNERS
    return (
        own
        | (_of_sensors(parameters) if node == COSTMAP_NODE else {})
        | {
            f"{plugin}.{name}": default
            for plugin, kind in kinds.items()
            for name, default in (tables.get(kind, {}) | {"plugin": ""}).items()
        }
    )


def _of_sensors(parameters: Nav2Parameters) -> dict[str, Any]:
    sensed = (layer for layer, kind in parameters.layers.items() if kind in declared.SENSED)
    return {
        f"{layer}.{sensor}.{name}": default
        for layer in sensed
        for sensor in str(parameters.costmap.get(f"{layer}.observation_sources", "")).split()[:99]
        for name, default in declared.SENSOR.items()
    }


def _type_problem(value: Any, default: Any) -> str:
    if value == []:
        return "is an empty list, which has no type. Leave it out"
    if default is None or type(value) is type(default) or SUBSTITUTION.search(str(value)):
        return ""
    if isinstance(default, float) and type(value) is int:
        return f"must be written {value}.0"
    quotes = ", with no quotes" if isinstance(value, str) and not isinstance(default, list) else ""
    return f"must be {TYPE_NAMES[type(default)]}{quotes}"


def _unread(
    parameters: Nav2Parameters, node: str, name: str, known: Mapping[str, Any], source: Source
) -> Iterator[Finding]:
    """A name that Nav2 passes over, and that was meant to have an effect."""
    owner, _, leaf = name.rpartition(".")
    values = parameters.costmap if node == COSTMAP_NODE else parameters.planner
    kind = parameters.layers.get(owner) if node == COSTMAP_NODE else None
    if node == PLANNER_NODE and f"{owner}.plugin" in known:
        kind = parameters.of_id(owner).kind
    is_known_owner = not owner or kind in (*declared.PLANNERS, INFLATION, KEEPOUT)
    text, changes_answer = "", True
    siblings = [each.rpartition(".")[2] for each in known if each.rpartition(".")[0] == owner]
    near = difflib.get_close_matches(leaf[:60].lower(), siblings, 1, 0.86)
    is_elsewhere = any(leaf in each for each in declared.PLANNERS.values())
    if leaf == "plugin" and any(each in str(values[name]) for each in (INFLATION, KEEPOUT)):
        text = f"{owner:.80} is not listed in plugins or filters, so Nav2 does not run it"
        changes_answer = INFLATION not in str(values[name]) or not parameters.inflation_layer
    elif (node, name) == (PLANNER_NODE, "plugin"):
        text = (
            f"plugin must be indented under {parameters.plugin_id:.60}:, with the planner's other "
            f"parameters. Nav2 does not read it here, and runs {parameters.kind:.60}"
        )
    elif is_known_owner and leaf in _MISPLACED[node]:
        text = f"{kind or node} has no parameter {leaf}, so this line has no effect"
        changes_answer = node == COSTMAP_NODE or owner == parameters.plugin_id
        changes_answer |= not owner and "plugin" not in values
    elif is_known_owner and near and not is_elsewhere:
        meant = f"{owner}.{near[0]}".lstrip(".")
        if meant not in values:
            text = f"Nav2 does not read {name:.80}. It may be meant as {near[0]}"
    if text:
        yield Finding(Fault.UNREAD_PARAMETER, source.places[node, name], text, changes_answer)


def _about_plugins(parameters: Nav2Parameters, source: Source) -> Iterator[Finding]:
    """Only with its default list does a node know the classes of its plugins."""
    for node, values, key, names in (
        (PLANNER_NODE, parameters.planner, "planner_plugins", parameters.plugin_ids),
        (COSTMAP_NODE, parameters.costmap, "plugins", list(parameters.layers)),
    ):
        usual = (declared.SERVER | declared.COSTMAP)[key]
        implied = usual if values.get(key, usual) == usual else []
        for name in names:
            if f"{name}.plugin" not in values and name not in implied:
                text = f"{name:.80} is listed, but has no `plugin`, so Nav2 does not start"
                yield Finding(Fault.STOPS_NAV2, source.place(node, key, "filters"), text)
            elif meant := meant_plugin(plugin := str(values.get(f"{name}.plugin"))):
                text = f"Nav2 has no {plugin:.80}, so it does not start. Write {meant}"
                yield Finding(Fault.STOPS_NAV2, source.place(node, f"{name}.plugin"), text)
    if parameters.plugin_id not in parameters.plugin_ids:
        text = f"{parameters.plugin_id:.80} is not in planner_plugins, so Nav2 does not load it"
        yield Finding(Fault.UNREAD_PARAMETER, source.place(PLANNER_NODE, "planner_plugins"), text)
    if not source.has_section(PLANNER_NODE) and "planner_plugins" not in parameters.planner:
        text = f"no section reaches {PLANNER_NODE}, so we assume Nav2's default planner, NavFn"
        yield Finding(Fault.DEFAULT_PLANNER, source.place(PLANNER_NODE), text)
    if not parameters.running(STATIC):
        text = (
            "the costmap runs no StaticLayer, so Nav2 knows only the walls that its sensors "
            "have seen. We plan as if they had seen the whole map"
        )
        yield Finding(Fault.WINDOW, source.place(COSTMAP_NODE, "plugins"), text)


def _about_the_body(parameters: Nav2Parameters, source: Source) -> Iterator[Finding]:
    given, place = parameters.of_costmap("footprint"), source.place(COSTMAP_NODE, "footprint")
    radius_m = parameters.of_costmap("robot_radius")
    if (corners := corners_in(given)) is not None:
        if crosses_itself(corners):
            text = "the footprint crosses itself. List its corners in their order round the body"
            yield Finding(Fault.FOOTPRINT, place, text)
        return
    if given not in ("", "[]"):
        text = (
            "Nav2 cannot read this footprint as [[x, y], ...] on one line with three corners or "
            f"more, so it takes a round robot of radius {radius_m:g} m"
        )
        yield Finding(Fault.FOOTPRINT, place, text)
    elif "robot_radius" not in parameters.costmap:
        lack = "the global costmap has no robot_radius and no footprint"
        lack = lack if source.has_section(COSTMAP_NODE) else f"no section reaches {COSTMAP_NODE}"
        text = f"{lack}, so the robot has Nav2's default radius of {radius_m:g} m"
        yield Finding(Fault.DEFAULT_BODY, place, text)
