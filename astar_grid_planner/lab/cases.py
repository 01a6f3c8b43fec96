"""Questions for a learner, each with the scene and settings that answer it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    question: str
    hint: str
    scene: str
    method: str = "astar"
    side_by_side: bool = False


CASES = {
    "away": Lesson(
        "Why does the robot first move away from the goal?",
        "Predict each step of the search. Then run the robot and watch its distance to the goal.",
        "u_wall",
    ),
    "estimate": Lesson(
        "How much search does the heuristic save?",
        "Run the search, and compare the two expanded counts and the two path lengths.",
        "u_wall",
        side_by_side=True,
    ),
    "no_planner": Lesson(
        "What does a goal without a planner do?",
        "There is no search. Predict where and when the robot stops, then run it.",
        "u_wall",
        method="direct",
    ),
    "no_route": Lesson(
        "What happens when no path exists?",
        "Step the search until the frontier is empty. Then try to run the robot.",
        "sealed",
    ),
}
