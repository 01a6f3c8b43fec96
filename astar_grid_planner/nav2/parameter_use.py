"""Which of Nav2's parameters our model has read, which it assumes, and which it ignores."""

from typing import Any, NamedTuple

from ..maps.nav2.declared import COSTMAP, COSTMAP_NODE, HYBRID, PLANNER_NODE, PLANNERS
from ..maps.nav2.findings import Place
from ..maps.nav2.parameters import Nav2Parameters
from ..maps.nav2.slips import declared_for

OF_PLANNER = (
    *("tolerance", "allow_unknown", "use_astar", "cost_travel_multiplier", "w_euc_cost"),
    *("w_traversal_cost", "how_many_corners", "use_final_approach_orientation", "cost_penalty"),
    *("non_straight_penalty", "reverse_penalty", "rotation_penalty", "minimum_turning_radius"),
    *("motion_model_for_search", "lattice_filepath", "allow_reverse_expansion"),
    "goal_heading_mode",
)


class Use(NamedTuple):
    node: str
    name: str
    value: Any
    place: Place | None
    """None for a default."""
    why_ignored: str = ""


def uses(nav2: Nav2Parameters) -> list[Use]:
    """First those that the model needs, and then the others that were given."""
    assert nav2.source is not None
    places, given = nav2.source.places, {PLANNER_NODE: nav2.planner, COSTMAP_NODE: nav2.costmap}
    needed = {(PLANNER_NODE, name): value for name, value in _of_planner(nav2).items()}
    needed |= {(COSTMAP_NODE, name): value for name, value in _of_costmap(nav2).items()}
    found = [Use(*key, value, places.get(key)) for key, value in needed.items()]
    known = {node: declared_for(nav2, node) for node in given}
    for (node, name), place in sorted(places.items(), key=lambda each: each[1]):
        if (node, name) not in needed:
            why = _why_ignored(nav2, node, name, known[node])
            found.append(Use(node, name, given[node][name], place, why))
    return found


def distribution_notes(nav2: Nav2Parameters) -> list[str]:
    """What only some distributions of ROS accept."""
    notes = []
    plugin = nav2.planner.get(f"{nav2.plugin_id}.plugin", "")
    if "/" in plugin and nav2.kind in PLANNERS:
        notes.append(
            f"the slash in {plugin:.80} is Humble's spelling. "
            "Jazzy and later need :: there, and do not start with the slash"
        )
    if nav2.of_planner("goal_heading_mode") != "DEFAULT":
        notes.append("goal_heading_mode needs Kilted or later. Jazzy and Humble ignore it")
    return notes


def _of_planner(nav2: Nav2Parameters) -> dict[str, Any]:
    plugin = f"{nav2.plugin_id}.plugin"
    return {"planner_plugins": nav2.plugin_ids, plugin: nav2.planner.get(plugin, nav2.kind)} | {
        f"{nav2.plugin_id}.{name}": nav2.of_planner(name)
        for name in OF_PLANNER
        if nav2.planner_has(name) and nav2.of_planner(name) != ""
    }


def _of_costmap(nav2: Nav2Parameters) -> dict[str, Any]:
    window = nav2.window
    names = ["robot_radius" if nav2.is_round else "footprint", "footprint_padding"]
    names += ["track_unknown_space", "lethal_cost_threshold", "trinary_costmap", "rolling_window"]
    names += ["width", "height"] * bool(window)
    names += ["origin_x", "origin_y"] * bool(window and window.corner)
    names += ["resolution"] * bool(window or nav2.kind == HYBRID)
    values = {name: nav2.of_costmap(name) for name in names}
    values |= {name: nav2.costmap.get(name, COSTMAP[name]) for name in ("plugins", "filters")}
    for layer, own in (
        (
            nav2.inflation_layer,
            ("inflation_radius", "cost_scaling_factor", "inflate_around_unknown"),
        ),
        (nav2.keepout_layer, ("enabled", "override_lethal_cost", "lethal_override_cost")),
    ):
        values |= {f"{layer}.{name}": nav2.of_layer(layer, name) for name in own if layer}
    switches = (f"{layer}.{name}" for layer in nav2.layers for name in ("plugin", "enabled"))
    return values | {name: nav2.costmap[name] for name in switches if name in nav2.costmap}


def _why_ignored(nav2: Nav2Parameters, node: str, name: str, known: dict[str, Any]) -> str:
    owner = name.partition(".")[0]
    if "." in name and f"{owner}.plugin" not in known:
        return "not a plugin that Nav2 loads"
    if node == PLANNER_NODE and "." in name and owner != nav2.plugin_id:
        return "for another planner, which --planner-id chooses"
    if (node, name) == (COSTMAP_NODE, "robot_radius"):
        return "replaced by the footprint"
    if (node, name) == (COSTMAP_NODE, "resolution"):
        return "replaced by the map's own"
    return "not part of our model"
