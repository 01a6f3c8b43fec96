"""What passes between the driver and the planner, the base and a client."""
