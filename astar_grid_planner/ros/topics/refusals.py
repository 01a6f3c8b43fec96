"""Log bad input from another node, and go on."""

from collections.abc import Iterator
from contextlib import contextmanager

from rclpy.node import Node

from ...errors import InputError


@contextmanager
def refusing(node: Node, what: str) -> Iterator[None]:
    """Log an InputError in place of raising it. It also works as a callback's decorator."""
    try:
        yield
    except InputError as error:
        node.get_logger().error(f"Refused {what}: {error}.")
