"""Serve one lab to the browser on this computer, and to nothing else."""

import io
import json
import logging
import socket
import threading
import time
import uuid
import webbrowser
import zipfile
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from ..errors import InputError, NeedsResolution, finite_number
from ..experiments.runs import reference_runs
from ..lab.keeping.keeper import Keeper
from ..lab.keeping.work_folder import WorkFolder
from ..lab.session import LabSession
from ..maps.saved_map import map_server_files, saved_stem
from ..maps.uploads import read_uploaded
from ..text import as_sentence
from .view import answer_view, moment_view, options_view

MAX_REQUEST_BYTES = 128 * 1024
MAX_UPLOAD_BYTES = 128 * 2**20
LONGEST_ADVANCE_S = 0.5
"""Time stands still while no page is looking."""
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _json(view: dict[str, Any]) -> Response:
    """Flask's own would sort the keys, and the page shows them in their order."""
    return Response(json.dumps(view), mimetype="application/json")


def _check_length(most_bytes: int) -> None:
    """Werkzeug before 2.3 applies its own limit to forms only."""
    if request.content_length is None or "Transfer-Encoding" in request.headers:
        abort(411, "send a Content-Length")
    if request.content_length > most_bytes:
        abort(413, f"a request may have at most {most_bytes} bytes")


def create_app(lab: LabSession, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Read now, so that no request ever chooses a path to open.
    files = {
        path.name: (path.read_bytes(), MEDIA_TYPES[path.suffix])
        for path in (Path(__file__).parent / "static").iterdir()
        if path.suffix in MEDIA_TYPES
    }
    one_at_a_time = threading.Lock()
    keeper = Keeper(lab, WorkFolder())
    advanced_at_s = time.monotonic()
    lab_id = uuid.uuid4().hex  # a page that was opened before a restart has another
    reference_rows: list[dict[str, Any]] = []

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host")
        if host not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            abort(403, "this lab answers only its own address")
        from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}" or (
            from_elsewhere and request.path != "/"
        ):
            abort(403, "this lab answers only its own page")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Any:
        return {"error": error.description}, error.code

    @app.get("/", defaults={"name": "index.html"})
    @app.get("/static/<name>")
    def page(name: str) -> Response:
        content, media_type = files.get(name) or abort(404)
        return Response(content, mimetype=media_type)

    @app.get("/api/options")
    def options() -> Any:
        own = {"lab_id": lab_id, "reference": reference_rows, "earlier_work": keeper.offers()}
        return _json(options_view() | own)

    @app.post("/api/control")
    def control() -> Any:
        """Takes {name, value, lab_id, answer_id}. With no name, it only looks."""
        nonlocal advanced_at_s
        _check_length(MAX_REQUEST_BYTES)
        if not request.is_json:
            abort(415, "send application/json")
        try:
            order = request.get_json()
        except RecursionError:
            order = None
        if not isinstance(order, dict):
            abort(400, "send a JSON object")
        if order.get("lab_id", lab_id) != lab_id:
            abort(409, "this page shows an earlier lab; load it again")
        with one_at_a_time:
            lab.advance(min(time.monotonic() - advanced_at_s, LONGEST_ADVANCE_S))
            advanced_at_s = time.monotonic()
            try:
                if order.get("name") is not None:
                    keeper.use(str(order["name"]), order.get("value"))
            except InputError as error:
                abort(400, as_sentence(str(error)))
            is_known = order.get("answer_id") == lab.answer_id
            answer = None if is_known else answer_view(lab)
            return _json(moment_view(lab) | {"answer": answer, "not_kept": keeper.problem})

    @app.get("/api/pulse")
    def pulse() -> Any:
        """Tells an idle page of a restart, or that a student's file was saved and has run."""
        with one_at_a_time:
            lab.advance(0)
            return _json({"lab_id": lab_id, "answer_id": lab.answer_id})

    @app.post("/api/map")
    def open_map() -> Any:
        """Takes a form with `files`, and perhaps a `resolution`."""
        _check_length(MAX_UPLOAD_BYTES)
        contents = {file.filename or "": file.read() for file in request.files.getlist("files")}
        try:
            given = request.form.get("resolution")
            grid = read_uploaded(contents, finite_number(given, "the cell size") if given else None)
            with one_at_a_time:
                lab.add_map(grid)
                keeper.keep()
        except NeedsResolution as error:
            abort(400, f"{error.in_words('under Cell size')}.")
        except InputError as error:
            abort(400, f"{error}.")
        return _json({})

    @app.get("/api/reference")
    def reference() -> Any:
        reference_rows[:] = [run.row() for run in reference_runs()]
        return _json({"rows": reference_rows})

    @app.get("/api/map.zip")
    def save() -> Response:
        with one_at_a_time:
            grid = lab.edited_map()
        stem = saved_stem(grid)
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as folder:
            for name, content in map_server_files(grid, stem).items():
                folder.writestr(name, content)
        headers = {"Content-Disposition": f'attachment; filename="{stem}.zip"'}
        return Response(archive.getvalue(), mimetype="application/zip", headers=headers)

    return app


def listen(lab: LabSession, port: int = 0) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        bound = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {error}") from None
    with bound:
        port = bound.getsockname()[1]
        return make_server("127.0.0.1", port, create_app(lab, port), True, fd=bound.fileno())


def serve(lab: LabSession, port: int, open_browser: bool) -> None:
    server = listen(lab, port)
    address = f"http://127.0.0.1:{server.socket.getsockname()[1]}/"
    print(f"The lab is at {address} (Ctrl-C ends it, and your work is kept)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()
