"""Read one task of an assignment file."""

import ast
import keyword
import math
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..student.messages import Signature
from .fields import Value
from .grid_rules import MOST_CELL_COST, WALLS_BESIDE, GridRules
from .tasks import SEARCHES, GridValues, Task, shared_points, skills_of

USUAL_POINTS, MOST_POINTS, MOST_RADIUS_CELLS = 10, 10_000, 10
ANY_TASK = "function", "kind", "takes", "adapter", "points"
MOVES = "neighbours", "diagonal_cost", "cut_corners"
GRID = "grid", "wall", "free"
SEARCH = *ANY_TASK, "search", "form", "returns", *MOVES
KEYS = {
    "a search on a grid": (*SEARCH, *GRID, "cells", "cell_costs"),
    "a search on a graph": (*SEARCH, "undirected"),
    "a heuristic": (*ANY_TASK, *MOVES, *GRID, "cells"),
    "an inflation": (*ANY_TASK, *GRID, "shape", "radii"),
}
ARGUMENTS = {
    "a search on a grid": (("grid", "start", "goal"), ("heuristic",)),
    "a search on a graph": (("start", "goal", "neighbours"), ("graph", "heuristic")),
    "a heuristic": (("cell", "goal"), ("grid",)),
    "an inflation": (("grid", "radius"), ()),
}
"""Those that it takes by default, and those that it may take too."""
RETURNS = "path", "cost", "expanded", "other"

Fields = Mapping[str, Value]


def read_task(value: Value, folder: Path) -> Task:
    fields = value.fields(list(dict.fromkeys(sum(KEYS.values(), ()))), "a task")
    kind, sort = _kind(value, fields)
    for name, field in fields.items():
        if name not in KEYS[sort]:
            raise field.error(f"{name} has no meaning for {sort}; leave it out")
    if "function" not in fields:
        raise value.error("a task needs `function:`, the name that the student defines")
    signature = Signature(
        _name(fields["function"]),
        _takes(fields, kind, sort),
        _returns(fields["returns"]) if "returns" in fields else ("path",),
        _adapter(fields["adapter"], folder) if "adapter" in fields else None,
    )
    if signature.adapter:
        _check_adapter(fields["adapter"], signature.adapter, signature.takes)
    rules = _rules(fields, kind)
    task = Task(signature, kind, _points(fields, kind, signature), rules, _values(fields, rules))
    if "undirected" in fields:
        task = replace(task, is_undirected=fields["undirected"].boolean())
    if "shape" in fields:
        task = replace(task, shape=fields["shape"].choice(("disc", "square")))
    if "radii" in fields:
        radii = sorted({each.number(0, MOST_RADIUS_CELLS) for each in fields["radii"].items()})
        if not radii or radii[-1] < 1:
            raise fields["radii"].error("radii needs a radius of 1 cell or more")
        task = replace(task, radii=tuple(radii))
    return task


def _kind(value: Value, fields: Fields) -> tuple[str, str]:
    """The task's kind, and the words for it in KEYS."""
    kinds = "search", "heuristic", "inflation"
    if "kind" in fields and (kind := fields["kind"].choice(kinds)) != "search":
        return kind, "a heuristic" if kind == "heuristic" else "an inflation"
    if "search" not in fields:
        raise value.error(
            f"a task needs `search:` with one of {', '.join(SEARCHES)}, "
            "or `kind:` with heuristic or inflation"
        )
    form = fields["form"].choice(("grid", "graph")) if "form" in fields else "grid"
    return fields["search"].choice(SEARCHES), f"a search on a {form}"


def _name(value: Value) -> str:
    if not (name := value.text()).isidentifier() or keyword.iskeyword(name):
        raise value.error(f"function must be a name alone, such as a_star, not {name!r:.60}")
    return unicodedata.normalize("NFKC", name)  # as Python does


def _takes(fields: Fields, kind: str, sort: str) -> tuple[str, ...]:
    usual, others = ARGUMENTS[sort]
    if sort == "a search on a graph" and kind == "astar":
        usual = *usual, "heuristic"
    if "takes" not in fields:
        return usual
    allowed = [
        name for name in dict.fromkeys(usual + others) if name != "heuristic" or kind == "astar"
    ]
    takes = tuple(each.choice(allowed) for each in fields["takes"].items())
    missing = [name for name in usual if name not in takes]
    if "graph" in takes and "neighbours" in missing:
        missing.remove("neighbours")
    if missing or len(set(takes)) < len(takes):
        raise fields["takes"].error(f"takes must name each of {', '.join(usual)} once")
    return takes


