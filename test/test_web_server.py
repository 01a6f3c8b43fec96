"""The lab's server answers its own page, and nothing else."""

import http.client
import json

import pytest

from astar_grid_planner.lab.session import LabSession

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("path", "headers", "body", "status"),
    [
        ("/api/control", JSON, '{"name": "search_step"}', 200),
        ("/api/control", JSON | {"Origin": "http://localhost:1"}, '{"name": "search_step"}', 403),
        ("/api/control", {"Content-Type": "text/plain"}, '{"name": "search_step"}', 415),
        ("/api/control", JSON, json.dumps({"name": "x" * 200_000}), 413),
        ("/api/control", JSON, "[" * 100_000, 400),
        ("/api/control", JSON | {"Transfer-Encoding": "chunked"}, "2\r\n{}\r\n0\r\n\r\n", 411),
        ("/api/control", JSON, '{"name": "scene", "value": "../maps/building.yaml"}', 400),
        ("/api/control", JSON, '{"name": "search_step", "lab_id": "before a restart"}', 409),
        ("/api/map.zip", {"Sec-Fetch-Site": "cross-site"}, None, 403),
        ("/", {"Host": "lab.example"}, None, 403),
        ("/static/..%2fserver.py", {}, None, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_server_answers_only_sound_requests_of_its_own_page(serve, path, headers, body, status):
    lab = LabSession("u_wall")
    port = serve(lab).port
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body, headers)
    assert connection.getresponse().status == status
    assert lab.step == (status == 200)
    connection.close()
