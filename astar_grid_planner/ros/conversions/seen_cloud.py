"""The obstacle layer as a point cloud. A mark has the intensity 100, and seen floor has 0."""

import array

import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from ...errors import InputError
from ...grid.cell_values import FREE, OCCUPIED
from ...maps.live.message_fields import MAX_COORDINATE_M
from ...planning.layered_map import Seen

NAMES = "x", "y", "z", "intensity"
NUMBER = np.dtype("<f8")
"""A map in UTM coordinates needs all 64 bits."""
FIELDS = [
    PointField(name=name, offset=index * NUMBER.itemsize, datatype=PointField.FLOAT64, count=1)
    for index, name in enumerate(NAMES)
]
POINT_BYTES = len(NAMES) * NUMBER.itemsize


def seen_message(seen: Seen, head: Header) -> PointCloud2:
    rows = np.zeros((len(seen.marks) + len(seen.floor), len(NAMES)), NUMBER)
    rows[:, :2], rows[: len(seen.marks), 3] = np.vstack(seen), OCCUPIED
    message = PointCloud2(header=head, height=1, width=len(rows), fields=FIELDS, is_dense=True)
    message.point_step, message.row_step = POINT_BYTES, rows.nbytes
    message.data = array.array("B", rows.tobytes())
    return message


def read_seen(message: PointCloud2) -> Seen:
    if list(message.fields) != FIELDS or len(message.data) != message.width * POINT_BYTES:
        raise InputError(f"it must be one row of points with {', '.join(NAMES)} as 64-bit floats")
    rows = np.frombuffer(message.data, NUMBER).reshape(-1, len(NAMES))
    if not (np.abs(rows) <= MAX_COORDINATE_M).all():
        raise InputError("a point is NaN, or beyond any map")
    return Seen(rows[rows[:, 3] != FREE, :2], rows[rows[:, 3] == FREE, :2])
