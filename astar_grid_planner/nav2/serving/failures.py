"""A request's failure, by the name of one of Nav2's error codes."""

from ...spaces.result import Status

ERROR_NAMES = {
    Status.START_OUTSIDE: "START_OUTSIDE_MAP",
    Status.GOAL_OUTSIDE: "GOAL_OUTSIDE_MAP",
    Status.START_BLOCKED: "START_OCCUPIED",
    Status.GOAL_BLOCKED: "GOAL_OCCUPIED",
    Status.NO_PATH: "NO_VALID_PATH",
    Status.GAVE_UP: "TIMEOUT",
    Status.SEARCH_FAILED: "UNKNOWN",
}


class NoPath(Exception):
    """A request has failed, with the name of one of Nav2's error codes."""

    def __init__(self, code: str, cause: str) -> None:
        self.code, self.cause = code, cause
