"""Follow the parameters of a running or a recorded Nav2."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..maps.nav2.parameters import COSTMAP_NODE, PLANNER_NODE, Nav2Parameters

VALUE_FIELDS = {
    1: "bool_value",
    2: "integer_value",
    3: "double_value",
    4: "string_value",
    9: "string_array_value",
}
"""By the number of their type. No parameter that decides a path has another type."""


class ParameterLog:
    def __init__(self, namespace: str = "", first: Nav2Parameters | None = None) -> None:
        self._prefix = f"{namespace.rstrip('/')}/"
        self.current = first or Nav2Parameters()

    @property
    def names_planner(self) -> bool:
        return any(name.endswith(".plugin") for name in self.current.planner)

    def node_of_logger(self, logger: str) -> str:
        """A logger's name without this Nav2's namespace. Empty if it has another one."""
        prefix = self._prefix.lstrip("/").replace("/", ".")
        return logger.removeprefix(prefix) if logger.startswith(prefix) else ""

    def set_values(self, node: str, messages: Mapping[str, Any]) -> None:
        """Note ParameterValue messages by name. Those of other nodes are ignored."""
        if part := {PLANNER_NODE: "planner", COSTMAP_NODE: "costmap"}.get(node):
            values = getattr(self.current, part) | {
                name: getattr(each, VALUE_FIELDS[each.type])
                for name, each in messages.items()
                if each.type in VALUE_FIELDS
            }
            self.current = replace(self.current, **{part: values})

    def on_event(self, message: Any) -> None:
        given = (*message.new_parameters, *message.changed_parameters)
        node = message.node.removeprefix(self._prefix)
        self.set_values(node, {each.name: each.value for each in given})

    def on_selector(self, message: Any) -> None:
        self.current = replace(self.current, planner_id=message.data)
