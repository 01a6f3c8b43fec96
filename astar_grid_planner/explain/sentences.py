"""An explanation as sentences, in the words of the interface that shows it."""

import math
import re
import shlex

from ..geometry.poses import Pose
from ..maps.nav2.parameters import Nav2Parameters
from ..search.algorithms import ALGORITHMS
from ..spaces.family import Alternatives
from ..spaces.grid.alternatives import SAME_COST_M
from ..spaces.relaxation import Cause, Changes, moved
from ..spaces.result import PlanResult, Status
from ..text import as_sentence, describe_place, describe_pose, format_number, format_setting
from .explanation import Detour, Explanation, Passage
from .nav2_names import in_nav2
from .obstruction import Obstruction

MOST_NAMED_CUSPS = 3
END_CHANGES = ("start", "goal", "start_yaw_rad", "goal_yaw_rad")


class Words:
    """How to make a change, for Python and for a node's parameters. Other interfaces differ."""

    def how(self, changes: Changes, result: PlanResult) -> str:
        """A sentence with all that must be typed."""
        typed = {n: v for n, v in changes.items() if n not in END_CHANGES}
        for role, pose in (("start", result.query.start), ("goal", result.goal)):
            if changes.keys() & {role, f"{role}_yaw_rad"}:
                typed[role] = moved(pose, role, changes)
        gone = [name for name, value in typed.items() if value is None or value == ""]
        orders = list(filter(None, (self.removal(name, result) for name in gone)))
        if kept := {name: value for name, value in typed.items() if name not in gone}:
            orders.append(self.order(kept))
        return as_sentence(", and ".join(orders))

    def name(self, setting: str) -> str:
        return setting

    def removal(self, setting: str, result: PlanResult) -> str:
        return f"leave out {self.name(setting)}"

    def order(self, values: Changes) -> str:
        return "set " + " and ".join(
            f"{self.name(n)} to {format_setting(v)}" for n, v in values.items()
        )


class Flags(Words):
    """For a command line."""

    def name(self, setting: str) -> str:
        return flag_of(setting)

    def removal(self, setting: str, result: PlanResult) -> str:
        parameters = result.query.map_record.base.attached(Nav2Parameters)
        if setting == "keepout" and parameters and parameters.keepout_layer:
            return "add --no-keepout"  # the mask may come from the parameter file
        if setting == "control_set" and parameters and parameters.control_set:
            return ""  # the flag for another turn replaces it
        return super().removal(setting, result)

    def order(self, values: Changes) -> str:
        words = []
        for name, value in values.items():
            words.append(flag_of(f"no_{name}" if value is False else name))
            if not isinstance(value, bool):
                text = format_setting(value)
                words.append(text if isinstance(value, tuple) else shlex.quote(text))
        return f"add {' '.join(words)} to the command"


def flag_of(setting: str) -> str:
    return "--" + re.sub(r"(_per)?_m$", "", setting).replace("_", "-")


def sections(explanation: Explanation, words: Words | None = None) -> dict[str, list[str]]:
    """Sentences under the question that they answer."""
    if explanation.obstruction is not None:
        found = {"Why no path?": about_obstruction(explanation.obstruction, words)}
    else:
        found = {"Why this path?": _about_path(explanation)}
    if (detour := explanation.detour) is not None:
        question = f"Why not through {_describe(detour.via, explanation.result)}?"
        found[question] = _about_detour(explanation, detour, words)
    return found


def about_obstruction(found: Obstruction, words: Words | None = None, via: str = "") -> list[str]:
    """`via` is the role of an end that is only a place on the way."""
    result, failure, words = found.result, found.result.failure, words or Words()
    assert failure is not None
    names = {role: "that place" if role == via else f"the {role}" for role in ("start", "goal")}
    lines = []
    if found.cause is Cause.SEARCH:
        return [f"{result.message}."]  # it begins with a file's name
    if not found.finding or failure.role or result.status is Status.GAVE_UP:
        lines.append(as_sentence(failure.describe(names.get(failure.role, ""))))
    if finding := found.finding.format(place=describe_place(found.place), **names):
        lines.append(finding[0].upper() + finding[1:])
    for index, remedy in enumerate(found.remedies):
        phrases = " and ".join(each.phrase(changes) for each, changes in remedy.parts)
        if [each.cause for each, _ in remedy.parts] == [Cause.NARROW]:
            new_m, old_m = remedy.changes["radius_m"], result.settings.radius_m
            lines.append(f"A robot of radius {new_m:g} m would pass; this one has {old_m:g} m.")
        else:
            lines.append(f"It would {'also ' if index else ''}pass with {phrases}.")
        if remedy.short_by_m:
            lines.append(f"The path then stops {remedy.short_by_m:.3g} m short of the goal.")
        lines.append(words.how(remedy.changes, result))
        lines += filter(
            None, [in_nav2(remedy.changes, result.query.map_record.base, result.settings)]
        )
    if (nearest := found.nearest_reachable) is not None:
        lines.append(
            f"The nearest place that can be reached is {_describe(nearest, result)}, "
            f"{math.dist(nearest[:2], result.goal[:2]):.3g} m short."
        )
    if result.status is Status.NO_PATH and not result.is_proven:
        lines.append("The search tries only some poses, so this is not a proof.")
    return lines


