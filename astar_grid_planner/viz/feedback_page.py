"""One student's feedback as a page that needs no other file."""

import base64
import html
import io
from collections.abc import Iterator

from ..homework.assignment.tasks import SKILLS
from ..homework.checker.findings import Example, Finding
from ..homework.checker.marking import Mark
from ..homework.classroom.results import Result, heading
from ..text import out_of, without_controls
from .case_plots import example_figure
from .drawing import allowing_any_script

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 17px/1.5 system-ui, sans-serif; color: #16181d; background: #fff;
  max-width: 52rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h2 { border-top: 2px solid #c3c9cc; margin-top: 2.5rem; padding-top: 1rem; }
table { border-collapse: collapse; }
td, th { padding: .2rem 1rem .2rem 0; text-align: left; vertical-align: top; }
td + td { white-space: nowrap; }
.passed { color: #0d6b31; }
.failed { color: #b3161c; font-weight: bold; }
figure { margin: 1rem 0; }
img { max-width: 100%; }
pre { overflow-x: auto; }
</style>"""


def feedback_page(result: Result, title: str) -> str:
    name = f"Feedback for {result.student.name}"
    parts = [HEAD, _tag("title", name), _tag("h1", name), _tag("p", title)]
    parts.append(_tag("p", f"You have {out_of(result.score, result.max_score)} points."))
    return "\n".join([*parts, *(part for mark in result.marks for part in _task(mark)), ""])


def _tag(name: str, text: str, attributes: str = "") -> str:
    """All text goes through here, so a student's words stay text."""
    content = html.escape(without_controls(text))
    return f"<{name}{attributes}>{content}</{name}>" if text else ""


def _task(mark: Mark) -> Iterator[str]:
    yield _tag("h2", f"{heading(mark)}: {out_of(mark.score, mark.max_score)}")
    yield _tag(
        "p", f"We marked the file {mark.file}. Below, “it” is your code." if mark.file else ""
    )
    yield "<table><tr><th>Skill</th><th>Points</th><th>Result</th></tr>"
    numbers = {id(fault): number for number, fault in enumerate(mark.faults, start=1)}
    for skill, points in mark.task.points.items():
        verdict = _tag("td", "yes", ' class="passed"')
        if fault := mark.fault_in(skill):
            verdict = _tag(
                "td", f"{mark.verdict(skill)}, see {numbers[id(fault)]}", ' class="failed"'
            )
        cells = _tag("td", SKILLS[skill]), _tag("td", out_of(mark.earned[skill], points)), verdict
        yield f"<tr>{''.join(cells)}</tr>"
    yield "</table>"
    yield from (_tag("p", text) for text in mark.notes)
    for number, fault in enumerate(mark.faults, start=1):
        yield _tag("h3", f"{number}. What went wrong ({fault.failure.mistake})")
        yield from _fault(fault)


def _fault(fault: Finding) -> Iterator[str]:
    yield _tag("p", str(fault.failure))
    yield _tag("p", fault.wrong_step)
    if example := fault.example:
        yield _picture(example)
        yield from (_tag("p", text) for text in example.answers())
        text = _tag("p", example.introduction()) + _tag("pre", "\n".join(example.lines()))
        yield f"<details><summary>The case as text</summary>{text}</details>"


def _picture(example: Example) -> str:
    figure, key = example_figure(example)
    with io.BytesIO() as file, allowing_any_script():
        figure.savefig(file, format="png", dpi=100)
        source = f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
    image = f'<img src="{source}" alt="The failing case. It follows as text.">'
    return f"<figure>{image}{_tag('figcaption', key)}</figure>"
