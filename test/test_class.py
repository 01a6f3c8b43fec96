"""A class as Moodle and GitHub Classroom hand it over, and the marks that go back."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest
from browsers import until
from students import assignment, notebook, rows_of, search, write

from astar_grid_planner.cli.main import main

RIGHT = "def h(a, b):\n    return abs(a[0] - b[0]) + abs(a[1] - b[1])\n"
TOO_HIGH = RIGHT.replace("return", "return 1 +")
QUICK = {"function": "h", "search": None, "kind": "heuristic"}
QUICK["points"] = {"admissible": 2, "consistent": 1}
WITH_HELPER = "from walls import far\ndef h(a, b):\n    return far(a, b)"
HELPER = RIGHT.replace("def h", "def far")


def packed(files):
    with io.BytesIO() as content:
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return content.getvalue()


WORK = {
    "Ann": {"hw.py": WITH_HELPER, "walls.py": HELPER, "test_hw.py": "from hw import h"},
    "Bob": {"hw.ipynb": notebook("%pylab inline", TOO_HIGH)},
    "Cem": {"hw.zip": packed({"hw\\src\\hw.py": RIGHT, "__MACOSX/._hw.py": "\0", "../up.py": ""})},
    "Dee": {"a_old.py": TOO_HIGH, "final.py": RIGHT, "report.pdf": ""},
    "Eve": {"report.pdf": ""},
    "Zoë 李": {"hw.zip": b"damaged"},
}
SCORES = [3, 1, 3, 3, 0, 0]
LAYOUTS = {
    "folders": "{student}/{file}",
    "Moodle": "{student}_{id}_assignsubmission_file/{file}",
    "older Moodle": "{student}_{id}_assignsubmission_file_/{file}",
    "Moodle with no folders": "{student}_{id}_assignsubmission_file_{file}",
    "GitHub Classroom": "hw-submissions/{student}/{file}",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"a.yaml": assignment(**QUICK)})


def laid_out(pattern):
    return {
        pattern.format(student=student, id=number, file=file): text
        for number, (student, files) in enumerate(WORK.items(), start=100)
        for file, text in files.items()
    }


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("given", ["class", "class.zip"])
def test_six_students_give_six_rows(layout, given, capsys):
    files = laid_out(LAYOUTS[layout])
    write({f"class/{name}": text for name, text in files.items()} | {"class.zip": packed(files)})
    rows = rows_of(capsys, given)
    assert [(row["student"], row["score"]) for row in rows] == list(zip(WORK, SCORES, strict=True))
    assert rows[0]["moodle_id"] == (100 if "Moodle" in layout else None)
    assert "several files" in rows[3]["tasks"][0]["message"]
    assert "hw.zip: it cannot be unpacked" in rows[5]["tasks"][0]["message"]


@pytest.mark.parametrize(
    ("files", "given", "students"),
    [
        (
            {"c/ann.py": RIGHT, "c/bob.py": "", "c/cem.zip": packed({"x.py": RIGHT})},
            "c",
            "ann bob cem",
        ),
        ({"c/ann.py": WITH_HELPER, "c/walls.py": HELPER, "c/test_all.py": ""}, "c", "ann"),
        ({"ann/.git/HEAD": "", "ann/src/hw.py": RIGHT, "ann/docs/a.md": ""}, "ann", "ann"),
        ({"c/.git/HEAD": "", "c/ann/hw.py": RIGHT, "c/bob/hw.py": RIGHT}, "c", "ann bob"),
        ({"c/ann/hw.py": RIGHT, "c/ann/old.py": RIGHT}, "c", "ann"),
        ({"ann.zip": packed({"hw/hw.py": WITH_HELPER, "hw/walls.py": HELPER})}, "ann.zip", "ann"),
        ({f"c/Li_{n}_assignsubmission_file/a.py": "" for n in (7, 8)}, "c", "Li (7),Li (8)"),
    ],
)
def test_who_is_a_student(files, given, students, capsys):
    write(files)
    names = students.split("," if "," in students else None)
    assert [row["student"] for row in rows_of(capsys, given)] == names


def test_a_package_may_import_its_own_modules_by_relative_names(capsys):
    own = {"main.py": "from p.hw import h", "p/hw.py": WITH_HELPER.replace("walls", ".walls")}
    write({f"c/ann/{name}": text for name, text in (own | {"p/walls.py": HELPER}).items()})
    write({"c/bob/hw.py": own["p/hw.py"], "c/bob/walls.py": HELPER})
    write({"c/cem/p/a/hw.py": WITH_HELPER.replace("walls", "..b.w"), "c/cem/p/b/w.py": HELPER})
    assert [row["score"] for row in rows_of(capsys, "c")] == [3, 3, 3]


def test_the_file_that_was_asked_for_counts_unless_it_earns_nothing(capsys):
    write({"a.yaml": assignment({"file": "hw.py"}, **QUICK)})
    write({"c/ann/hw.py": TOO_HIGH, "c/bob/hw.py": "def h(a, b): return 0"})
    write({"c/ann/other.py": RIGHT, "c/bob/other.py": RIGHT})
    assert [row["score"] for row in rows_of(capsys, "c")] == [1, 3]
    write({"c/ann/.git/HEAD": ""})
    assert [(row["student"], row["score"]) for row in rows_of(capsys, "c/ann")] == [("ann", 1)]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_gradebook_and_the_pages_keep_students_words_as_text(capsys):
    crash = search(not_found="int('<script>$x^$')")
    write({"a.yaml": assignment(points={"no_path": 2, "start_is_goal": 1})})
    write({"c/=1+1.py": crash, "c/<b>.py": search(), "c/=1+1/a.py": search()})
    words = ["check", "c", "--assignment", "a.yaml", "--csv", "m.csv", "--feedback", "c/pages"]
    assert main(words) == main(words) == 1
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        rows = [list(row.values()) for row in csv.DictReader(file)]
    assert [(row[0], row[2], row[-1]) for row in rows] == [
        ("<b>", "3", ""),
        ("'=1+1 (1)", "3", ""),
        ("'=1+1 (2)", "1", "no_path_unhandled"),
    ]
    page = Page("c/pages/1_1_2.html")
    assert "<script>$x^$" in page.text and "1 of 3 points" in page.text
    assert (
        "img" in page.tags and "script" not in page.tags and "b" not in Page("c/pages/b.html").tags
    )
    write({"c/pages/b.html": "Well done!"})
    assert main(words) == 2 and Path("c/pages/b.html").read_text() == "Well done!"


def test_gradescope_gets_one_test_for_each_skill():
    write({"in/hw.py": TOO_HIGH, "in/notes/x.py": ""})
    assert main(["check", "in", "--assignment", "a.yaml", "--gradescope", "results.json"]) == 1
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 1
    assert [(each["score"], each["max_score"]) for each in results["tests"]] == [(0, 2), (1, 1)]
    assert "but a path costs only 0" in results["tests"][0]["output"]


def test_ctrl_c_keeps_the_finished_rows_and_leaves_no_process(tmp_path):
    def stuck(name):
        file = repr(str(tmp_path / name))
        return f"import os\nopen({file}, 'w').write(str(os.getpid()))\nsum(range(10**12))"

    others = {f"c/z{number}.py": stuck(f"pid{number}") for number in range(5)}
    write({"c/ann.py": RIGHT, **others})
    words = ["check", "c", "--assignment", "a.yaml", "--csv", "m.csv", "--json"]
    command = [sys.executable, "-m", "astar_grid_planner", *words]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        # The last of the workers is free only when it has finished the first student.
        last = Path(f"pid{min(os.cpu_count(), 4) - 1}")
        until(lambda: last.exists() and last.read_text())
        run.send_signal(signal.SIGINT)
        printed, error = run.communicate()
    assert run.returncode == 130 and "1 of 6 are marked" in error
    assert [row["student"] for row in json.loads(printed)] == ["ann"]
    assert len(Path("m.csv").read_text().splitlines()) == 2
    assert not Path(f"/proc/{last.read_text()}").exists()
