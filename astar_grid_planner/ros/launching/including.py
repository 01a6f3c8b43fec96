"""Read the arguments of another package's launch file, and start it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from launch import Action, LaunchContext
from launch.actions import IncludeLaunchDescription, UnsetLaunchConfiguration
from launch.frontend.parse_substitution import parse_substitution
from launch.launch_description_sources import (
    AnyLaunchDescriptionSource,
    get_launch_description_from_any_launch_file,
)
from launch.utilities import perform_substitutions

from ...errors import InputError
from .setup import OtherLaunch


def read_other(file: Path, ours: LaunchContext) -> OtherLaunch:
    try:
        declared = get_launch_description_from_any_launch_file(str(file)).get_launch_arguments()
    except Exception as error:  # it is a program, and may raise anything
        raise InputError(f"cannot load {file}: {error}") from None
    given = {name: text for name, text in ours.launch_configurations.items() if text}
    context = LaunchContext()
    context.launch_configurations.update(given)
    for argument in declared:
        if argument.default_value is not None and argument.name not in given:
            with suppress(Exception):  # such a default is known only when that launch runs
                argument.execute(context)
    values = {each.name: context.launch_configurations.get(each.name, "") for each in declared}

    def substituted(text: str) -> str:
        try:
            return str(perform_substitutions(context, parse_substitution(text)))
        except Exception as error:
            raise InputError(f"cannot work out {text}: {error}") from None

    return OtherLaunch(file, values, {n: given[n] for n in values if n in given}, substituted)


def including(other: OtherLaunch, our_names: Iterable[str]) -> list[Action]:
    """Launch files share their arguments, so our empty ones would hide the other's defaults."""
    source = AnyLaunchDescriptionSource(str(other.file))
    return [
        *map(UnsetLaunchConfiguration, our_names),
        IncludeLaunchDescription(source, launch_arguments=other.given.items()),
    ]
