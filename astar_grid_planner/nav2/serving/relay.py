"""How long the gateway waits for the planner, and what it answers if nothing comes."""

from dataclasses import dataclass

from .failures import NoPath
from .fallback import ACCEPTANCE_S

PLANNER = "astar_for_nav2"


@dataclass(eq=False)
class Relayed:
    """One request. Its times are by a steady clock."""

    action: str
    began_s: float
    deadline_s: float
    was_sent: bool = False
    was_accepted: bool = False


class Relay:
    def __init__(self) -> None:
        self._newest: dict[str, Relayed] = {}
        self._is_silent = False
        """The planner has missed a request without accepting it. It is dead or stopped."""

    def begin(self, action: str, now_s: float, deadline_s: float) -> Relayed:
        """It takes the place of the last request for that action."""
        self._newest[action] = Relayed(action, now_s, deadline_s)
        return self._newest[action]

    def on_accepted(self, request: Relayed) -> None:
        """Any sign of life from the planner shows that it runs again."""
        request.was_accepted, self._is_silent = True, False

    def is_over(self, request: Relayed, now_s: float) -> bool:
        """A silent planner gets little time, or each of Nav2's paths would be a deadline late."""
        limit_s = request.deadline_s
        if self._is_silent and not request.was_accepted:
            limit_s = min(limit_s, ACCEPTANCE_S)
        return self._is_replaced(request) or now_s - request.began_s > limit_s

    def give_up(self, request: Relayed) -> NoPath:
        """The failure of a request that is over. After TIMEOUT, the tree asks Nav2's planner."""
        if self._is_replaced(request):
            return NoPath("UNKNOWN", "a newer request took its place")
        self._is_silent = not request.was_accepted
        cause = "does not respond" if request.was_sent else "is not running"
        if request.was_accepted:
            cause = f"gave no answer within deadline_s, {request.deadline_s:g} s"
        return NoPath("TIMEOUT", f"{PLANNER} {cause}")

    def _is_replaced(self, request: Relayed) -> bool:
        return self._newest[request.action] is not request
