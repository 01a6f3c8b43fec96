"""A simulated base. Its geometry shares no code with the driver that it is there to try."""
