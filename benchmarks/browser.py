"""How quickly the site answers in Chromium, from a file server on this computer.

Each visit is a first one, with an empty cache. A step is timed from the click to the next frame
after the page has shown Python's answer.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test"))

from browsers import Chromium
from static_site import SitePage, build_site, file_server
from students import search

VISITS, STEPS = 3, 30
TARGETS = {"site (MB)": 25, "first question (s)": 1, "slowest step (ms)": 100}
TIME_A_STEP = """new Promise((resolve) => {
  const began = performance.now();
  document.querySelector("[data-action=search_step]").click();
  const look = () => requestAnimationFrame(() =>
    document.body.ariaBusy === "false" ? resolve(performance.now() - began) : look());
  look();
})"""


def visit(browser: Any, address: str, folder: Path) -> dict[str, float]:
    page = SitePage(Chromium(browser, address, folder), folder)

    def since_navigation_s(condition: str) -> float:
        return float(page.wait(f"{condition} && performance.now()")) / 1000

    figures = {
        "first question (s)": since_navigation_s("document.querySelector('#lesson .main')"),
        "Python is ready (s)": since_navigation_s("document.querySelector('#strip').hidden"),
    }
    page.open_lab()
    steps_ms = [page.tab.run(TIME_A_STEP) for _ in range(STEPS)]
    figures |= {"median step (ms)": statistics.median(steps_ms), "slowest step (ms)": max(steps_ms)}
    page.open_editor()
    page.tab.choose("#exercise", "A* on a grid")
    began_s = time.perf_counter()
    assert page.try_code("#check-code", search(name="astar")).startswith("Passed")
    figures["checking a correct A* (s)"] = time.perf_counter() - began_s
    page.tab.close()
    return figures


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        build_site(folder := Path(name))
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        with file_server(folder) as (address, _), Chromium.launch(folder) as browser:
            visits = [visit(browser, address, folder) for _ in range(VISITS)]
    worst = {"site (MB)": size / 1e6} | {key: max(v[key] for v in visits) for key in visits[0]}
    for key, value in worst.items():
        print(f"{key:26} {value:7.2f}" + (f"   target: {TARGETS[key]}" if key in TARGETS else ""))
    return int(any(worst[key] > target for key, target in TARGETS.items()))


if __name__ == "__main__":
    sys.exit(main())
