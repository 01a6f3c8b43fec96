"""What a step of the lesson is made of. In its texts, a new term stands in [brackets]."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...geometry.poses import Point
from ...grid.costmap import Costmap
from ...spaces.layers import Layer


class Frame(NamedTuple):
    layers: list[Layer]
    caption: str = ""


class Film(NamedTuple):
    """One map, and what is drawn on it as time passes. A still picture has one frame."""

    costmap: Costmap
    frames: list[Frame]
    description: str
    """For someone who cannot see it."""
    title: str = ""


class Choice(NamedTuple):
    text: str
    is_right: bool | None = None
    """None if it only asks to see the answer."""
    place: Point | None = None
    """A click on this cell chooses it too."""


class Answer(NamedTuple):
    paragraphs: Sequence[str]
    films: Sequence[Film]
    """They play side by side."""
    control: Literal["", "slider", "button"] = ""
    """A slider goes back through the frames. With a button, each frame waits for a press."""


class Step(NamedTuple):
    """One idea, and a question about it."""

    title: str
    idea: Sequence[str]
    films: Sequence[Film]
    question: str = ""
    choices: Sequence[Choice] = ()
    answer: Answer | None = None
    rules: Sequence[str] = ()
    """A numbered list, below the idea."""
    walls: list[int] | None = None
    """The ids of the wall cells, in the step that lets the learner change them."""
