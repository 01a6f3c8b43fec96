"""Turn what a running or a recorded Nav2 publishes into captures."""
