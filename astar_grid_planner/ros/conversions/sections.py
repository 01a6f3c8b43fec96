"""Find out in which section of a parameter file each name stands. ROS does not tell a node."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import yaml

from ...errors import InputError
from ...maps.nav2.ros_yaml import entries_of


class Entry(NamedTuple):
    section: str
    """Without slashes at its ends, such as `**/base_driver`. It is "" for `-p`."""
    name: str
    value: Any
    """Text, or a list of texts."""

    def is_for(self, node: str, namespace: str) -> bool:
        """Does it reach that node? As in our launch files, a bare name fits any namespace."""
        if self.section in ("", node):
            return True
        wildcards = {"**": r"(/\w+)*", "*": r"/\w+"}
        parts = (wildcards.get(part, re.escape(f"/{part}")) for part in self.section.split("/"))
        full_name = f"/{namespace.strip('/')}/{node}".replace("//", "/")
        return re.fullmatch("".join(parts), full_name) is not None

    def is_only_for(self, node: str, namespace: str) -> bool:
        return self.is_for(node, namespace) and not self.section.endswith("*")


def file_entries(path: str) -> list[Entry]:
    """Read a file that ROS's own parser has accepted, and so has no alias or bad structure."""
    if not os.path.isfile(path):
        return []  # a pipe, which ROS has emptied
    try:
        with open(path, "rb") as file:
            documents = list(yaml.compose_all(file, yaml.CBaseLoader))
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    return [Entry(*each) for document in documents for each in entries_of(document)]


def command_line_entries(words: Sequence[str]) -> list[Entry]:
    """What `-p` and `--params-file` give."""
    entries, is_for_ros = [], False
    for flag, word in pairwise(words):
        is_for_ros = flag == "--ros-args" or (is_for_ros and flag != "--")
        if is_for_ros and flag == "--params-file":
            entries += file_entries(word)
        elif is_for_ros and flag in ("-p", "--param"):
            target, _, value = word.partition(":=")
            node, _, name = target.rpartition(":")
            entries.append(Entry(node, name, value))
    return entries
