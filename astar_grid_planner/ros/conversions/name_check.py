"""Find the parameter names that were given to a node, and that it would pass over."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...errors import InputError
from .names import FROM_PRESET, meant_name
from .nav2_names import LIMIT_NAMES, NAV2_NODES, Statement, our_name, statements
from .sections import Entry

ROS_NAMES = ("use_sim_time", "start_type_description_service", "qos_overrides")
NO_FOOTPRINT = ("", "[]", FROM_PRESET)


def name_problems(
    defaults: Mapping[str, Any],
    given: Mapping[str, Any],
    entries: Sequence[Entry],
    node: str,
    namespace: str,
    follows_nav2: bool = False,
) -> dict[str, str]:
    """Each problem under the parameter that mends it, or else under the name that was given.

    `defaults` has all the node's parameters, and `given` is what ROS has handed to it. A node
    that `follows_nav2` learns of the robot from the running Nav2.
    """
    own = {each.name for each in entries if each.is_only_for(node, namespace)}
    problems = {}
    for name in sorted(given.keys() - defaults.keys()):
        if name.partition(".")[0] in ROS_NAMES or given[name] == FROM_PRESET:
            continue
        ours = our_name(name) if name in own else None
        if meant := ours if ours in defaults else meant_name(name, defaults):
            problems[meant] = f"there is no parameter {name}; it is called {meant}"
        elif name in own:
            problems[name] = f"{node} has no parameter {name}"
    if not (follows_nav2 or given.get("costmap_topic")):
        for each in _statements(given, defaults, entries, namespace):
            if each.ours in defaults and not _is_answered(each, given, defaults):
                problems.setdefault(each.ours, str(each.refusal(f" under {node}")))
    if "footprint" in defaults and (
        other := _footprints_only_node(given, entries, node, namespace)
    ):
        problems["footprint"] = f"{other} has a footprint; write the same one under {node}"
    return problems


def _footprints_only_node(
    given: Mapping[str, Any], entries: Sequence[Entry], node: str, namespace: str
) -> str:
    """The other node of this base, if only that one has a footprint. They need the same body."""
    is_for_a_base = node == "base_driver" or given.get("drives_base") is True
    if not is_for_a_base or given.get("footprint", "") not in NO_FOOTPRINT:
        return ""
    other = "astar_planner" if node == "base_driver" else "base_driver"
    its = (each for each in entries if each.section and each.is_only_for(other, namespace))
    has_one = any(each.name == "footprint" and each.value not in NO_FOOTPRINT for each in its)
    return other if has_one else ""


def _statements(
    given: Mapping[str, Any], declared: Collection[str], entries: Sequence[Entry], namespace: str
) -> Iterator[Statement]:
    yield from statements({name: value for name, value in given.items() if name not in declared})
    for node in NAV2_NODES:
        yield from statements(
            {e.name: e.value for e in entries if e.section and e.is_only_for(node, namespace)}
        )


def _is_answered(
    statement: Statement, given: Mapping[str, Any], defaults: Mapping[str, Any]
) -> bool:
    """Has the user said the same thing in our words?"""
    ours = statement.ours
    is_size = ours in ("radius_m", "footprint")
    names = ("radius_m", "footprint") if is_size else (ours,)
    if statement.is_backwards:
        return True
    if ours in LIMIT_NAMES and given.get(ours) == defaults[ours]:
        # This may be a line of config/params.yaml that was only copied.
        with suppress(InputError):
            return statement.value is None or bool(given[ours] <= statement.number)
    return any(given.get(name, "") not in ("", FROM_PRESET) for name in names)
