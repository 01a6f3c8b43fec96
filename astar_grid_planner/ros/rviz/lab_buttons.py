"""The lab's buttons in RViz: where each one is, what it says and what it does."""

from dataclasses import dataclass, field
from typing import Any

from ...lab.cases import CASES
from ...lab.keeping.keeper import CONTINUE
from ...lab.readout import settings_on_show
from ...lab.session import TOOLS, LabSession
from ...planning.methods import METHODS
from ...planning.settings import OPTIONS
from ...spaces.built_in import PRESETS
from .layout import STAGE_COLUMN

WEIGHTS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
SEEK_WIDTH = 21.0


@dataclass(frozen=True)
class Button:
    """Lengths are in rows of text. With a `menu`, a click offers its labels and their values."""

    name: str
    label: str
    row: float
    column: float
    width: float
    control: str
    value: Any = None
    menu: dict[str, Any] = field(default_factory=dict)
    is_on: bool = False


def lab_buttons(
    lab: LabSession, walls_are_raised: bool, earlier_work: dict[str, str]
) -> list[Button]:
    values = {name: option.default for name, option in OPTIONS.items()} | settings_on_show(lab)
    buttons = []
    row, column = 0.0, 0.0

    def new_row(at_row: float, at_column: float = 0) -> None:
        nonlocal row, column
        row, column = at_row, at_column

    def add(
        name: str, label: str, width: float, control: str = "", value: Any = None, **more: Any
    ) -> None:
        nonlocal column
        buttons.append(Button(name, label, row, column, width, control or name, value, **more))
        column += width + 0.25

    def choice(name: str, width: float, choices: Any) -> None:
        add(name, f"{name}: {values[name]}", width, menu={str(each): each for each in choices})

    def switch(name: str, label: str, width: float, is_on: bool) -> None:
        add(name, f"[{'x' if is_on else '  '}] {label}", width, value=not is_on, is_on=is_on)

    def toggle(name: str, is_running: bool) -> None:
        action = "pause" if is_running else "run"
        add(f"{name}_toggle", action.capitalize(), 4, f"{name}_{action}")

    new_row(0, STAGE_COLUMN)
    add("case", "Questions...", 5.5, menu={case.question: name for name, case in CASES.items()})
    choice("scene", 9.5, lab.scenes)
    choice("method", 7.5, METHODS)
    choice("preset", 7.5, PRESETS)
    choice("weight", 5.5, WEIGHTS)
    new_row(1.5, STAGE_COLUMN)
    choice("heuristic", 8.5, OPTIONS["heuristic"].choices)
    switch("side_by_side", "Beside", 4.2, values["side_by_side"])
    others = {name: name for name in OPTIONS["algorithm"].choices}
    add("other_method", values["other_method"][:11], 4.8, menu=others)
    switch("show_numbers", "Numbers", 5.3, values["show_numbers"])
    switch("corner_cutting", "Cut corners", 6.2, values["corner_cutting"])
    switch("raised_walls", "Raised walls", 6.2, walls_are_raised)
    new_row(31.8, STAGE_COLUMN)
    for (tool, label), width in zip(TOOLS.items(), (3.6, 3, 3, 4.8, 4.8), strict=True):
        add(f"tool_{tool}", label, width, "tool", tool, is_on=lab.tool == tool)
    new_row(31.8, STAGE_COLUMN + 21.3)
    add("undo", "Undo", 2.8)
    add("redo", "Redo", 2.8)
    add("restore_map", "Restore map", 5.4)
    add("save_map", "Save map", 4.4)

    if earlier_work:
        new_row(0, 10.5)
        numbered = enumerate(earlier_work.items(), start=1)
        works = {f"{number}. {description}": name for number, (name, description) in numbered}
        add(CONTINUE, "Continue earlier work...", 10.5, menu=works, is_on=True)
    new_row(1.5)
    add("search_reset", "Reset", 4)
    add("search_back", "Back", 4)
    add("search_step", "Step", 4)
    toggle("search", lab.search_running)
    add("search_end", "End", 4)
    new_row(3)
    add("seek", f"step {lab.step:,}: click to seek", SEEK_WIDTH, "step")
    new_row(4.5)
    add("slower", "Slower", 4, "speed", max(lab.speed / 2, 0.25))
    add("faster", "Faster", 4, "speed", min(lab.speed * 2, 1e8))
    new_row(21.1)
    add("motion_reset", "Reset", 4)
    add("motion_tick", "One tick", 4)
    toggle("motion", lab.motion_running)
    return buttons
