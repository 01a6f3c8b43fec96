"""The lab's server answers its own page, and nothing else."""

import http.client
import io
import json

import pytest

from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.catalog import SHIPPED_MAPS
from astar_grid_planner.web.server import create_app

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


@pytest.mark.parametrize(
    ("headers", "status"), [({}, 400), ({"Origin": "http://localhost:1"}, 403)], ids=str
)
def test_an_uploaded_map_cannot_name_an_image_on_this_computer(headers, status):
    image = SHIPPED_MAPS["building"].with_suffix(".pgm")
    text = SHIPPED_MAPS["building"].read_text().replace(image.name, str(image))
    client = create_app(lab := LabSession("u_wall"), 8000).test_client()
    form = {"files": (io.BytesIO(text.encode()), "mine.yaml")}
    reply = client.post("/api/map", base_url="http://localhost:8000", data=form, headers=headers)
    assert (reply.status_code, lab.scene) == (status, "u_wall")
