"""How long `astar-grid check` takes for a class of thirty. The target is under a minute."""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUBMISSIONS = Path(__file__).resolve().parent.parent / "test" / "submissions"
CLASS_SIZE, TARGET_S = 30, 60
SLOW_TO_MARK = ("hang", "memory", "no_route_unhandled", "correct")
"""These wait for a time limit, or run every case. The class has as many of them as there are."""


def main() -> int:
    with (SUBMISSIONS / "labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["label"] in SLOW_TO_MARK]
    rows = sorted(rows, key=lambda row: SLOW_TO_MARK.index(row["label"]))[:CLASS_SIZE]
    with tempfile.TemporaryDirectory() as folder:
        for row in rows:
            shutil.copy(SUBMISSIONS / row["file"], Path(folder, row["file"]).with_suffix(".py"))
        began_s = time.perf_counter()
        command = [sys.executable, "-m", "astar_grid_planner", "check", folder, "--json"]
        marks = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
        took_s = time.perf_counter() - began_s
    passed = sum(mark["passed"] for mark in marks)
    print(
        f"Marked {len(marks)} files in {took_s:.1f} s, and {passed} passed. Target: {TARGET_S} s."
    )
    correct = sum(row["label"] == "correct" for row in rows)
    return int(took_s > TARGET_S or (len(marks), passed) != (CLASS_SIZE, correct))


if __name__ == "__main__":
    sys.exit(main())
