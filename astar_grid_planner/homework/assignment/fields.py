"""Read the values of a YAML mapping, so that each error names its line."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Sequence
from typing import Any

from ...errors import InputError, finite_number

BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


class Value:
    def __init__(self, name: str, node: Any) -> None:
        self.name, self.node = name, node

    def error(self, text: str) -> InputError:
        return InputError(f"line {self.node.start_mark.line + 1}: {text}")

    @property
    def is_mapping(self) -> bool:
        return bool(self.node.id == "mapping")

    def text(self) -> str:
        if self.node.id != "scalar" or not self.node.value.strip():
            raise self.error(f"{self.name} needs one value")
        return str(self.node.value).strip()

    def choice(self, choices: Collection[str]) -> str:
        if (text := self.text().lower()) not in choices:
            raise self.error(f"{self.name} must be {_either(choices)}, not {self.text()!r:.60}")
        return text

    def boolean(self) -> bool:
        if self.text().lower() not in BOOLEANS:
            raise self.error(f"{self.name} must be true or false, not {self.text()!r:.60}")
        return BOOLEANS[self.text().lower()]

    def number(self, least: float, most: float) -> float:
        text = self.text()
        try:
            number = finite_number(text, self.name)
        except InputError as error:
            raise self.error(str(error)) from None
        if not least <= number <= most:
            raise self.error(f"{self.name} must be from {least:g} to {most:g}, not {text:.60}")
        return int(number) if number.is_integer() else number

    def items(self) -> list[Value]:
        """One value alone stands for a list of one."""
        nodes = self.node.value if self.node.id == "sequence" else [self.node]
        return [Value(self.name, node) for node in nodes]

    def fields(self, keys: Sequence[str], what: str) -> dict[str, Value]:
        if not self.is_mapping:
            raise self.error(f"{what} must be lines of the form `key: value`")
        fields: dict[str, Value] = {}
        for key_node, node in self.node.value:
            key = Value("a key", key_node)
            if (name := key.text()) in fields:
                raise key.error(f"{name} is given twice")
            if name not in keys:
                close = difflib.get_close_matches(name.lower(), keys, 1, 0.75)
                hint = f"did you mean {close[0]}?" if close else f"it may have {', '.join(keys)}"
                hint = "put a space after the colon" if ":" in name else hint
                raise key.error(f"{what} has no key {name!r:.60}; {hint}")
            fields[name] = Value(name, node)
        return fields


def _either(choices: Collection[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
