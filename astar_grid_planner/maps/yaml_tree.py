"""Parse a YAML file within limits. Values stay text, since YAML 1.1 misreads 5e-2 and 010."""

import re
from typing import Any

import yaml

from ..errors import InputError

MOST_VALUES = 100_000
MOST_CHARACTERS = 4_000_000
MOST_LEVELS = 50
LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
"""The site has only the part of PyYAML that is written in Python."""


def compose_yaml(content: str | bytes) -> Any:
    """The file's tree of nodes, or None if it is empty. Any walk over that tree is short."""
    try:
        _check_expanded_size(content)
        return yaml.compose(content, LOADER)
    except yaml.YAMLError as error:
        cause = str(error).replace('in "<unicode string>",', "at")
        cause = " ".join(cause.replace('in "<byte string>",', "at").split())
        text = content if isinstance(content, str) else content.decode(errors="replace")
        if "\N{NO-BREAK SPACE}" in text:
            cause += ". It holds a no-break space, as pasted text often does; retype that line"
        elif re.search(r"^ *\t", text, re.MULTILINE):
            cause += ". A line is indented with a tab; use spaces"
        elif "mapping values are not allowed" in cause:
            cause += ". Check that line's indent, and put quotes round a value that has a colon"
        raise InputError(f"it is not valid YAML: {cause}") from None


def _check_expanded_size(content: str | bytes) -> None:
    """Count each alias as all that it stands for. A few lines can stand for billions of values."""
    values = characters = deepest = 0
    anchored: dict[str | None, tuple[int, int, int]] = {}  # values, characters and levels
    unclosed: list[tuple[str | None, int, int, int]] = []  # an anchor, and the counts before it
    for event in yaml.parse(content, LOADER):
        if isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = 1, len(event.value), 0
        if isinstance(event, yaml.ScalarEvent | yaml.AliasEvent):
            if event.anchor not in anchored:
                raise InputError(f"the alias *{event.anchor:.60} names no finished value above it")
            more_values, more_characters, levels = anchored[event.anchor]
            values, characters = values + more_values, characters + more_characters
            deepest = max(deepest, len(unclosed) + levels)
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values, characters, deepest))
            values, deepest = values + 1, len(unclosed)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before, deepest_before = unclosed.pop()
            levels = deepest - len(unclosed)
            anchored[anchor] = values - values_before, characters - characters_before, levels
            deepest = max(deepest, deepest_before)
        if deepest > MOST_LEVELS:
            raise InputError(f"it is nested too deeply; the limit is {MOST_LEVELS} levels")
        if values > MOST_VALUES or characters > MOST_CHARACTERS:
            raise InputError(
                f"it has more than {MOST_VALUES:,} values or {MOST_CHARACTERS:,} characters, "
                "when each alias is written out"
            )
