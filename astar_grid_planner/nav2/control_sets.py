"""Add to Nav2's parameters what its Lattice planner reads from a file."""

from dataclasses import replace

from ..errors import InputError
from ..maps.nav2.parameters import LATTICE, LatticeFacts, Nav2Parameters
from ..spaces.se2.primitives.nav2_control_set import read_control_set


def with_control_set(parameters: Nav2Parameters) -> Nav2Parameters:
    """Read its file, if that is on this computer. If not, `notes` says what is assumed."""
    if parameters.kind != LATTICE:
        return parameters
    try:
        file = read_control_set(parameters.of_planner("lattice_filepath"))
    except InputError:
        return parameters
    headings = len(file.control_set.yaws)
    facts = LatticeFacts(file.resolution, file.turning_radius_m, headings, file.turns_in_place)
    return replace(parameters, lattice=facts)
