"""Read Nav2's parameter files with no ROS."""

import difflib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...files import naming_file
from .declared import COSTMAP_NODE, PLANNER_NODE
from .findings import Fault, Finding, Place, Source
from .parameters import Nav2Parameters
from .ros_yaml import MARKER as MARKER
from .ros_yaml import SUBSTITUTION, Entry, RosFile, section_fits
from .slips import slips_in
from .values import BadValue

NODES = (PLANNER_NODE, COSTMAP_NODE)
MOST_SECTIONS = 2000
FileName = str | os.PathLike[str]
Sections = dict[str, dict[str, Entry]]


def read_parameter_file(
    names: FileName | Sequence[FileName], planner_id: str = "", namespace: str | None = None
) -> Nav2Parameters:
    """Read both nodes from one file, or from several that are laid over each other in order."""
    listed = [names] if isinstance(names, str | os.PathLike) else names
    files = [_opened(Path(os.path.expanduser(name))) for name in listed]
    paths = [file.path for file in files]
    sections: Sections = {}
    for entry in (each for file in files for each in file.entries):
        sections.setdefault(entry.section, {})[entry.name] = entry
    try:
        robot = _Robot(sections, namespace)
    except InputError as error:
        raise InputError(f"{' and '.join(map(str, paths))}: {error}") from None
    given = {node: robot.parameters_of(node) for node in NODES}
    findings = [
        *(slip for file in files for its, slip in file.slips if its is None or robot.reads(its)),
        *robot.missed_sections(),
        *robot.overridden(paths),
    ]
    for name, entry in list(given[COSTMAP_NODE].items()):
        if name.endswith(".enabled") and _is_filled_in(entry.value):
            del given[COSTMAP_NODE][name]  # so its layer counts as enabled
    values = [{name: each.value for name, each in given[node].items()} for node in NODES]
    entries = {(node, name): each for node in NODES for name, each in given[node].items()}
    source = Source(
        paths,
        {key: each.place for key, each in entries.items()},
        frozenset(key for key, each in entries.items() if each.section.endswith("*")),
        other_sections=[each for each in sections if not robot.reads(each)],
    )
    parameters = Nav2Parameters(values[0], values[1], planner_id, source=source)
    try:
        _check(parameters, source)
        findings += slips_in(parameters, source)
        mask = robot.mask_of(parameters)
    except BadValue as error:
        raise _refusal(error, parameters, source) from None
    findings = sorted(set(findings), key=lambda each: (paths.index(each.place.file), each[1:]))
    return replace(parameters, source=replace(source, findings=findings, mask=mask))


def _opened(path: Path) -> RosFile:
    with naming_file(path):
        return RosFile(path)


def _is_filled_in(value: object) -> bool:
    return isinstance(value, str) and SUBSTITUTION.search(value) is not None


def _check(parameters: Nav2Parameters, source: Source) -> None:
    """Read every value that the model needs, so that a bad one is reported with its line."""
    ids, wanted = parameters.plugin_ids, parameters.planner_id
    if wanted and wanted not in ids and f"{wanted}.plugin" not in parameters.planner:
        place = source.place(PLANNER_NODE, "planner_plugins")
        raise InputError(f"{place}: it has no planner {wanted}; it has {', '.join(ids):.200}")
    for name in ("footprint", f"{parameters.plugin_id}.plugin"):
        if _is_filled_in(parameters.costmap.get(name, parameters.planner.get(name))):
            raise BadValue(name, "")
    try:
        parameters.model(1.0), parameters.notes(1.0), parameters.outline
        parameters.of_costmap("track_unknown_space"), parameters.of_planner("lattice_filepath")
        (
            parameters.own_cell_size,
            parameters.window,
            parameters.keepout_filter,
            parameters.goal_as_planned((0, 0)),
        )
    except BadValue:
        raise
    except InputError as error:
        raise BadValue("robot_radius" if parameters.is_round else "footprint", str(error)) from None


def _refusal(error: BadValue, parameters: Nav2Parameters, source: Source) -> InputError:
    name, text = error.name, str(error)
    node = PLANNER_NODE if name in parameters.planner else COSTMAP_NODE
    value = (parameters.planner if node == PLANNER_NODE else parameters.costmap).get(name)
    if _is_filled_in(value):
        text = (
            f"{name:.80} is {value:.60}, which a launch file fills in. "
            "Write its value into a second file, and give that one after this one"
        )
    return InputError(f"{source.place(node, name)}: {text}")


