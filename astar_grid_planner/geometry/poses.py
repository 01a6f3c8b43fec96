"""The types of places and poses."""

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
Pose = tuple[float, ...]
"""(x, y) or (x, y, yaw), in metres and radians."""
Floats = NDArray[np.float64]
