"""The subcommand explain: one question after another, each with its sentences and its JSON."""

from argparse import Namespace
from typing import Any

from ..explain.explanation import explain
from ..explain.flips import find_flips, flip_sentences
from ..explain.remedies import RemedySearch, remedy_sentences
from ..maps.nav2.capture import Capture
from ..nav2.replay import replay, side_change_of
from ..planning.planner import Planner
from ..spaces.result import PlanResult
from ..text import format_number, rounded
from ..viz.progress import Progress
from .nav2_names import model_text, names_for
from .query import plan_query, shortfall
from .shared import pictures, save_plot
from .tables import print_json

Sections = dict[str, list[str]]
Answers = tuple[Sections, dict[str, Any]]


def explain_command(options: Namespace) -> int:
    planner, result = plan_query(options)
    if options.flips:
        planner.check_is_grid("--flips")
    parts: list[Answers] = []
    with Progress() as progress:
        progress.stage("explaining")
        if planner.grid.capture is not None:
            parts.append(_about_the_capture(planner.grid.capture))
        explanation = explain(planner, result, options.via)
        parts.append((explanation.sections, explanation.report() | shortfall(options, result)))
        detour = explanation.detour
        is_another_way = detour and not detour.is_on_path and planner.grid.cell_at(detour.via)
        if is_another_way and not planner.settings.is_vehicle:
            parts.append(_about_remedies(options, planner, result, progress))
        if options.flips and result.found:
            progress.stage("following the cost weight")
            parts.append(_about_flips(planner, result))
    sections = {question: lines for part, _ in parts for question, lines in part.items()}
    if options.json:
        report = {key: value for _, part in parts for key, value in part.items()}
        print_json(report | {"text": [line for lines in sections.values() for line in lines]})
    else:
        print(f"Model: {model_text(planner)}")
        if result.short_by_m:
            print(f"The path stops {format_number(result.short_by_m, 'm')} short of the goal.")
        for question, answer in sections.items():
            print("", question, *(f"  {line}" for line in answer), sep="\n")
    save_plot(options, lambda: pictures("plots").explanation_figure(planner, explanation))
    return int(not result.found)


def _about_the_capture(capture: Capture) -> Answers:
    verdict, change = replay(capture), side_change_of(capture)
    sections = {"Is this what Nav2 saw?": verdict.sentences}
    if change is not None:
        sections["Why did Nav2's path change?"] = change.sentences
    return sections, {"replay": verdict.report(), "side_change": change and change.report()}


def _about_remedies(
    options: Namespace, planner: Planner, result: PlanResult, progress: Progress
) -> Answers:
    band, names = "inflation_radius_m", names_for(planner)
    is_given = getattr(options, band) is not None or band in planner.grid.model
    fixed = {band: planner.settings.inflation_radius_m} if is_given else {}
    search = RemedySearch(planner, result, options.via, fixed)
    tried = [name for name in search.settings_to_try() if not names or name in names]
    found = [
        each for name in progress.each(tried, "trying changes") for each in search.remedies(name)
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
    return {question: remedy_sentences(found, tried, names)}, {"changes": report}


def _about_flips(planner: Planner, result: PlanResult) -> Answers:
    flips, name = find_flips(planner, result), names_for(planner).get("cost_weight", "cost_weight")
    sentences = flip_sentences(flips, name, planner.settings.cost_weight)
    question = "When does the cheapest path change sides?"
    return {question: sentences}, {"flips": [flip.report() for flip in flips]}
