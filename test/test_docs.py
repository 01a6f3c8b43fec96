"""The docs' commands and examples really give what the docs show."""

import doctest
import importlib
import pkgutil
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

import astar_grid_planner
from astar_grid_planner.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SESSIONS = [
    session.splitlines()
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S)
    for session in block.split("$ astar-grid ")[1:]
]


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session[0])
def test_a_command_prints_the_lines_that_are_shown(session, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    command, *shown = session
    assert main(shlex.split(command)) in (0, 1)
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    for words in map(str.split, shown):
        assert any(line[: len(words)] == words for line in printed), words
    for picture in re.findall(r"\S+\.(?:png|gif)", command):
        assert (tmp_path / picture).stat().st_size > 1000


def test_every_command_in_the_labs_questions_is_run_in_its_answers():
    asked = re.findall(r"`astar-grid ((?!lab).+?)`", (ROOT / "docs/lab-90-minutes.md").read_text())
    assert asked
    assert set(asked) <= {session[0] for session in SESSIONS}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/architecture.md"])
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False)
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
                re.sub(r"[?,]", "", heading.lower()).replace(" ", "-") for heading in headings
            ], anchor


def test_ros_and_python_agree_on_the_version():
    assert (
        ElementTree.parse(ROOT / "package.xml").findtext("version")
        == astar_grid_planner.__version__
    )
