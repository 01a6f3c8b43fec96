"""How long the command takes, from its start to its end, against `import numpy`."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from common import best_seconds, print_table, report

NUMPY = 'python -c "import numpy"'
COMMANDS = ("plan u_wall", "plan u_wall --json", "--help", "plan building")
MOST_TIMES = 2.5


def main() -> None:
    program = Path(sys.executable).with_name("astar-grid")
    lines = {NUMPY: [sys.executable, "-c", "import numpy"]}
    lines |= {f"astar-grid {each}": [program, *each.split()] for each in COMMANDS}
    with tempfile.TemporaryDirectory() as folder:
        # As after an installation, every module has its bytecode. The first round writes it.
        settings = os.environ | {"PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.run, env=settings, stdout=subprocess.DEVNULL, check=True)
        times_s = best_seconds({name: partial(run, line) for name, line in lines.items()}, "start")
    times = {name: each / times_s[NUMPY] for name, each in times_s.items()}
    print_table(
        ("Command", "Time", "Times as long as numpy's import"),
        ((f"`{name}`", f"{1000 * times_s[name]:.0f} ms", f"{times[name]:.1f}") for name in times),
    )
    target = f"`plan u_wall` takes at most {MOST_TIMES} times as long as `import numpy`"
    report({target: times["astar-grid plan u_wall"] <= MOST_TIMES})


if __name__ == "__main__":
    main()
