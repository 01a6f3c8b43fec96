"""Mark a class of 100 with feedback pages, on an idle computer and on a busy one.

The targets are five minutes when idle, and the same rows both times.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any

SUBMISSIONS = Path(__file__).resolve().parent.parent / "test" / "submissions"
CLASS_SIZE, TARGET_S = 100, 300
ASSIGNMENT = "format: 1\nseed: 2027\ntasks:\n  - {function: astar, search: astar}\n"
BUSY_PER_CORE = 2


def write_class(path: Path) -> int:
    """As Moodle packs it, from the labelled files for a grid. Gives the number of correct ones."""
    with (SUBMISSIONS / "labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["form"] == "b"]
    rows = list(islice(cycle(rows), CLASS_SIZE))
    with zipfile.ZipFile(path, "w") as archive:
        for number, row in enumerate(rows):
            name = f"Student {number:03}_{number}_assignsubmission_file/hw.py"
            archive.write(SUBMISSIONS / row["file"], name)
    return sum(row["label"] == "correct" for row in rows)


def mark(folder: str, busy_processes: int) -> tuple[list[Any], float]:
    load = [subprocess.Popen([sys.executable, "-c", "while 1: 0"]) for _ in range(busy_processes)]
    words = "check class.zip --assignment hw.yaml --json --csv marks.csv --feedback pages"
    try:
        began_s = time.perf_counter()
        command = [sys.executable, "-m", "astar_grid_planner", *words.split()]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        return json.loads(done.stdout), time.perf_counter() - began_s
    finally:
        for process in load:
            process.kill()
            process.wait()


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        correct = write_class(Path(folder, "class.zip"))
        Path(folder, "hw.yaml").write_text(ASSIGNMENT)
        rows, idle_s = mark(folder, 0)
        again, busy_s = mark(folder, BUSY_PER_CORE * (os.cpu_count() or 1))
    full = sum(row["score"] == row["max_score"] for row in rows)
    differing = sum(one != other for one, other in zip(rows, again, strict=True))
    print(f"Marked {len(rows)} students in {idle_s:.0f} s. Target: {TARGET_S} s.")
    print(f"{full} have all points, and {correct} are labelled correct.")
    print(f"On a busy computer it took {busy_s:.0f} s, and {differing} rows differ. Target: 0.")
    return int(idle_s > TARGET_S or differing > 0 or (len(rows), full) != (CLASS_SIZE, correct))


if __name__ == "__main__":
    sys.exit(main())
