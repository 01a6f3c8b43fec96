"""Add to Nav2's parameters what its Lattice planner reads from a file."""

from dataclasses import replace

from ..errors import InputError
from ..maps.nav2.findings import Fault, Finding
from ..maps.nav2.named_files import find_named_file
from ..maps.nav2.parameters import LATTICE, PLANNER_NODE, LatticeFacts, Nav2Parameters
from ..spaces.se2.primitives.nav2_control_set import read_control_set


def with_control_set(parameters: Nav2Parameters, given: str = "") -> Nav2Parameters:
    """Read the given file, or else Smac's own if it is found. If not, `notes` says so."""
    if parameters.kind != LATTICE:
        return parameters
    if given:
        return replace(parameters, lattice=_facts(given), control_set=given)
    name, source = parameters.of_planner("lattice_filepath"), parameters.source
    if source is None or not name:
        try:
            return replace(parameters, lattice=_facts(name))
        except InputError:
            return parameters
    place = source.place(PLANNER_NODE, f"{parameters.plugin_id}.lattice_filepath")
    found = str(find_named_file(name, place.file) or name)
    try:
        return replace(parameters, lattice=_facts(found), control_set=found)
    except InputError as error:
        text = f"{error!s:.300}. Put it beside this file, or give --control-set FILE"
        findings = [*source.findings, Finding(Fault.MISSING_FILE, place, text)]
        return replace(parameters, source=replace(source, findings=findings))


def _facts(name: str) -> LatticeFacts:
    file = read_control_set(name)
    headings = len(file.control_set.yaws)
    return LatticeFacts(file.resolution, file.turning_radius_m, headings, file.turns_in_place)
