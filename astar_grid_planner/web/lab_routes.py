"""The full lab's part of what the page may ask."""

import io
import time
import uuid
import zipfile
from typing import Any

from ..errors import InputError, NeedsResolution, finite_number
from ..experiments.runs import reference_runs
from ..lab.keeping.keeper import Keeper
from ..lab.refusals import check_typed, refusal_sentences
from ..lab.session import LabSession
from ..lab.titles import titled
from ..maps.saved_map import map_server_files, saved_stem
from ..maps.uploads import read_uploaded
from ..planning.suggested_ends import NoRoom
from ..search.refusal import SearchRefused
from ..text import as_sentence
from .routes import Download, Order, Restarted, Routes
from .view import answer_view, moment_view, options_view

LONGEST_ADVANCE_S = 0.5
"""Time stands still while no page is looking."""


class LabRoutes:
    def __init__(self, lab: LabSession, keeper: Keeper) -> None:
        self._lab, self._keeper = lab, keeper
        self._advanced_at_s = time.monotonic()
        self._lab_id = uuid.uuid4().hex  # a page that was opened before a restart has another
        self._reference_rows: list[dict[str, Any]] = []

    def routes(self) -> Routes:
        return {
            "options": self._options,
            "control": self._control,
            "pulse": self._pulse,
            "map": self._open_map,
            "reference": self._reference,
            "map.zip": self._save,
        }

    def _options(self, _: Order) -> dict[str, Any]:
        own = {"lab_id": self._lab_id, "reference": self._reference_rows}
        return options_view() | own | {"earlier_work": self._keeper.offers()}

    def _control(self, order: Order) -> dict[str, Any]:
        """Takes {name, value, lab_id, answer_id}. With no name, it only looks."""
        lab = self._lab
        if order.get("lab_id", self._lab_id) != self._lab_id:
            raise Restarted
        lab.advance(min(time.monotonic() - self._advanced_at_s, LONGEST_ADVANCE_S))
        self._advanced_at_s = time.monotonic()
        if order.get("name") is not None:
            name, value = str(order["name"]), order.get("value")
            try:
                check_typed(name, value)
                self._keeper.use(name, value)
            except InputError as error:
                raise InputError(refusal_sentences(lab, name, error)) from None
        answer = None if order.get("answer_id") == lab.answer_id else answer_view(lab)
        return moment_view(lab) | {"answer": answer, "not_kept": self._keeper.problem}

    def _pulse(self, _: Order) -> dict[str, Any]:
        """Tells an idle page of a restart, or that a student's file was saved and has run."""
        self._lab.advance(0)
        return {"lab_id": self._lab_id, "answer_id": self._lab.answer_id}

    def _open_map(self, order: Order) -> dict[str, Any]:
        """Takes a form with `files`, and perhaps a `resolution` and a `radius_m`."""
        try:
            given = order.get("resolution")
            resolution = finite_number(given, "the cell size") if given else None
            settings = {}
            if order.get("radius_m") not in ("", None):
                settings["radius_m"] = finite_number(order["radius_m"], "Radius")
                check_typed("radius_m", settings["radius_m"])
            self._lab.add_map(read_uploaded(order.get("files", {}), resolution), settings)
        except NoRoom as error:
            advice = "Type a smaller number under Radius, or check the cell size."
            raise InputError(f"{as_sentence(str(error))} {advice}") from None
        except SearchRefused as error:
            raise InputError(refusal_sentences(self._lab, "map", error)) from None
        except NeedsResolution as error:
            raise InputError(f"{error.in_words('under Cell size')}.") from None
        except InputError as error:
            raise InputError(f"{error}.") from None
        self._keeper.keep()
        return {}

    def _reference(self, _: Order) -> dict[str, Any]:
        self._reference_rows = [titled(run.row()) for run in reference_runs()]
        return {"rows": self._reference_rows}

    def _save(self, _: Order) -> Download:
        grid = self._lab.edited_map()
        stem, archive = saved_stem(grid), io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
            for name, content in map_server_files(grid, stem).items():
                folder.writestr(name, content)
        return Download(f"{stem}.zip", archive.getvalue())
