import os

import pytest


def skip_unless_in_ci(reason):
    """For tests that .ci/run must always run."""
    if os.environ.get("ASTAR_GRID_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=True)
