"""When Nav2's own planner takes over. The behaviour tree does it, since our nodes may be dead."""

ASK_US, IS_UNANSWERED, ASK_NAV2 = "AskAstarGateway", "AstarGaveNoAnswer", "AskNav2sOwnPlanner"
"""The names of our nodes in a derived tree, and so in `behavior_tree_log`."""
NO_ANSWER_CODES = (0, 207, 307)
"""No code at all, and TIMEOUT. Any other code is our answer, and no other planner is asked."""
ACCEPTANCE_S = 0.5
"""How long a process that may be dead gets to accept a request."""
PING_S = 1.0
"""While the gateway has a request, the tree checks this often that it still runs."""
