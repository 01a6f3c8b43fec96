"""Derive behaviour trees that ask us for their paths from those that Nav2 has installed."""

from pathlib import Path
from xml.etree import ElementTree

from ...errors import InputError
from ...files import naming_file

SERVERS = {
    "ComputePathToPose": "astar_gateway/compute_path_to_pose",
    "ComputePathThroughPoses": "astar_gateway/compute_path_through_poses",
}
SERVER_TIMEOUT_MS = "200"
"""We answer within Nav2's usual 20 ms, but on a busy computer one miss would end a navigation."""


def write_derived_tree(source: Path, target: Path) -> None:
    with naming_file(source):
        try:
            tree = ElementTree.parse(source)
        except ElementTree.ParseError as error:
            raise InputError(f"it is not XML: {error}") from None
        if tree.find("include") is not None:
            raise InputError("it includes another file; put the whole tree into one")
        nodes = (node for part in tree.iterfind("BehaviorTree") for node in part.iter())
        named = ((node, node.get("ID") if node.tag == "Action" else node.tag) for node in nodes)
        if not (planning := [(node, name) for node, name in named if name in SERVERS]):
            raise InputError(f"it has no {' or '.join(SERVERS)}, so it asks for no path")
    for node, name in planning:
        node.set("server_name", SERVERS[str(name)])
        node.attrib.setdefault("server_timeout", SERVER_TIMEOUT_MS)
    with naming_file(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        tree.write(target, encoding="utf-8")
