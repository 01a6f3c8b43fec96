"""When Nav2's own planner takes over. The behaviour tree does it, since our nodes may be dead."""

from ...options import Option

ASK_US, IS_UNANSWERED, ASK_NAV2 = "AskAstarGateway", "AstarGaveNoAnswer", "AskNav2sOwnPlanner"
"""The names of our nodes in a derived tree, and so in `behavior_tree_log`."""
NO_ANSWER_CODES = (0, 207, 307)
"""No code at all, and TIMEOUT. Any other code is our answer, and no other planner is asked."""
DEADLINE_S = 5.0
DEADLINE = Option("After this long, Nav2's own planner is asked", limits=(0.1, 600))
ACCEPTANCE_S = 0.5
"""How long a process that may be dead gets to accept a request."""


def tree_patience_s(deadline_s: float) -> float:
    """For a gateway that accepts a request and then dies. It leaves room to raise the deadline."""
    return 2 * deadline_s + 1