class _Robot:
    """The sections that reach one robot's nodes. A launch file puts any namespace above them."""

    def __init__(self, sections: Sections, namespace: str | None) -> None:
        if len(sections) > MOST_SECTIONS:
            raise InputError(f"it has more than {MOST_SECTIONS:,} sections")
        self._sections = sections
        own = {_prefix(each, node) for each in sections for node in NODES}
        robots = sorted(each for each in own if each and re.fullmatch(r"[\w/]+", each))
        if namespace is None and len(robots) > 1:
            names = ", ".join(robots)
            raise InputError(f"it is for several robots ({names:.200}); choose with --namespace")
        self._namespace = (robots[0] if robots else "") if namespace is None else namespace
        self._namespace = self._namespace.strip("/")
        is_meant = any(not each.endswith("*") and self.reads(each) for each in sections)
        shared = (name for each in sections if self.reads(each) for name in sections[each])
        if not is_meant and not {"planner_plugins", "robot_radius", "footprint"} & {*shared}:
            missed = next(self.missed_sections(), None)
            hint = f". On line {missed.place.line}, {missed.text}" if missed else ""
            raise InputError(
                f"it has no section for Nav2's {' or '.join(NODES)} with {MARKER}{hint}"
            )

    def reads(self, section: str) -> bool:
        return any(self._fits(section, node) for node in NODES) or section == "global_costmap"

    def parameters_of(self, node: str) -> dict[str, Entry]:
        """As in rclcpp, the section whose name appeared last for the first time wins."""
        own = (each for section, each in self._sections.items() if self._fits(section, node))
        return {name: entry for entries in own for name, entry in entries.items()}

    def missed_sections(self) -> Iterator[Finding]:
        """Those whose name is nearly that of a node, but which reach none."""
        for section, entries in self._sections.items():
            parts, first = section.strip("/").split("/"), next(iter(entries.values()))
            near = difflib.get_close_matches(
                parts[-1][:40].strip().lower(), [PLANNER_NODE, "global_costmap"], 1, 0.9
            )
            is_other_robots = any(re.fullmatch(r"[\w/]+", _prefix(section, n)) for n in NODES)
            is_read = any(self._fits(section, node) for node in NODES)
            if near and not is_read and not is_other_robots:
                node = PLANNER_NODE if near[0] == PLANNER_NODE else COSTMAP_NODE
                text = f"ROS does not read the section {section!r:.80}, because the node is {node}"
                text += ". Write global_costmap: twice, the second indented" * (node != near[0])
                yield Finding(
                    Fault.UNREAD_SECTION, Place(first.place.file, first.section_line), text
                )

    def overridden(self, paths: list[Path]) -> Iterator[Finding]:
        """A later file's values that lose against an earlier file."""
        for node in NODES:
            winners = self.parameters_of(node)
            own = (each for section, each in self._sections.items() if self._fits(section, node))
            for entry in (entry for entries in own for entry in entries.values()):
                winner = winners[entry.name]
                is_later = paths.index(entry.place.file) > paths.index(winner.place.file)
                if is_later and entry.value != winner.value:
                    text = (
                        f"{entry.name:.80} has no effect, because ROS applies the section "
                        f"{winner.section:.80} ({winner.place}) after {entry.section:.80}"
                    )
                    yield Finding(Fault.OVERRIDDEN, entry.place, text)

    def mask_of(self, parameters: Nav2Parameters) -> tuple[str, Place] | None:
        """Follow the topics from the filter to its mask's server, or else go by its name."""
        if (layer := parameters.keepout_layer) is None:
            return None
        info = _topic(parameters.of_layer(layer, "filter_info_topic"))
        own = [(name, each) for name, each in self._sections.items() if self._is_own(name)]
        topics = {
            _topic(each["mask_topic"].value)
            for _, each in own
            if "mask_topic" in each and _topic_in(each, "filter_info_topic") == info
        }
        servers = [(name, each) for name, each in own if "yaml_filename" in each]
        chosen = [each for _, each in servers if _topic_in(each, "topic_name") in topics]
        chosen = chosen or [
            each
            for name, each in servers
            if re.search("mask|keepout", name) and not re.search("speed|binary", name)
        ]
        files = [each["yaml_filename"] for each in chosen if each["yaml_filename"].value]
        return (str(files[0].value), files[0].place) if len(files) == 1 else None

    def _is_own(self, section: str) -> bool:
        return self._fits(section, section.rpartition("/")[2])

    def _fits(self, section: str, node: str) -> bool:
        section = SUBSTITUTION.sub("**", section)
        is_named = section.endswith(node.rpartition("/")[2])
        namespace = self._namespace or ("robot" if is_named else "")
        in_namespace = bool(namespace) and section_fits(section, f"/{namespace}/{node}")
        return in_namespace or section_fits(section, f"/{node}")


def _prefix(section: str, node: str) -> str:
    return section.removesuffix(node).strip("/") if f"/{section}".endswith(f"/{node}") else ""


def _topic(name: object) -> str:
    return str(name).rpartition("/")[2]


def _topic_in(section: dict[str, Entry], name: str) -> str | None:
    return _topic(section[name].value) if name in section else None
