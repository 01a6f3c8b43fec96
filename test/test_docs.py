"""The docs' commands and examples really give what the docs show."""

import doctest
import importlib
import pkgutil
import re
import shlex
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from skipping import skip_unless_in_ci

import astar_grid_planner
from astar_grid_planner.cli.main import main
from astar_grid_planner.lab.session import LabSession

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
OWN_LAB = ROOT / "docs/lab-write-your-own.md"
"""Its commands build on each other, so one test runs them all."""


def sessions_in(block):
    return [session.splitlines() for session in block.split("$ astar-grid ")[1:]]


SESSIONS = [
    session
    for page in PAGES
    if page != OWN_LAB
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S)
    for session in sessions_in(block)
]


def assert_prints(session, capsys):
    command, *shown = session
    code, (output, errors) = main(shlex.split(command)), capsys.readouterr()
    assert code in (0, 1), errors
    printed = [line.split() for line in output.splitlines()]
    for words in map(str.split, shown):
        is_printed = any(line[: len(words)] == words for line in printed)
        assert is_printed, f"{command} does not print {' '.join(words)}:\n{output}{errors}"
    for picture in re.findall(r"\S+\.(?:png|gif)", command):
        assert Path(picture).stat().st_size > 1000


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session[0])
def test_a_command_prints_the_lines_that_are_shown(session, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert_prints(session, capsys)


def test_every_command_in_the_labs_questions_is_run_in_its_answers():
    asked = re.findall(r"`astar-grid ((?!lab).+?)`", (ROOT / "docs/lab-90-minutes.md").read_text())
    assert asked
    assert set(asked) <= {session[0] for session in SESSIONS}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in page.read_text()], ids=lambda page: page.name
)
def test_python_examples(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert attempted and not failed


def test_docstring_examples():
    found = pkgutil.walk_packages(astar_grid_planner.__path__, "astar_grid_planner.")
    modules = [importlib.import_module(each.name) for each in found if ".ros." not in each.name]
    results = [doctest.testmod(module) for module in (astar_grid_planner, *modules)]
    assert sum(result.attempted for result in results) > 15
    assert not any(result.failed for result in results)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [
                re.sub(r"[?,*]", "", heading.lower()).replace(" ", "-") for heading in headings
            ], anchor


def test_ros_and_python_agree_on_the_version():
    assert (
        ElementTree.parse(ROOT / "package.xml").findtext("version")
        == astar_grid_planner.__version__
    )


def test_the_second_lab_leads_from_the_starter_file_to_a_driving_robot(
    capsys, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    file, blocks = Path("my_astar.py"), re.findall(r"```(\w+)\n(.*?)```", OWN_LAB.read_text(), re.S)
    for kind, text in blocks:
        if kind == "python":
            file.write_text(
                re.sub(r"def search.*?(?=\n\ndef )", text, file.read_text(), flags=re.S)
            )
        for session in sessions_in(text) if kind == "console" else ():
            assert_prints(session, capsys)
    assert Path("drive.png").exists()
    lab = LabSession("u_wall", search_file=str(file))
    assert [pane.pops for pane in lab.panes] == [32, 30]


def test_the_notebook_runs_and_shows_a_picture_for_each_plot(tmp_path):
    if not (find_spec("nbclient") and find_spec("ipykernel")):
        skip_unless_in_ci("the notebook's test needs nbclient and ipykernel")
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "docs/first_search.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code" and "plot(" in cell.source]
    pictures = [sum("image/png" in out.get("data", {}) for out in cell.outputs) for cell in cells]
    assert pictures == [1] * 7