def _describe(pose: Pose, result: PlanResult) -> str:
    return describe_pose(pose) if result.settings.takes_headings else describe_place(pose)


def _about_path(explanation: Explanation) -> list[str]:
    result, others = explanation.result, explanation.alternatives
    cost, distance = format_number(result.cost, "m"), format_number(explanation.distance_m, "m")
    lines = [f"It costs {cost} by your own costs, and is {distance} long."]
    if explanation.penalties:
        penalty = f"{format_number(explanation.penalty_m, 'm')} of {explanation.penalties}"
        lines = [f"It costs {cost}: {distance} of distance and {penalty}."]
    ahead_m = result.route.steps()[:, 0] if result.settings.takes_headings else None
    if ahead_m is not None and (back_m := -ahead_m[ahead_m < 0].sum()) > 1e-6:
        text, cusps = f"It drives {format_number(back_m, 'm')} backwards", result.cusps.tolist()
        if cusps:
            places = " and at ".join(map(describe_place, cusps[:MOST_NAMED_CUSPS]))
            text += f", and changes direction at {places}"
        if len(cusps) > MOST_NAMED_CUSPS:
            text += f", and {len(cusps) - MOST_NAMED_CUSPS} more times"
        lines.append(f"{text}.")
    lines += filter(None, [_about_optimum(explanation), result.remark])
    if result.searched is not None and result.settings.smooth and result.length:
        lines.append(f"Smoothing then makes it {format_number(result.length, 'm')} long.")
    return lines if others is None else [*lines, _about_runner_up(result, others)]


def _about_runner_up(result: PlanResult, others: Alternatives) -> str:
    if (extra_m := others.runner_up_extra_m) is None:
        if others.optimum_m is None:
            return "We found no runner-up, on the other side of any obstacle."
        return "There is no runner-up: no obstacle can be passed on its other side."
    gap = f"{format_number(abs(extra_m), 'm', 3)} {'more' if extra_m > 0 else 'less'} than"
    gap = "the same as" if abs(extra_m) < SAME_COST_M else gap
    best = "the cheapest from cell to cell" if _has_lines(result) else "the cheapest"
    side = "on the other side of an obstacle"
    if others.optimum_m is None:
        return f"The best runner-up that we found, {side}, costs {gap} this path."
    if (result.cost or 0) > others.optimum_m + SAME_COST_M:  # it may be on this path's side
        side += " from the cheapest path"
    return f"The runner-up, {side}, costs {gap} {best}."


def _about_optimum(explanation: Explanation) -> str:
    result = explanation.result
    if explanation.optimum_m is None or result.cost is None:
        return result.guarantee
    above_m = result.cost - explanation.optimum_m
    gap = format_number(abs(above_m), "m", 2 if abs(above_m) >= 0.005 else 6)
    if abs(above_m) < SAME_COST_M:
        return (
            f"No path {'on the grid' if explanation.alternatives else 'in this space'} costs less."
        )
    if above_m < 0:
        return f"Its straight lines save {gap} on the cheapest path from cell to cell."
    if _has_lines(result):
        return f"The cheapest path from cell to cell costs {gap} less."
    return f"It is not a cheapest path: that costs {gap} less."


def _has_lines(result: PlanResult) -> bool:
    return ALGORITHMS[result.settings.algorithm].is_any_angle


def _about_detour(explanation: Explanation, detour: Detour, words: Words | None) -> list[str]:
    if detour.passage is Passage.THROUGH:
        return ["The path already goes through that cell."]
    if detour.passage is Passage.BESIDE:
        return ["The path already passes within one cell of that place."]
    if detour.passage is Passage.BEFORE_SMOOTHING:
        return ["The search did go through that cell. Only the straightened path leaves it out."]
    if detour.obstruction is not None:
        has_yaw = len(detour.via) > 2 and explanation.result.settings.takes_headings
        that = "That place, with that heading," if has_yaw else "That place"
        lead = f"{that} cannot be reached from the start."
        if detour.role == "start":
            lead = f"{that} can be reached, but there is no path from it to the goal."
        why = about_obstruction(detour.obstruction, words, detour.role)
        if detour.obstruction.cause is Cause.VIA:
            return why
        return [lead] if explanation.obstruction else [lead, *why]
    which = "The cheapest path" if detour.is_cheapest else "The path that the search finds"
    text = f"{which} through it costs {format_number(detour.cost_m, 'm')}"
    if (extra_m := explanation.extra_m) is None:
        return [f"A path through it exists, and costs {format_number(detour.cost_m, 'm')}."]
    if abs(extra_m) < SAME_COST_M:
        return ["That path costs the same, so only the order of the search chose between them."]
    gap = f"{format_number(abs(extra_m), 'm', 3)} {'more' if extra_m > 0 else 'less'}"
    return [f"{text}, which is {gap}."]
