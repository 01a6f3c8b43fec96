"""Store a lab's work after each change, and offer it the work of earlier labs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from typing import Any

from ...errors import InputError
from ...text import printable
from ..controls import use_control
from ..open_maps import work_in
from ..session import LabSession
from .work_folder import WorkFolder
from .work_format import WorkEncoder, decode_work, describe_work

CONTINUE = "continue_work"
MOST_OFFERS = 20


class Keeper:
    """A front end gives every control to `use`, and calls `keep` after any other change."""

    def __init__(self, lab: LabSession, folder: WorkFolder) -> None:
        self._lab, self._folder, self._encoder = lab, folder, WorkEncoder()
        self._kept = self._progress()
        self._warnings: set[str] = set()
        self.problem = ""
        """Why the last change could not be stored."""

    def use(self, control: str, value: Any = None) -> None:
        if control == CONTINUE:
            self._continue(value)
        else:
            use_control(self._lab, control, value)
        self.keep()

    def keep(self) -> None:
        """Store the work, if it has changed. A failure only sets `problem`, and is tried again."""
        progress, work = self._progress(), work_in(self._lab.editors, self._lab.scene)
        if progress == self._kept:
            return
        try:
            if work is None:
                self._folder.clear()
            else:
                self._folder.write(self._encoder.encode(work, datetime.now().astimezone()))
        except OSError as error:
            self.problem = (
                f"Your work cannot be kept in {self._folder.path}: {error.strerror}. "
                "Use Save map before you end the lab."
            )
            self._warn(self.problem)
        else:
            self._kept, self.problem = progress, ""

    @contextmanager
    def not_as_work(self) -> Iterator[None]:
        """What is opened inside is stored only with the next change, as a link can be reloaded."""
        was_kept = self._progress() == self._kept
        yield
        if was_kept:
            self._kept = self._progress()

    def offers(self) -> dict[str, str]:
        """A description of each earlier work by its name, the newest first."""
        described = ((name, self._description(name)) for name in self._earlier_names())
        return dict(islice((offer for offer in described if offer[1]), MOST_OFFERS))

    def _continue(self, name: Any) -> None:
        """With no name, continue the newest work. It then moves into this lab's own file."""
        name = name or next(iter(self.offers()), None)
        if name not in self._earlier_names():
            raise InputError("there is no such earlier work; another lab may have continued it")
        try:
            plain = self._folder.read(name)
            work = decode_work(plain)
        except (InputError, OSError) as error:
            raise InputError(self._left_alone(name, error)) from None
        self._lab.continue_work(work)
        self.keep()
        if not self.problem:
            with suppress(InputError, OSError):  # it is then only offered once more
                self._folder.remove(name, plain)

    def _progress(self) -> Any:
        """A value that differs whenever the work does."""
        work = work_in(self._lab.editors, self._lab.scene)
        return work and (
            work.scene,
            [(name, each.position, each.history[-1]) for name, each in work.editors.items()],
        )

    def _earlier_names(self) -> list[str]:
        try:
            return self._folder.other_names()
        except OSError as error:
            self._warn(f"earlier work cannot be read from {self._folder.path}: {error.strerror}")
            return []

    def _description(self, name: str) -> str:
        try:
            return describe_work(self._folder.read(name))
        except (InputError, OSError) as error:
            self._warn(self._left_alone(name, error))
            return ""

    def _left_alone(self, name: str, error: Exception) -> str:
        return printable(f"the work in {self._folder.path / name} is left as it is: {error}")

    def _warn(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            logging.getLogger(__name__).warning("%s", text)
