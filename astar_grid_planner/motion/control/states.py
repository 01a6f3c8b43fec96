"""What the driver is doing, and why a base stands still."""

from enum import Enum


class DriveState(str, Enum):
    IDLE = "idle"
    DRIVING = "driving"
    ARRIVED = "arrived"
    # The robot waits, and goes on if the cause passes in time.
    NO_PATH = "no_path"
    NO_MAP = "no_map"
    NO_BASE = "no_base"
    POSE_STALE = "pose_stale"
    SCAN_STALE = "scan_stale"
    STEP_LATE = "step_late"
    OBSTACLE = "obstacle"
    CANNOT_SEE = "cannot_see"
    # The goal is given up.
    PLANNER_LOST = "planner_lost"
    OFF_ROUTE = "off_route"
    NO_PROGRESS = "no_progress"
    CANNOT_DRIVE = "cannot_drive"
    STOPPED_BY_USER = "stopped_by_user"
    SHUT_DOWN = "shut_down"

    def __str__(self) -> str:
        return str(self.value)


BLOCKED = DriveState.OBSTACLE, DriveState.CANNOT_SEE
FINAL = (
    DriveState.ARRIVED,
    DriveState.PLANNER_LOST,
    DriveState.OFF_ROUTE,
    DriveState.NO_PROGRESS,
    DriveState.CANNOT_DRIVE,
)
CAUSES = {
    DriveState.NO_PATH: "there is no path to the goal",
    DriveState.POSE_STALE: "no pose has come lately",
    DriveState.SCAN_STALE: "no usable scan has come lately",
    DriveState.OBSTACLE: "something blocks the path",
    DriveState.CANNOT_SEE: "the body would sweep space that the laser has not seen",
    DriveState.PLANNER_LOST: "the planner is silent, or has started again",
    DriveState.OFF_ROUTE: "the robot is too far from its path",
    DriveState.NO_MAP: "no map has come",
    DriveState.STOPPED_BY_USER: "it was told to stop",
    DriveState.SHUT_DOWN: "the driver was shut down",
    DriveState.NO_PROGRESS: "the robot gets no further",
}
