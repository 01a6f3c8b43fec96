"""The usual mistakes in Nav2's parameters that concern the body, and what they do on a map."""

from collections.abc import Iterator

import numpy as np

from ..deferred import deferred
from ..explain.obstruction import why_no_path
from ..geometry.poses import Point
from ..grid.cell_values import UNKNOWN
from ..grid.costmap import Costmap
from ..grid.costs import nav2_radius_for, reach_in_cells
from ..grid.grid_map import GridMap, Mask
from ..grid.window import unmapped
from ..maps.nav2.declared import COSTMAP_NODE, HYBRID, INFLATION, NAVFN, PLANNER_NODE
from ..maps.nav2.findings import Fault, Finding, Place
from ..maps.nav2.parameters import Nav2Parameters
from ..planning.planner import Planner
from ..planning.settings import make_settings
from ..spaces.relaxation import Cause
from ..text import describe_place, format_number

ndimage = deferred("scipy.ndimage")

NARROWEST_DOOR_M = 0.25
"""A narrower gap is a crack in a wall."""
LEAST_ROOM_M2 = 0.5
MOST_DOORS = 5
EIGHT = np.ones((3, 3), np.bool_)


def mistakes(nav2: Nav2Parameters, has_mask: bool) -> list[Finding]:
    """All that the files show with no map."""
    assert nav2.source is not None
    found = [*nav2.source.findings, *_thin_inflation(nav2)]
    if (layer := nav2.keepout_layer) is not None and not has_mask:
        name, place = nav2.source.mask or ("", _place(nav2, f"{layer}.plugin"))
        cause = f"its mask {name:.200} was not found" if name else "the files name no mask"
        text = f"a KeepoutFilter is on, but {cause}, so we plan with no zones. Give --keepout MASK"
        found.append(Finding(Fault.MISSING_FILE, place, text))
    return found


def mistakes_on(grid: GridMap, nav2: Nav2Parameters, has_mask: bool) -> list[Finding]:
    """With their effects, and with those that only a map shows. It is from `nav2.apply_to`."""
    found = [
        each._replace(effect=_open_by_mistake(grid, nav2))
        if each.fault is Fault.THIN_INFLATION
        else each
        for each in mistakes(nav2, has_mask)
    ]
    return [*found, *_resized_turns(grid, nav2), *_window(grid, nav2), *_doors(grid, nav2)]


def whole_map_note(nav2: Nav2Parameters) -> str:
    """For a command that has no one start. Empty if that makes no difference."""
    unused = [str(each) for each in (nav2.window, nav2.keepout_layer and "keepout zones") if each]
    text = "this command takes the whole map. Only plan, explain and run use Nav2's "
    return text + " and ".join(unused) if unused else ""


def _place(nav2: Nav2Parameters, *names: str, node: str = COSTMAP_NODE) -> Place:
    assert nav2.source is not None
    return nav2.source.place(node, *names)


def _metres(value: float) -> str:
    return format_number(value, "m", 3)


def _thin_inflation(nav2: Nav2Parameters) -> Iterator[Finding]:
    band_m, inscribed_m = nav2.of_inflation("inflation_radius"), nav2.inscribed_radius_m
    layer, reach_m = nav2.inflation_layer, nav2.outline.reach_m
    place = _place(nav2, f"{layer}.inflation_radius", f"{layer}.plugin", "plugins")
    if layer is None:
        cause = "the costmap runs no inflation layer"
        if nav2.running(INFLATION):
            cause = "the inflation layer is listed before the static layer, so no wall is inflated"
    else:
        cause = f"inflation_radius is {band_m:g} m"
    checks_outline = nav2.is_vehicle and not nav2.is_round
    if band_m < inscribed_m - 1e-6 and not checks_outline:
        text = (
            f"{cause}, but the body needs {_metres(inscribed_m)}. Nav2 blocks nothing beyond its "
            "inflation, so it plans through gaps in which the robot hits the wall"
        )
        if nav2.kind != NAVFN:
            text += ". We keep the whole body clear, so Nav2 may find a path where we find none"
        yield Finding(Fault.THIN_INFLATION, place, text)
    elif band_m < reach_m and not nav2.is_round:
        effect = "A turn near a wall then costs nothing, although a corner may hit it"
        effect = "Smac must then test the whole outline at every pose" if checks_outline else effect
        text = f"{cause}, but the body's corners reach {_metres(reach_m)}. {effect}"
        yield Finding(Fault.THIN_INFLATION, place, text, changes_answer=False)


def _blocked_m(grid: GridMap, nav2: Nav2Parameters) -> float:
    """How far from a wall Nav2 blocks the cells."""
    band = reach_in_cells(nav2.disc_model()["inflation_radius_m"], grid.resolution)
    return min(band * grid.resolution, nav2.inscribed_radius_m)


def _open_floor(grid: GridMap, clear_m: float) -> Mask:
    """The mapped cells that are further than this from every wall."""
    radius_m = nav2_radius_for(clear_m + 1e-6)
    rule = make_settings("smac2d", radius_m=radius_m, footprint_padding_m=0, inflation_radius_m=0)
    return ~Costmap(GridMap(grid.data, grid.resolution), rule).blocked & ~unmapped(grid)


