"""One parameter file, as a node gets it from Nav2's launch files.

These load the file with PyYAML and write it out again, sorted. ROS's own parser then reads that.
"""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ...errors import InputError
from ..yaml_tree import compose_yaml
from .findings import Fault, Finding, Place

MARKER = "ros__parameters"
MAX_BYTES = 2**20
LONGEST_NAME = 1000
SUBSTITUTION = re.compile(r"\$\([^()]*\)|\$\{[^{}]*\}|\{\{.*\}\}|<\w+>|^[A-Z]+_ZONE_ENABLED$")
"""What a launch file fills in."""
_ROS_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_SECTION = re.compile(r"/?(([A-Za-z_]\w*|\*\*?)(/|$))+", re.ASCII)
_ROS_FLAGS = {"y": True, "Y": True, "n": False, "N": False}
_TYPED_TAGS = [f"tag:yaml.org,2002:{kind}" for kind in ("bool", "int", "float")]
Keys = tuple[str, ...]


class Entry(NamedTuple):
    section: str
    """It begins with a slash only if the file has one, since ROS keeps the two apart."""
    name: str
    value: Any
    place: Place
    section_line: int


def section_fits(section: str, full_name: str) -> bool:
    """As in rclcpp, `*` stands for one part of a node's name, and `**` for any number of them."""
    parts = re.sub(r"(/\*\*)+", "/**", f"/{section.strip('/')}").split("/")[1:]
    wildcards = {"**": r"(/\w+)*", "*": r"/\w+"}
    pattern = "".join(wildcards.get(part, re.escape(f"/{part}")) for part in parts)
    return re.fullmatch(pattern, full_name) is not None


class RosFile:
    """Where ROS would refuse the file but its meaning is plain, it is read as it was meant."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.slips: list[tuple[str | None, Finding]] = []
        """Each with its section. A slip with None concerns every node."""
        self._seen: set[int] = set()
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"a parameter file has at most {MAX_BYTES // 2**20} MB")
        tree = compose_yaml(content)
        self.entries = list(self._sections(tree, (), 1)) if _is_mapping(tree) else []

    def _sections(self, node: Any, keys: Keys, line: int) -> Iterator[Entry]:
        section = "/".join((*keys[:1], *(key.strip("/") for key in keys[1:])))
        has_loose_value = False
        for name, at, value in self._members(node, keys, None):
            is_marker = name.startswith(MARKER)
            if not is_marker and _is_near_marker(name):
                self._stop(at, f"{name!r:.40} must be {MARKER}, with two underscores")
                is_marker = True
            if is_marker and not keys:
                self._stop(at, f"{MARKER} needs the name of a node above it")
            elif is_marker and _is_mapping(value):
                if not _SECTION.fullmatch(SUBSTITUTION.sub("a", section)):
                    self._stop(line, f"{section!r:.80} is not a name that a node can have")
                for dotted, own_line, leaf in self._parameters(value, (), section):
                    yield Entry(section, dotted, leaf, Place(self.path, own_line), line)
            elif _is_mapping(value):
                yield from self._sections(value, (*keys, name), at)
            elif not has_loose_value:
                has_loose_value = True
                problem = "has nothing under it" if is_marker else f"is not under {MARKER}"
                self._stop(at, f"{name:.60} {problem}")

    def _parameters(self, node: Any, keys: Keys, section: str) -> Iterator[tuple[str, int, Any]]:
        for name, line, value in self._members(node, keys, section):
            if _is_mapping(value):
                if not value.value:
                    self._stop(line, f"{name:.60} is an empty mapping")
                yield from self._parameters(value, (*keys, name), section)
                continue
            typed = _value(value)
            kinds = set(map(type, typed)) if isinstance(typed, list) else set()
            if len(kinds) > 1 or list in kinds:
                what = "holds lists" if list in kinds else "mixes types, such as 1 and 0.5"
                self._stop(line, f"the list {name:.60} {what}")
            yield ".".join((*keys, name)), line, typed

    def _members(self, node: Any, keys: Keys, section: str | None) -> list[tuple[str, int, Any]]:
        if sum(map(len, keys)) > LONGEST_NAME:
            raise InputError(f"a parameter's full name has more than {LONGEST_NAME} characters")
        members = self._merged(node, section, keys)
        for name, (line, value) in members.items():
            if not isinstance(value, yaml.ScalarNode) and id(value) in self._seen:
                self._stop(line, f"{name:.60} repeats a whole list or section by an alias")
            self._seen.add(id(value))
        return [(name, *members[name]) for name in sorted(members)]

    def _merged(self, node: Any, section: str | None, keys: Keys) -> dict[str, tuple[int, Any]]:
        """A mapping's own keys beat the merged ones, and an earlier merged one beats a later."""
        merged: dict[str, tuple[int, Any]] = {}
        own: dict[str, tuple[int, Any]] = {}
        for key, value in node.value:
            name, line = _text(key), key.start_mark.line + 1
            if name == "<<":
                others = value.value if isinstance(value, yaml.SequenceNode) else [value]
                for other in reversed(others):
                    if not isinstance(other, yaml.MappingNode):
                        raise InputError(f"line {line}: << needs a mapping, or a list of them")
                    merged |= self._merged(other, section, keys)
                continue
            if name in own and not _is_same_scalar(own[name][1], value):
                text = f"{name:.60} is given again on line {line}, which replaces all of this one"
                finding = Finding(Fault.OVERRIDDEN, Place(self.path, own[name][0]), text)
                self.slips.append((section or "/".join((*keys, name)), finding))
            own[name] = line, value
        return merged | own

    def _stop(self, line: int, problem: str) -> None:
        text = f"{problem}. ROS refuses such a file, so Nav2 does not start"
        self.slips.append((None, Finding(Fault.STOPS_NAV2, Place(self.path, line), text)))


