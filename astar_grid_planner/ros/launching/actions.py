"""Turn plain descriptions of arguments and nodes into launch actions."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ament_index_python.packages import get_package_share_path, get_packages_with_prefixes
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    LogInfo,
    OpaqueFunction,
    RegisterEventHandler,
    Shutdown,
)
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from ...errors import InputError
from ..conversions.sections import Entry, file_entries
from .arguments import Argument
from .including import including, read_other
from .probe import Probe
from .setup import PACKAGE, NodeDescription, Setup, parameter_sections

RESPAWN_S = 2.0


def describe(
    arguments: Sequence[Argument],
    choose_nodes: Callable[[Setup], list[NodeDescription]],
    choose_other: Callable[[Setup], Path] | None = None,
) -> LaunchDescription:
    """`choose_other` gives a launch file to start too. Its arguments are then also ours."""
    names = [argument.name for argument in arguments]

    def start(context: LaunchContext) -> list[Action]:
        scratch = tempfile.TemporaryDirectory()
        installed = get_packages_with_prefixes()
        with Probe() as probe:
            setup = Setup(
                arguments=context.launch_configurations,
                read_parameters=probe.read_parameters,
                find_published=probe.find_published,
                is_installed=lambda package: package in installed,
                find_share=get_package_share_path,
                scratch_folder=Path(scratch.name),
            )
            other = setup.other = read_other(choose_other(setup), context) if choose_other else None
            _refuse_unknown(
                context.argv, [*dict.fromkeys([*names, *(other.values if other else ())])]
            )
            nodes = choose_nodes(setup)
        entries = file_entries(os.path.expanduser(setup["params_file"]))
        return [
            RegisterEventHandler(OnShutdown(on_shutdown=lambda *_: scratch.cleanup())),
            *(LogInfo(msg=note) for note in setup.notes),
            *(_node_action(node, entries, setup.scratch_folder) for node in nodes),
            *(including(other, names) if other else ()),
        ]

    return LaunchDescription([*map(_declaration, arguments), OpaqueFunction(function=start)])


def _refuse_unknown(words: Iterable[str], names: list[str]) -> None:
    """Launch ignores them. If another package's file includes ours, the words are that file's."""
    for given in (word.partition(":=")[0] for word in words if PACKAGE in sys.argv):
        if given not in names and not given.startswith("launch-"):
            raise InputError(f"there is no argument {given}; there are {', '.join(names)}")


def _declaration(argument: Argument) -> Action:
    allowed = list(dict.fromkeys([argument.default, *argument.choices]))
    return DeclareLaunchArgument(
        argument.name,
        default_value=argument.default,
        description=argument.description,
        choices=allowed if argument.choices else None,
    )


def _node_action(node: NodeDescription, users_entries: list[Entry], folder: Path) -> Action:
    # JSON is YAML with all text in quotes. launch_ros would write the text 1e3 or y without
    # them, and the node would get a number or a flag.
    path = folder / f"{node.executable}_parameters.yaml"
    content = parameter_sections(node, users_entries)
    path.write_text(json.dumps(content, ensure_ascii=False, indent=2), encoding="utf-8")
    return Node(
        package=node.package,
        executable=node.executable,
        namespace=node.namespace or None,
        parameters=[path] if node.parameters else [],
        remappings=list(node.remappings.items()),
        arguments=list(node.arguments),
        output="screen",
        on_exit=Shutdown() if node.ends_launch else None,
        respawn=node.respawns,
        respawn_delay=RESPAWN_S,
    )
