"""A copy of Nav2's parameter file, in which bt_navigator gets other values."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ...errors import InputError
from ...files import naming_file
from ...maps.nav2.ros_yaml import MARKER
from ...maps.yaml_tree import compose_yaml

NAVIGATOR = "bt_navigator"


class NoAliases(yaml.SafeDumper):
    """ROS's parser refuses them."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


class NavigatorFile:
    """It is read with PyYAML, as Nav2's own launch files read it."""

    def __init__(self, path: Path) -> None:
        with naming_file(path):
            compose_yaml(content := path.read_bytes())  # within limits, or a clear message
            try:
                # Once through the dumper, so that no two sections share one mapping.
                self._sections = yaml.safe_load(_dumped(yaml.safe_load(content)))
            except yaml.YAMLError as error:
                raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
            if not (found := list(_sections(self._sections))):
                raise InputError(f"it has no section with {MARKER}")
        self._reaching = [values for node, values in found if node in (NAVIGATOR, "*", "**")]
        self._own = [values for node, values in found if node == NAVIGATOR]
        if not self._own:
            self._own = [{}]
            self._sections[NAVIGATOR] = {MARKER: self._own[0]}

    def get(self, name: str, default: Any) -> Any:
        """As in ROS, the last section that has it wins."""
        return next((each[name] for each in reversed(self._reaching) if name in each), default)

    def set(self, name: str, value: Any) -> None:
        for values in (*self._own, *(each for each in self._reaching if name in each)):
            values[name] = value

    def write(self, path: Path) -> None:
        path.write_text(_dumped(self._sections), encoding="utf-8")


def _dumped(sections: Any) -> str:
    return yaml.dump(sections, Dumper=NoAliases, sort_keys=False, allow_unicode=True, width=10**6)


def _sections(tree: Any, node: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """The parameters of each section, with the last part of its name."""
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if key == MARKER and isinstance(value, dict):
            yield node, value
        else:
            yield from _sections(value, str(key).rpartition("/")[2])
