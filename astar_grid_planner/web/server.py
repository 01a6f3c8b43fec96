"""Serve one lab to the browser on this computer, and to nothing else."""

import json
import logging
import socket
import threading
import webbrowser
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from ..errors import InputError
from ..lab.keeping.keeper import Keeper
from ..lab.keeping.work_folder import WorkFolder
from ..lab.session import LabSession
from .api import all_routes
from .routes import Download, Order, Restarted

MAX_REQUEST_BYTES = 128 * 1024
MAX_UPLOAD_BYTES = 128 * 2**20
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _order(route: str) -> Order:
    if route == "map":
        _check_length(MAX_UPLOAD_BYTES)
        files = {file.filename or "": file.read() for file in request.files.getlist("files")}
        return {**request.form.to_dict(), "files": files}
    _check_length(MAX_REQUEST_BYTES)
    if not request.is_json:
        abort(415, "send application/json")
    try:
        order = request.get_json()
    except RecursionError:
        order = None
    if not isinstance(order, dict):
        abort(400, "send a JSON object")
    return order


def _check_length(most_bytes: int) -> None:
    """Werkzeug before 2.3 applies its own limit to forms only."""
    if request.content_length is None or "Transfer-Encoding" in request.headers:
        abort(411, "send a Content-Length")
    if request.content_length > most_bytes:
        abort(413, f"a request may have at most {most_bytes} bytes")


def create_app(lab: LabSession, port: int, starts_with_lesson: bool = False) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Read now, so that no request ever chooses a path to open.
    files = {
        path.name: (path.read_bytes(), MEDIA_TYPES[path.suffix])
        for path in (Path(__file__).parent / "static").iterdir()
        if path.suffix in MEDIA_TYPES
    }
    one_at_a_time = threading.Lock()
    routes = all_routes(lab, Keeper(lab, WorkFolder()), starts_with_lesson)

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

    @app.get("/api/<name>")
    @app.post("/api/<name>")
    def answer(name: str) -> Response:
        route = routes.get(name) or abort(404)
        order = _order(name) if request.method == "POST" else {}
        try:
            with one_at_a_time:
                reply = route(order)
        except Restarted:
            abort(409, "this page shows an earlier lab; load it again")
        except InputError as error:
            abort(400, str(error))
        if isinstance(reply, Download):
            headers = {"Content-Disposition": f'attachment; filename="{reply.name}"'}
            return Response(reply.content, mimetype="application/zip", headers=headers)
        # Flask's own JSON would sort the keys, and the page shows them in their order.
        return Response(json.dumps(reply), mimetype="application/json")

    return app


def listen(lab: LabSession, port: int = 0, starts_with_lesson: bool = False) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        bound = socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {port}: {error}") from None
    with bound:
        port = bound.getsockname()[1]
        app = create_app(lab, port, starts_with_lesson)
        return make_server("127.0.0.1", port, app, True, fd=bound.fileno())


def serve(lab: LabSession, port: int, open_browser: bool, starts_with_lesson: bool) -> None:
    server = listen(lab, port, starts_with_lesson)
    address = f"http://127.0.0.1:{server.socket.getsockname()[1]}/"
    print(f"The lab is at {address} (Ctrl-C ends it, and your work is kept)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()
