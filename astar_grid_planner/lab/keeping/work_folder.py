"""Where the lab's work is stored. Each lab writes only its own file, so many can run at once."""

import json
import os
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import InputError


class WorkFolder:
    """Each file holds the work of one lab as JSON. Every method may raise OSError."""

    def __init__(self) -> None:
        state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        self.path = Path(state, "astar_grid_planner", "lab")
        self._own_name = _new_name()

    def other_names(self) -> list[str]:
        """The files of all other labs, the newest first."""
        changed_at_ns = {}
        for file in self.path.glob("*.json"):
            with suppress(FileNotFoundError):  # another lab has just taken it
                changed_at_ns[file.name] = file.stat().st_mtime_ns
        changed_at_ns.pop(self._own_name, None)
        return sorted(changed_at_ns, key=changed_at_ns.__getitem__, reverse=True)

    def read(self, name: str) -> Any:
        try:
            return json.loads((self.path / name).read_bytes())
        except (ValueError, RecursionError):
            raise InputError("it is damaged (it is not JSON)") from None

    def write(self, plain: Any) -> None:
        """Replace this lab's file in one step, so that a kill leaves the old or the new one."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self.path / f"{self._own_name}.draft"
        with draft.open("w", encoding="ascii") as file:
            file.write(json.dumps(plain))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / self._own_name)

    def clear(self) -> None:
        (self.path / self._own_name).unlink(missing_ok=True)

    def remove(self, name: str, plain: Any) -> None:
        """Remove a file only if it still holds this work. Its lab may be running and writing."""
        with suppress(FileNotFoundError):
            taken = (self.path / name).rename(self.path / _new_name())
            if self.read(taken.name) == plain:
                taken.unlink()


def _new_name() -> str:
    return f"work-{uuid.uuid4().hex[:12]}.json"
