"""Put seeded queries to Nav2 and to our node, and make a row of each."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from ...errors import InputError
from ...geometry.poses import Pose
from ...maps.nav2.answer import Nav2Answer
from ...text import rounded
from .checks import Rows, solved_by_both
from .comparison import Comparison
from .live import Nav2State
from .terms import Terms

Queries = list[tuple[Pose, Pose]]


class Server(Protocol):
    def ask(self, start: Pose, goal: Pose, frame: str) -> tuple[Nav2Answer, float]:
        """The answer, and the round trip in seconds."""


class Nav2Server(Server, Protocol):
    def state(self) -> Nav2State: ...

    def compare(self, state: Nav2State, start: Pose, goal: Pose) -> Comparison: ...


def batch_rows(
    nav2: Nav2Server,
    ours: Server,
    state: Nav2State,
    queries: Queries,
    each: Callable[[Queries, str], Iterable[tuple[Pose, Pose]]],
) -> Iterator[dict[str, Any]]:
    """`ours` plans on `state`. `each(queries, stage)` goes through the queries."""
    servers, name, frame = {"nav2": nav2, "ours": ours}, state.terms.name, state.frame
    for server in servers.values():
        server.ask(*queries[0], frame)  # connections and working memory are made on first use
    # Timed first, since listening for raw paths would slow Smac and this client.
    # Each server is asked back to back, as a busy client would.
    timed = {
        who: [server.ask(start, goal, frame) for start, goal in each(queries, f"timing {who}")]
        for who, server in servers.items()
    }
    now = nav2.state() if state.terms.frees_start else state
    for index, (start, goal) in enumerate(each(queries, "comparing paths")):
        answers = {who: asked[index] for who, asked in timed.items()}
        comparison, served = nav2.compare(now, start, goal), answers["ours"][0]
        check = (comparison if now is state else state.compare(start, goal, served)).check
        if served.found != check.ours.found or (
            served.found and not check.is_our_path(served.path)
        ):
            raise InputError(
                f"astar_planner is not on {name}'s costmap and model; did either change?"
            )
        row = comparison.row()
        for who, (answer, round_trip_s) in answers.items():
            row[f"{who}_planning_ms"] = rounded(answer.planning_s and 1000 * answer.planning_s)
            row[f"{who}_round_trip_ms"] = rounded(1000 * round_trip_s)
        yield row


def summary(rows: Rows, terms: Terms) -> dict[str, Any]:
    """Totals of the batch. Times are over the queries that both planners solved."""
    solved = solved_by_both(rows)
    report = {"planner": terms.name, "queries": len(rows), "solved_by_both": len(solved)}
    report |= terms.check.totals(rows)
    for who in ("ours", "nav2") if solved else ():
        trips_ms = [row[f"{who}_round_trip_ms"] for row in solved]
        planning_ms = sum(row[f"{who}_planning_ms"] for row in solved)
        report[f"{who}_total_planning_ms"] = round(planning_ms, 1)
        report[f"{who}_total_round_trip_ms"] = round(sum(trips_ms), 1)
        report[f"{who}_median_round_trip_ms"] = round(statistics.median(trips_ms), 2)
    return report
