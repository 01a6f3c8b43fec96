"""Read all parameters of a running planner_server and of its global costmap."""

from collections.abc import Sequence
from typing import Any

from rcl_interfaces.srv import GetParameters, ListParameters
from rclpy.node import Node

from ...maps.nav2.parameters import COSTMAP_NODE, PLANNER_NODE
from ...nav2.parameter_log import ParameterLog


class ParameterClient:
    def __init__(self, node: Node, prefix: str = "") -> None:
        self._clients = {
            name: (
                node.create_client(ListParameters, f"{prefix}{name}/list_parameters"),
                node.create_client(GetParameters, f"{prefix}{name}/get_parameters"),
            )
            for name in (PLANNER_NODE, COSTMAP_NODE)
        }

    def is_ready(self) -> bool:
        return all(each.service_is_ready() for pair in self._clients.values() for each in pair)

    async def read_into(self, log: ParameterLog) -> None:
        for node, (lister, getter) in self._clients.items():
            names = (await lister.call_async(ListParameters.Request())).result.names
            log.set_values(node, await _values(getter, names))


async def _values(client: Any, names: Sequence[str]) -> dict[str, Any]:
    """The values that exist, by halving: a node gives none at all if one name has none yet."""
    values = (await client.call_async(GetParameters.Request(names=names))).values
    if len(values) == len(names) or len(names) == 1:
        return dict(zip(names, values, strict=False))
    half = len(names) // 2
    return await _values(client, names[:half]) | await _values(client, names[half:])