def entries_of(tree: Any) -> Iterator[tuple[str, str, Any]]:
    """For a file that ROS reads by itself: each section, dotted name and text, in their order."""
    for keys, value in _walk(tree):
        if MARKER in keys:
            at = keys.index(MARKER)
            yield "/".join(key.strip("/") for key in keys[:at]), ".".join(keys[at + 1 :]), value


def _walk(node: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(node, yaml.MappingNode) and node.value:
        for key, value in node.value:
            yield from _walk(value, (*keys, _text(key)))
    else:
        is_list = isinstance(node, yaml.SequenceNode)
        yield keys, list(map(_text, node.value)) if is_list else _text(node)


def _is_mapping(node: Any) -> bool:
    """A template's `{{ name }}` is not one, although YAML takes it for one."""
    return isinstance(node, yaml.MappingNode) and all(
        isinstance(key, yaml.ScalarNode) for key, _ in node.value
    )


def _is_near_marker(name: str) -> bool:
    return bool(difflib.get_close_matches(name[:40].lower(), [MARKER], cutoff=0.8))


def _is_same_scalar(first: Any, second: Any) -> bool:
    return isinstance(first, yaml.ScalarNode) and first.value == second.value


def _text(node: Any) -> str:
    return str(node.value) if isinstance(node, yaml.ScalarNode) else "..."


def _value(node: Any) -> Any:
    """With the type that ROS gives it."""
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value, node.value))
    if isinstance(node, yaml.MappingNode):
        return "{{ }}"
    plain_tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, node.value, (True, False))
    tag = node.tag if node.style or node.tag in _TYPED_TAGS else plain_tag
    try:
        if tag in _TYPED_TAGS:
            scalar = yaml.ScalarNode(tag, node.value)
            return yaml.constructor.SafeConstructor().construct_object(scalar)
    except (ValueError, LookupError):
        return node.value
    # PyYAML takes 3e-1 and y for text, but writes them with no quotes.
    if plain_tag not in _TYPED_TAGS and _ROS_NUMBER.fullmatch(node.value):
        return float(node.value)
    return _ROS_FLAGS.get(node.value, node.value)