def _returns(value: Value) -> tuple[str, ...]:
    returns = tuple(each.choice(RETURNS) for each in value.items())
    named = [name for name in returns if name != "other"]
    if "path" not in named or len(set(named)) < len(named) or len(returns) > 5:
        raise value.error("returns must name path, nothing but other twice, and 5 values at most")
    return returns


def file_beside(value: Value, folder: Path) -> Path:
    if not (path := folder / value.text()).exists():
        raise value.error(f"there is no {value.text()!r:.100} in the assignment's folder")
    return path.absolute()


def _adapter(value: Value, folder: Path) -> Path:
    if not (path := file_beside(value, folder)).is_file():
        raise value.error("adapter must be a Python file")
    return path


def _check_adapter(value: Value, path: Path, takes: tuple[str, ...]) -> None:
    """A mistake in it would fail the whole class, so it is looked for now."""
    try:
        body = ast.parse(path.read_bytes()).body
    except (SyntaxError, ValueError) as error:
        raise value.error(f"Python cannot read {path.name}: {error}") from None
    for each in body:
        if isinstance(each, ast.FunctionDef) and each.name == "adapt":
            most = len(each.args.posonlyargs + each.args.args)
            least = most - len(each.args.defaults)
            if least <= 1 + len(takes) <= (math.inf if each.args.vararg else most):
                return
    raise value.error(f"{path.name} must define adapt(function, {', '.join(takes)})")


def _rules(fields: Fields, kind: str) -> GridRules:
    rules = GridRules(diagonal_cost=1) if kind == "bfs" else GridRules()
    if "neighbours" in fields:
        rules = replace(rules, neighbours=int(fields["neighbours"].choice(("4", "8"))))
    for name in ("diagonal_cost", "cut_corners"):
        if name in fields and rules.neighbours != 8:
            raise fields[name].error(f"{name} needs `neighbours: 8`")
    for name in ("diagonal_cost", "cell_costs"):
        if name in fields and kind == "bfs":
            raise fields[name].error(f"breadth-first search counts steps; leave out {name}")
    if "diagonal_cost" in fields:
        rules = replace(rules, diagonal_cost=fields["diagonal_cost"].number(1, 2))
    if "cut_corners" in fields:
        rules = replace(rules, cut_corners=fields["cut_corners"].choice(WALLS_BESIDE))
    if "cell_costs" in fields:
        rules = replace(rules, cell_costs=fields["cell_costs"].boolean())
    if "cells" in fields:
        rules = replace(rules, cells=fields["cells"].choice(("row_column", "x_y")))
    return rules


def _values(fields: Fields, rules: GridRules) -> GridValues:
    is_numpy = "grid" in fields and fields["grid"].choice(("lists", "numpy")) == "numpy"
    wall: float = math.inf if rules.cell_costs else 1
    if "wall" in fields:
        is_infinite = fields["wall"].text().lower() in ("inf", ".inf")
        wall = math.inf if is_infinite else fields["wall"].number(-1e9, 1e9)
    if rules.cell_costs:
        if "free" in fields:
            raise fields["free"].error(
                "with cell_costs, a free cell holds its cost; leave out free"
            )
        if 1 <= wall <= MOST_CELL_COST:
            raise fields["wall"].error(
                f"a cell costs 1 to {MOST_CELL_COST}; give wall another value"
            )
    free = fields["free"].number(-1e9, 1e9) if "free" in fields else int(wall == 0)
    if free == wall:
        raise fields["free"].error("free and wall must differ")
    return GridValues(is_numpy, wall, free)


def _points(fields: Fields, kind: str, signature: Signature) -> dict[str, float]:
    if (value := fields.get("points")) is None:
        return shared_points(USUAL_POINTS, kind, signature)
    if not value.is_mapping:
        return shared_points(value.number(0, MOST_POINTS), kind, signature)
    if not (given := value.fields(skills := skills_of(kind, signature), "points")):
        raise value.error("points needs a number, or the points of at least one skill")
    return {s: round(given[s].number(0, MOST_POINTS), 2) for s in skills if s in given}
