"""Read a Nav2 parameter file with no ROS."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ...errors import InputError
from ...files import naming_file
from ..yaml_tree import compose_yaml
from .parameters import COSTMAP_NODE, PLANNER_NODE, Nav2Parameters

MAX_BYTES = 2**20
LONGEST_NAME = 1000
NODES = (PLANNER_NODE, COSTMAP_NODE)
MARKER = "ros__parameters"


def read_parameter_file(name: str | os.PathLike[str], planner_id: str = "") -> Nav2Parameters:
    """Read both nodes. As in ROS, a later section wins, and `/**` is for every node."""
    path = Path(os.path.expanduser(name))
    with naming_file(path):
        values: dict[str, dict[str, Any]] = {node: {} for node in NODES}
        namespaces = set()
        for section, parameter, value in entries_of(_tree(path)):
            for node in NODES:
                if is_its_own := f"/{section}".endswith(f"/{node}"):
                    namespaces.add(section.removesuffix(node).strip("/*"))
                if is_its_own or section == "**":
                    values[node][parameter] = value
        if not namespaces:
            raise InputError(f"it has no section for Nav2's {' or '.join(NODES)} with {MARKER}")
        if len(robots := sorted(namespaces - {""})) > 1:
            raise InputError(f"it is for several robots ({', '.join(robots):.200}); keep one")
        parameters = Nav2Parameters(values[PLANNER_NODE], values[COSTMAP_NODE], planner_id)
        if planner_id and f"{planner_id}.plugin" not in parameters.planner:
            known = [key.partition(".")[0] for key in parameters.planner if key.endswith(".plugin")]
            raise InputError(f"it has no planner {planner_id}; it has {', '.join(known) or 'none'}")
        parameters.model(1.0)  # a bad value is reported with the file's name
        return parameters


def entries_of(tree: Any) -> Iterator[tuple[str, str, Any]]:
    """Each parameter's section, with no slash at its ends, its dotted name, and its text."""
    for keys, value in _walk(tree):
        if MARKER in keys:
            at = keys.index(MARKER)
            yield "/".join(key.strip("/") for key in keys[:at]), ".".join(keys[at + 1 :]), value


def _tree(path: Path) -> Any:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"a parameter file has at most {MAX_BYTES // 2**20} MB")
    return compose_yaml(content)


def _walk(node: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if sum(map(len, keys)) > LONGEST_NAME:
        raise InputError(f"a parameter's full name has more than {LONGEST_NAME} characters")
    if isinstance(node, yaml.MappingNode) and node.value:
        for key, value in node.value:
            name = _text(key)
            yield from _walk(value, keys if name == "<<" else (*keys, name))
    elif isinstance(node, yaml.SequenceNode):
        yield keys, list(map(_text, node.value))
    else:
        yield keys, _text(node)


def _text(node: Any) -> str:
    return str(node.value) if isinstance(node, yaml.ScalarNode) else "..."
