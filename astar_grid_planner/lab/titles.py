"""What the page calls scenes, methods, presets and heuristics. Programs and RViz use the values."""

from typing import Any

from ..planning.methods import METHODS, method_title

TITLES = {
    "scene": {
        "open": "Open floor",
        "u_wall": "U-shaped wall",
        "sealed": "Sealed room",
        "two_doors": "Two doors",
        "costly_shortcut": "Muddy shortcut",
        "diagonal_gap": "Diagonal gap",
        "parking": "Parking a car",
        "tight_corner": "Tight corner",
        "building": "Building",
    },
    "preset": {
        "teaching": "Simple grid",
        "octile": "With diagonals",
        "robot": "Round robot",
        "smac2d": "Nav2 Smac 2D",
        "navfn": "Nav2 NavFn",
        "car": "Car",
        "lattice": "State lattice",
    },
    "outcome": {"no_path": "no path"},
    "state": {"no_path": "no path"},
    "heuristic": {
        "auto": "Automatic",
        "manhattan": "Manhattan",
        "octile": "Octile",
        "euclidean": "Euclidean",
        "chebyshev": "Chebyshev",
        "zero": "Zero",
    },
}


def titled(row: dict[str, Any]) -> dict[str, Any]:
    """A row of a table, with a title in place of each name."""
    return {
        key: title_of(key, each) if isinstance(each, str) else each for key, each in row.items()
    }


def title_of(control: str, value: str) -> str:
    """A user's own map or space keeps its name.

    >>> title_of("scene", "u_wall"), title_of("method", "astar"), title_of("scene", "my_maze")
    ('U-shaped wall', 'A*', 'my_maze')
    """
    if control in ("algorithm", "method", "other_method") and value in METHODS:
        return method_title(value)
    return TITLES.get(control, {}).get(value, value)
