"""The subcommand params: what Nav2's parameter files say, and what is wrong with them."""

from argparse import Namespace
from itertools import groupby
from typing import Any

from ...errors import InputError
from ...maps.catalog import load_map
from ...maps.nav2.findings import Finding, Place
from ...nav2.mistakes import mistakes, mistakes_on
from ...nav2.parameter_use import Use, distribution_notes, uses
from ...text import as_sentence, format_setting, printable
from ...viz.progress import Progress
from ..shared import keepout_mask, read_parameters
from ..tables import print_json, print_rows

MOST_SHOWN = 12


def main(options: Namespace) -> int:
    if options.map is None and options.resolution is not None:
        raise InputError("--resolution needs --map")
    nav2 = read_parameters(options)
    assert nav2.source is not None
    mask = keepout_mask(options, nav2)
    if options.map is None:
        found, cell_m = mistakes(nav2, mask is not None), nav2.own_cell_size
    else:
        with Progress("checking the map"):
            grid = nav2.apply_to(load_map(options.map, options.resolution))
            found, cell_m = mistakes_on(grid, nav2, mask is not None), nav2.cell_size_on(grid)
    notes = [each for each in nav2.notes(cell_m) if each != nav2.resized_turns(cell_m)]
    notes += distribution_notes(nav2)
    files = {"control_set": nav2.control_set, "keepout_mask": mask and mask.files[0]}
    report = {
        "files": list(map(str, nav2.source.files)),
        "planner_id": nav2.plugin_id,
        "planner": nav2.kind,
        "model": nav2.model(cell_m),
        **{name: str(file) if file else None for name, file in files.items()},
        "other_sections": list(nav2.source.other_sections),
        "notes": notes,
    }
    all_uses = uses(nav2)
    groups = {
        "read": [each for each in all_uses if each.place and not each.why_ignored],
        "assumed": [each for each in all_uses if not each.place],
        "ignored": [each for each in all_uses if each.why_ignored],
    }
    if options.json:
        rows = {group: list(map(_use_row, members)) for group, members in groups.items()}
        print_json(report | rows | {"mistakes": list(map(_mistake_row, found))})
    else:
        _print_uses(report, groups)
        _print_mistakes(found, has_map=options.map is not None)
    return int(bool(found))


def _where(place: Place | None) -> dict[str, Any]:
    return {"file": place and str(place.file), "line": (place and place.line) or None}


def _use_row(use: Use) -> dict[str, Any]:
    row = {"node": use.node, "name": use.name} | _where(use.place)
    return row | ({"why": use.why_ignored} if use.why_ignored else {"value": use.value})


def _mistake_row(found: Finding) -> dict[str, Any]:
    about = {"text": found.text, "effect": found.effect or None}
    return {"fault": found.fault.value} | _where(found.place) | about


def _at(place: Place, files: list[str]) -> str:
    return str(place) if len(files) > 1 else f"line {place.line}"


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return printable(format_setting(value))[:200] or '""'


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_SHOWN} more" if len(names) > MOST_SHOWN else ""
    return printable(", ".join(name[:60] for name in names[:MOST_SHOWN])) + more


def _print_uses(report: dict[str, Any], groups: dict[str, list[Use]]) -> None:
    planner = printable(f"{report['planner_id']:.60} ({report['planner']:.60})")
    print(f"The planner is {planner}. We plan with our preset {report['model']['preset']}.")
    for name in ("control_set", "keepout_mask"):
        if report[name]:
            print(printable(f"The {name.replace('_', ' ')} is {report[name]}."))
    for note in report["notes"]:
        print(printable(as_sentence(note)))
    for group, title in (("read", "Read"), ("assumed", "Assumed, from Nav2's defaults")):
        rows = [
            {"parameter": printable(each.name), "value": _shown(each.value)}
            | ({"where": _at(each.place, report["files"])} if each.place else {})
            for each in groups[group]
        ]
        if rows:
            print(f"\n{title}")
            print_rows(rows)
    if groups["ignored"] or report["other_sections"]:
        print("\nIgnored")
    ignored = sorted(groups["ignored"], key=lambda each: each.why_ignored)
    for why, members in groupby(ignored, key=lambda each: each.why_ignored):
        print(f"  {why[0].upper()}{why[1:]}: {_listed(_grouped(list(members)))}")
    if report["other_sections"]:
        print(f"  Other nodes: {_listed(report['other_sections'])}")


def _grouped(members: list[Use]) -> list[str]:
    """A plugin with many parameters is named once."""
    owners = [each.name.partition(".")[0] for each in members]
    pairs = zip(members, owners, strict=True)
    names = (f"{o}.*" if "." in use.name and owners.count(o) > 3 else use.name for use, o in pairs)
    return list(dict.fromkeys(names))


def _print_mistakes(found: list[Finding], has_map: bool) -> None:
    print("\nMistakes" if found else "\nNo mistake was found.")
    for each in found:
        print(f"  {each}.", *([f"    {each.effect}."] if each.effect else []), sep="\n")
    if not has_map:
        print("Add --map MAP to check the doors, the resolution and the window on your map.")