def _area(grid: GridMap, cells: Mask) -> str:
    return format_number(np.count_nonzero(cells) * grid.resolution**2, "square metres", 1)


def _open_by_mistake(grid: GridMap, nav2: Nav2Parameters) -> str:
    band_m = nav2.disc_model()["inflation_radius_m"]
    if band_m < nav2.inscribed_radius_m:
        cells = _open_floor(grid, _blocked_m(grid, nav2))
        cells &= ~_open_floor(grid, nav2.inscribed_radius_m)
        return f"On {_area(grid, cells)} of open cells, the body would overlap a wall"
    cells = _open_floor(grid, band_m) & ~_open_floor(grid, nav2.outline.reach_m)
    return f"On {_area(grid, cells)} of cells that cost nothing, a corner can touch a wall"


def _resized_turns(grid: GridMap, nav2: Nav2Parameters) -> Iterator[Finding]:
    if text := nav2.resized_turns(nav2.cell_size_on(grid)):
        place = _place(nav2, f"{nav2.plugin_id}.lattice_filepath", node=PLANNER_NODE)
        place = _place(nav2, "resolution") if nav2.kind == HYBRID else place
        yield Finding(Fault.RESOLUTION, place, text)


def _window(grid: GridMap, nav2: Nav2Parameters) -> Iterator[Finding]:
    if (window := nav2.window) is None or not (floor := _open_floor(grid, 0.0)).any():
        return
    points = grid.centres(np.flatnonzero(floor))
    low, high, size = points.min(axis=0), points.max(axis=0), np.array(window[:2])
    if window.corner is None:
        fits = (high - low < size / 2).all()
        half = " or ".join(f"{_metres(m)} along {xy}" for m, xy in zip(size / 2, "xy", strict=True))
        text = f"in a {window}, a goal fails if it is more than {half} from the robot"
    else:
        fits = (low >= window.corner).all() and (high < size + window.corner).all()
        text = f"Nav2 plans only inside a {window}, from {describe_place(window.corner)}"
    if not fits:
        effect = f"The floor runs from {describe_place(low)} to {describe_place(high)}"
        yield Finding(Fault.WINDOW, _place(nav2, "rolling_window", "width"), text, effect=effect)


def _doors(grid: GridMap, nav2: Nav2Parameters) -> Iterator[Finding]:
    """The way from the largest room to each room that only a narrower robot can reach."""
    body_m = nav2.inscribed_radius_m if nav2.is_round else nav2.outline.inner_radius_m
    if len(rooms := _rooms_behind_doors(grid, body_m)) < 2:
        return
    cells = np.where(unmapped(grid), np.int8(UNKNOWN), grid.data)
    disc = nav2.disc_model() | {"radius_m": nav2_radius_for(body_m), "footprint_padding_m": 0.0}
    floor = GridMap(cells, grid.resolution, grid.origin)
    planner = Planner(floor, make_settings("smac2d", allow_unknown=False, **disc))
    checks_outline = nav2.is_vehicle and not nav2.is_round
    blocked_m = body_m if checks_outline else _blocked_m(grid, nav2)
    nav2s_rooms, _ = ndimage.label(_open_floor(grid, blocked_m), EIGHT)
    first = grid.cell_at(rooms[0][0]) or (0, 0)
    for number, (place, area) in enumerate(rooms[1 : MOST_DOORS + 1], 1):
        if (result := planner.plan(rooms[0][0], place)).found:
            continue
        why, cell = why_no_path(planner, result), grid.cell_at(place) or (0, 0)
        if why.cause not in (Cause.NARROW, Cause.UNKNOWN):
            continue
        text = (
            f"the body is {_metres(2 * body_m)} wide with its padding, "
            f"and cannot pass the gap at {describe_place(why.place)}"
        )
        effect = f"It cannot reach {area} of floor round {describe_place(place)}"
        if nav2s_rooms[first[::-1]] == nav2s_rooms[cell[::-1]]:
            effect += ". Nav2 plans a path there all the same"
        if number == MOST_DOORS < len(rooms) - 1:
            effect += ". Smaller rooms are cut off too"
        body = _place(nav2, "robot_radius" if nav2.is_round else "footprint")
        yield Finding(Fault.DOOR, body, text, effect=effect)


def _rooms_behind_doors(grid: GridMap, body_m: float) -> list[tuple[Point, str]]:
    """A place in each, and its area. The largest comes first."""
    rooms, _ = ndimage.label(_open_floor(grid, body_m), EIGHT)
    joined, _ = ndimage.label(_open_floor(grid, min(NARROWEST_DOOR_M / 2, body_m)), EIGHT)
    sizes = np.bincount(rooms.ravel())
    sizes[0] = 0
    found: list[tuple[Point, str]] = []
    building = None
    for label in np.argsort(-sizes, kind="stable"):
        if sizes[label] * grid.resolution**2 < LEAST_ROOM_M2 or len(found) > MOST_DOORS + 1:
            break
        cells = np.argwhere(room := rooms == label)
        y, x = cells[np.hypot(*(cells - cells.mean(axis=0)).T).argmin()]
        building = building or joined[y, x]
        if joined[y, x] == building:
            found.append((grid.centre((x, y)), _area(grid, room)))
    return found
