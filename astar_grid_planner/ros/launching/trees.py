"""Derive behaviour trees that ask us for their paths from those that Nav2 has installed."""

import os
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ...errors import InputError
from ...files import naming_file
from ...nav2.serving.fallback import (
    ACCEPTANCE_S,
    ASK_NAV2,
    ASK_US,
    IS_UNANSWERED,
    NO_ANSWER_CODES,
    PING_S,
)

SERVERS = {
    "ComputePathToPose": "astar_gateway/compute_path_to_pose",
    "ComputePathThroughPoses": "astar_gateway/compute_path_through_poses",
}
PING = "astar_gateway/ping"
CALL_SERVICE = "ReinitializeGlobalLocalization"
"""In spite of its name, this node of Nav2's only calls the Empty service that it is given."""


def write_derived_tree(source: Path, target: Path) -> None:
    with naming_file(source):
        try:
            tree = ElementTree.parse(source)
        except ElementTree.ParseError as error:
            raise InputError(f"it is not XML: {error}") from None
        if tree.find("include") is not None:
            raise InputError("it includes another file; put the whole tree into one")
        parents = [node for part in tree.iterfind("BehaviorTree") for node in part.iter()]
        places = [
            (parent, index)
            for parent in parents
            for index, node in enumerate(parent)
            if _kind(node) in SERVERS
        ]
        if not places:
            raise InputError(f"it has no {' or '.join(SERVERS)}, so it asks for no path")
    for parent, index in places:
        if os.environ.get("ROS_DISTRO") == "humble":  # it has no error codes to decide by
            parent[index].set("server_name", SERVERS[_kind(parent[index])])
            parent[index].attrib.setdefault("server_timeout", _milliseconds(ACCEPTANCE_S))
        elif parent[index].get("name") not in (ASK_US, ASK_NAV2):  # or it is derived already
            parent[index] = _with_fallback(parent[index])
    ElementTree.indent(tree)
    with naming_file(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        tree.write(target, encoding="utf-8")


def _kind(node: Element) -> str:
    return node.get("ID", "") if node.tag == "Action" else node.tag


def _with_fallback(node: Element) -> Element:
    """Ask us, and ask the node's own server only if we gave no answer."""
    # Conditions such as _skipIf hold for the whole of it.
    conditions = {name: text for name, text in node.items() if name.startswith("_")}
    ports = {name: text for name, text in node.items() if name not in conditions}
    server = SERVERS[_kind(node)]
    if ports.get("server_name") == server:
        del ports["server_name"]
    code = ports.setdefault("error_code_id", "{astar_error_code}").strip("{} ")
    code = "error_code_id" if code == "=" else code
    either = Element("Fallback", conditions, name="AstarOrNav2sOwnPlanner")
    ours, nav2s = SubElement(either, "Sequence"), SubElement(either, "Sequence")
    # A request that nobody accepts sets no code, and must not be taken for the one before it.
    SubElement(ours, "Script", code=f"{code} := 0")
    both = SubElement(ours, "Parallel", success_count="1", failure_count="1")
    waits = {"server_timeout": _milliseconds(ACCEPTANCE_S)}
    SubElement(both, node.tag, waits | ports, name=ASK_US, server_name=server)
    # The tree would wait for ever if the gateway died with its request.
    pings = SubElement(SubElement(both, "KeepRunningUntilFailure"), "Sequence")
    SubElement(pings, "Sleep", msec=_milliseconds(PING_S))
    SubElement(pings, CALL_SERVICE, waits, name="PingAstarGateway", service_name=PING)
    no_answer = " || ".join(f"{code} == {each}" for each in NO_ANSWER_CODES)
    SubElement(nav2s, "ScriptCondition", name=IS_UNANSWERED, code=no_answer)
    SubElement(nav2s, node.tag, ports, name=ASK_NAV2)
    return either


def _milliseconds(seconds: float) -> str:
    return str(round(1000 * seconds))
