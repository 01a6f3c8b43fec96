"""The subcommand explain: one question after another, each with its sentences and its JSON."""

from argparse import Namespace
from typing import Any

from ...explain import sentences
from ...explain.explanation import explain
from ...explain.flips import Flip, find_flips, flip_sentences
from ...explain.nav2_names import nav2_names
from ...explain.reroute import RerouteSearch, reroute_sentences
from ...maps.nav2.capture import Capture
from ...nav2.replay import Replay, replay, side_change_of
from ...spaces.result import PlanResult
from ...text import format_number, rounded
from ...viz.progress import Progress
from ..nav2_names import model_text
from ..query import plan_query, shortfall
from ..shared import nav2_notes, pictures, save_plot
from ..tables import print_json

Sections = dict[str, list[str]]
Answers = tuple[Sections, dict[str, Any]]


def main(options: Namespace) -> int:
    planner, result = plan_query(options)
    parts: list[Answers] = []
    names = nav2_names(planner.grid, planner.settings)
    with Progress("following the cost weight") as progress:
        flips = find_flips(planner, result) if options.flips else None
        progress.stage("explaining")
        via = options.via
        if (capture := planner.grid.attached(Capture)) is not None:
            parts.append(_about_the_capture(capture, verdict := replay(capture)))
            if via is None and verdict.parting:  # then ask about the side that the robot took
                via = verdict.parting.via
        explanation = explain(planner, result, via)
        report = explanation.report() | shortfall(result) | nav2_notes(options, planner.grid)
        parts.append((sentences.sections(explanation, sentences.Flags()), report))
        if (search := RerouteSearch.of(planner, explanation)) is not None:
            parts.append(_about_reroutes(search, names, progress))
        if flips is not None and result.found:
            parts.append(_about_flips(flips, result, names))
    sections = {question: lines for part, _ in parts for question, lines in part.items()}
    if options.json:
        report = {key: value for _, part in parts for key, value in part.items()}
        print_json(report | {"text": [line for lines in sections.values() for line in lines]})
    else:
        print(f"Model: {model_text(planner.grid, planner.settings)}")
        if result.short_by_m:
            print(f"The path stops {format_number(result.short_by_m, 'm')} short of the goal.")
        for question, answer in sections.items():
            print("", question, *(f"  {line}" for line in answer), sep="\n")
    save_plot(options, lambda: pictures("plots").explanation_figure(planner, explanation))
    return int(not result.found)


def _about_the_capture(capture: Capture, verdict: Replay) -> Answers:
    sections = {"Is this what Nav2 saw?": list(verdict.sentences)}
    if (change := side_change_of(capture)) is not None:
        sections["Why did Nav2's path change?"] = list(change.sentences)
    *_, last = sections.values()
    last += filter(None, [verdict.caveat])
    return sections, {"replay": verdict.report(), "side_change": change and change.report()}


def _about_reroutes(search: RerouteSearch, names: dict[str, str], progress: Progress) -> Answers:
    tried = [name for name in search.settings_to_try() if not names or name in names]
    found = [
        each for name in progress.each(tried, "trying changes") for each in search.reroutes(name)
    ]
    report = [
        {
            "setting": each.setting,
            "nav2_name": names.get(each.setting),
            "value": each.new,
            "length_m": rounded(each.length_m),
        }
        for each in found
    ]
    question = "Which one change makes the path go that way?"
    return {question: reroute_sentences(found, tried, names)}, {"changes": report}


def _about_flips(flips: list[Flip], result: PlanResult, names: dict[str, str]) -> Answers:
    lines = flip_sentences(
        flips, names.get("cost_weight", "cost_weight"), result.settings.cost_weight
    )
    if names and "cost_weight" not in names:
        lines.append("cost_weight is our own setting. Nav2's planner has no such parameter.")
    if flips and result.searched is not None:
        lines.append("These are the lengths from cell to cell, before smoothing.")
    question = "When does the cheapest path change sides?"
    return {question: lines}, {"flips": [flip.report() for flip in flips]}
