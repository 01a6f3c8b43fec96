"""The lab's rules, apart from any front end."""

import gc
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from nav2_world import captured, query_in
from PIL import Image

from astar_grid_planner import ALGORITHMS, GridMap, InputError, Planner, load_map
from astar_grid_planner.homework.student.search_file import register_file
from astar_grid_planner.lab import readout, session
from astar_grid_planner.lab.cases import CASES
from astar_grid_planner.lab.controls import LabWords, idle_controls, use_control
from astar_grid_planner.lab.picture import pane_layers
from astar_grid_planner.lab.session import LabSession
from astar_grid_planner.maps.saved_map import map_server_files
from astar_grid_planner.planning.settings import OPTIONS
from astar_grid_planner.search.algorithms import Algorithm
from astar_grid_planner.search.variants import Dijkstra
from astar_grid_planner.web.view import answer_view, moment_view, options_view


def lab_after(*controls, source="u_wall", **given):
    return used(LabSession(source, given), *controls)


def used(lab, *controls):
    for control in controls:
        use_control(lab, *([control] if isinstance(control, str) else control))
    return lab


def counters(lab, pane=0):
    return tuple(readout.counters(lab, lab.panes[pane]).values())


def test_search_and_motion_do_not_disturb_each_other():
    lab = lab_after("motion_run", ("speed", 10), "search_run")
    lab.advance(1.0)
    assert (lab.step, readout.motion_readout(lab)["straight line to goal"]) == (10, "7.07 m")
    for name in ("search_back", "search_reset"):
        use_control(lab, name)
    assert (counters(lab), lab.robot.ticks, lab.motion_running) == (("0", "1", "not yet"), 10, True)
    use_control(lab, "step", 12)
    use_control(lab, "motion_reset")
    assert (lab.step, lab.robot.position) == (12, (3.5, 4.5))


@pytest.mark.parametrize("case", CASES)
def test_every_case_starts_paused(case):
    lab = lab_after("search_run", "motion_run", ("case", case))
    assert not lab.advance(5)
    assert (lab.step, lab.robot.ticks) == (0, 0)


def test_a_picked_cell_shows_the_step_on_show():
    lab = lab_after(("click", (3.5, 3.5)))
    assert list(readout.picked_cell(lab, lab.panes[0]).values())[1:] == [
        "none",
        "8",
        "none",
        "none",
        "not discovered",
    ]
    use_control(lab, "search_step")
    assert list(readout.picked_cell(lab, lab.panes[0]).values())[1:] == [
        "1",
        "8",
        "9",
        "(3, 4)",
        "frontier",
    ]


@pytest.mark.parametrize(
    ("step", "reason"),
    [(0, "only cell"), (1, "smallest f, 7"), (2, "smallest y"), (4, "smallest y"), (30, "over")],
)
def test_why_the_next_cell_wins(step, reason):
    lab = lab_after(("step", step))
    assert reason in readout.queue_top(lab, lab.panes[0])[1]


def test_a_tie_in_f_goes_to_the_smaller_h():
    lab = lab_after(("scene", "open"), ("goal", (4.5, 7.5)), ("step", 2))
    assert "smallest h" in readout.queue_top(lab, lab.panes[0])[1]


def test_side_by_side_runs_in_step():
    lab = lab_after(("method", "dijkstra"), ("side_by_side", True), ("step", 40))
    assert (counters(lab)[::2], counters(lab, 1)[::2]) == (("30", "17 m"), ("40", "not yet"))


def test_an_overestimate_is_measured_against_the_optimum():
    lab = lab_after(("scene", "two_doors"), ("weight", 3), "search_end")
    assert readout.cost_note(lab) == "This path costs 2 m (15.4%) more than the cheapest, 13 m."


def test_a_drag_paints_a_line_but_never_over_an_end():
    lab = lab_after(
        ("tool", "wall"), ("click", (10.5, 0.5)), ("drag", [(10.5, 0.5), (10.5, 8.5), (99, 9)])
    )
    assert lab.question.grid.data[:, 10].tolist() == [100] * 4 + [0] + [100] * 4


@pytest.mark.parametrize(
    "control",
    [
        ("method", "jps"),
        ("weight", "a"),
        ("scene", "/etc/passwd"),
        ("start", (99, 0)),
        ("speed", None),
        ("step", []),
        ("drag", "ab"),
        ("stroke", [(1, 1)]),
        ("nudge", "up"),
        ("preset", None),
        ("case", {}),
        ("method", []),
        ("side_by_side", 1),
        ("nothing", 1),
    ],
)
def test_a_refused_control_changes_nothing(control):
    lab = lab_after(("scene", "costly_shortcut"), ("step", 5))
    before = moment_view(lab)
    with pytest.raises(InputError):
        use_control(lab, *control)
    assert moment_view(lab) == before


def test_edits_to_the_users_map_survive_a_visit_to_a_scene(tmp_path):
    path = tmp_path / "mine.map"
    path.write_text(text := "height 2\nwidth 3\nmap\n...\n...\n")
    edit = ("tool", "wall"), ("click", (1.5, 0.5))
    lab = lab_after(*edit, ("case", "away"), ("scene", "your map"), source=str(path))
    assert lab.edited_map().data.tolist() == [[0, 100, 0], [0, 0, 0]]
    assert path.read_text() == text


def walls(lab):
    return {(x, y) for y, x in np.argwhere(lab.question.grid.data == 100).tolist()}


def stroke(tool, *cells):
    return ("tool", tool), ("stroke", [(x + 0.5, y + 0.5) for x, y in cells])


U_WALLS = walls(LabSession("u_wall"))


@pytest.mark.parametrize("away", [("scene", "open"), ("case", "no_route"), ("case", "away")])
def test_edits_and_their_history_survive_a_scene_or_a_question(away):
    lab = lab_after(
        *stroke("wall", (0, 8), (11, 8)), ("goal", (9.5, 1.5)), away, ("scene", "u_wall")
    )
    assert (len(walls(lab) - U_WALLS), lab.question.goal) == (12, (9.5, 1.5))
    assert walls(used(lab, "undo", "undo")) == U_WALLS
    assert "your edits" not in readout.case_hint(used(lab, ("case", "away")))
    assert "your edits" in readout.case_hint(used(lab, "redo"))


def test_a_whole_stroke_is_one_step_and_even_restoring_the_map_can_be_undone():
    lab = lab_after(*stroke("wall", (8, 0)), ("drag", [(8.5, 0.5), (8.5, 2.5)]))
    drawn = walls(used(lab, ("drag", [(8.5, 2.5), (9.5, 2.5)])))
    assert drawn - U_WALLS == {(8, 0), (8, 1), (8, 2), (9, 2)}
    assert walls(used(lab, "undo", "undo")) == U_WALLS
    assert walls(used(lab, *stroke("erase", (0, 0)), "redo", "redo")) == drawn
    assert walls(used(lab, "restore_map")) == U_WALLS
    assert walls(used(lab, "undo")) == drawn


def test_drawing_from_wall_to_wall_cuts_no_hole():
    assert walls(lab_after(*stroke("wall", (2, 6), (2, 2)))) == walls(LabSession("sealed"))


def test_erasing_a_slip_uncovers_the_walls_and_the_mud_beneath():
    across, loaded = ((5, 8), (5, 0)), load_map("costly_shortcut")
    lab = lab_after(*stroke("wall", *across), *stroke("erase", *across), source="costly_shortcut")
    assert lab.question.grid.same_as(loaded)
    used(lab, *stroke("erase", *across))
    assert lab.question.grid.data[:, 5].tolist() == [0, 0, 0, 0, 60, 0, 0, 0, 0]


def test_a_stroke_reaches_the_edge_and_draws_nothing_while_it_is_off_the_map():
    lab = lab_after(*stroke("wall", (8, 6), (8, 40), (40, 40), (40, 1), (10, 1)))
    assert walls(lab) - U_WALLS == {(8, 6), (8, 7), (8, 8), (10, 1), (11, 1)}
    assert len(walls(lab_after(*stroke("wall", (-5, 0), (50, 0)))) - U_WALLS) == 12


def test_erasing_opens_space_that_was_never_seen_and_a_saved_map_keeps_the_rest(tmp_path):
    Image.fromarray(np.uint8([[254, 205, 254, 205]])).save(tmp_path / "a.png")
    fields = "resolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25"
    (tmp_path / "a.yaml").write_text(f"image: a.png\n{fields}")
    lab = lab_after(*stroke("erase", (1, 0)), source=str(tmp_path / "a.yaml"))
    assert Planner(saved(lab, tmp_path)).costmap.unknown.tolist() == [[False, False, False, True]]


def saved(lab, folder):
    for name, content in map_server_files(lab.edited_map(), "saved").items():
        (folder / name).write_bytes(content)
    return load_map(folder / "saved.yaml")


def lab_with(capture):
    lab = LabSession("open")
    lab.add_map(capture.as_map())
    return lab


def planned_costs(lab):
    return lab.panes[0].planner.costmap.costs


@pytest.mark.parametrize("radius_m", [0.22, 0.3])
def test_a_wall_on_a_capture_brings_its_inflation_and_takes_it_away(radius_m):
    across = [(2.02, 5.02), (3.02, 5.02)]
    wall = (1.9, 4.9, 3.15, 5.15)  # what the brush covers
    without, with_it = (
        used(lab_with(captured(query_in(*walls))), ("radius_m", radius_m)) for walls in ([], [wall])
    )
    open_costs, walled_costs = planned_costs(without), planned_costs(with_it)
    used(without, ("tool", "wall"), ("stroke", across))
    assert np.array_equal(planned_costs(without), walled_costs)
    used(with_it, ("tool", "erase"), ("stroke", across))
    assert np.array_equal(planned_costs(with_it), open_costs)


def test_a_saved_capture_keeps_the_costs_of_other_layers_and_can_be_drawn_on(tmp_path):
    query = query_in()
    costs = np.array(query.costmap.raw_costs)
    costs[:62, 50:60] = np.maximum(costs[:62, 50:60], 200)
    lab = lab_with(captured(replace(query, costmap=GridMap.of_costs(costs, 0.05, (0, 0)))))
    assert abs(Planner(saved(lab, tmp_path)).costmap.costs - costs.astype(int)).max() <= 2
    again = LabSession(str(tmp_path / "saved.yaml"))
    used(again, ("tool", "wall"), ("click", again.panes[0].result.path[25].tolist()), "motion_run")
    again.advance(30)
    assert again.robot.state == "arrived"


def test_a_saved_scene_keeps_its_model_but_not_the_search(tmp_path):
    grid = saved(lab_after(("method", "greedy"), source="costly_shortcut"), tmp_path)
    assert Planner(grid).plan(grid.start, grid.goal).length == 15
    grid = saved(lab_after(source="building", radius_m=0.3), tmp_path)
    assert Planner(grid).settings.model == "robot (radius_m=0.3)"


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("diagonal_gap", {}),
        ("building", {"radius_m": 0.4}),
        ("open", {"preset": "octile", "smooth": True}),
    ],
)
def test_the_scenes_and_the_users_settings_outlast_another_preset_scene_or_question(source, given):
    lab = lab_after(source=source, **given)
    first = lab.question.settings
    assert used(lab, ("preset", "smac2d"), ("preset", first.preset)).question.settings == first
    assert used(lab, ("scene", "costly_shortcut"), ("scene", source)).question.settings == first
    assert used(lab, ("case", "away")).question.settings.model == "teaching"
    assert used(lab, ("scene", source)).question.settings == first


@pytest.mark.parametrize(
    "leave",
    [
        lambda lab: use_control(lab, "scene", "open"),
        lambda lab: use_control(lab, "scene", "parking"),
        lambda lab: use_control(lab, "case", "away"),
        lambda lab: used(lab, ("case", "away"), ("weight", 2), *stroke("wall", (0, 0))),
        lambda lab: lab.add_map(load_map("two_doors")),
    ],
)
@pytest.mark.parametrize("is_given", [False, True])
def test_a_maps_model_stays_with_it_and_reaches_no_other_map(leave, is_given):
    model = {"preset": "octile", "radius_m": 0.3, "cost_weight": 4.0, "corner_cutting": True}
    lab = lab_after(**model) if is_given else lab_after(*model.items())
    leave(lab)
    own = Planner(lab.editor.loaded).settings.for_map
    assert lab.question.settings.for_map == own
    assert used(lab, ("scene", "u_wall")).question.settings.for_map == model


def test_the_choice_of_search_goes_along_to_every_map_and_is_not_undone():
    lab = lab_after(("method", "greedy"), ("weight", 2), ("scene", "open"), "undo")
    assert lab.question.settings.model == "teaching (algorithm=greedy, weight=2.0)"


def test_undo_and_redo_cover_the_model_in_turn_with_the_strokes():
    lab = lab_after(("radius_m", 0.3), *stroke("wall", (0, 0)), ("preset", "octile"))
    steps = [("teaching", 0), ("teaching (radius_m=0.3)", 0), ("teaching (radius_m=0.3)", 1)]
    steps.append(("octile (radius_m=0.3)", 1))
    for control, expected in (("undo", steps[2::-1]), ("redo", steps[1:])):
        for step in expected:
            used(lab, control)
            assert (lab.panes[0].result.model, len(walls(lab) - U_WALLS)) == step
    assert used(lab, "restore_map").question.settings.model == "octile (radius_m=0.3)"


def test_a_setting_that_is_refused_or_changes_nothing_leaves_the_history_alone():
    lab = lab_after(*stroke("wall", (0, 0)), "undo", ("radius_m", 0), ("preset", "teaching"))
    with pytest.raises(InputError):
        use_control(lab, "radius_m", -1)
    assert walls(used(lab, "redo")) - U_WALLS == {(0, 0)}


def test_a_setting_in_a_question_starts_from_the_plain_model_and_can_be_undone():
    lab = lab_after(("radius_m", 0.3), ("case", "away"))
    assert "choose U-shaped wall under Scene" in moment_view(lab)["hint"]
    assert used(lab, ("preset", "octile")).question.settings.model == "octile"
    assert used(lab, "undo").question.settings.model == "teaching (radius_m=0.3)"
    assert "under Scene" not in moment_view(lab)["hint"]


def test_the_page_says_how_a_table_was_read(tmp_path):
    (tmp_path / "mine.csv").write_text("0,1\n0,0")
    assert "1 is read as a wall" in answer_view(LabSession(str(tmp_path / "mine.csv")))["notes"][0]


def test_a_scene_brings_its_own_preset_and_a_switch_that_is_put_back_follows_the_preset():
    lab = lab_after(("corner_cutting", True), ("corner_cutting", False), ("scene", "building"))
    assert lab.question.settings.model == "robot"
    assert used(lab, ("preset", "smac2d")).question.settings.corner_cutting


def test_greedy_beside_astar_has_a_key_for_each_and_shows_no_sum_that_is_false():
    lab = lab_after(
        ("method", "greedy"), ("other_method", "astar"), ("show_numbers", True), ("step", 9)
    )
    greedy, astar = panes = moment_view(lab)["panes"]
    assert "f, with g below it" in greedy["numbers_key"]
    assert "f, with g + h below it" in astar["numbers_key"]
    (_, below_greedy), (f, sums) = (
        [each["texts"] for each in pane["layers"] if each["texts"]] for pane in panes
    )
    assert below_greedy and all(text.startswith("g = ") for text in below_greedy)
    assert len(f) > 9
    assert [sum(map(float, text.split("+"))) for text in sums] == list(map(float, f))


def test_a_subclass_that_overrides_estimate_shows_its_h(monkeypatch):
    class Eastwards(Dijkstra):
        def estimate(self, state):
            return float(abs(self.goal[0] - state[0]))

    monkeypatch.setitem(ALGORITHMS, "east", Algorithm("east", "East", Eastwards))
    lab = lab_after(("method", "east"), ("show_numbers", True))
    (pane,) = moment_view(lab)["panes"]
    assert pane["queue"][0]["h"] == "7" and "g + h" in pane["numbers_key"]
    assert ["0 + 7"] in [each["texts"] for each in pane["layers"]]
    assert "uses no heuristic" not in " ".join(idle_controls(lab).values())


def reasons(lab):
    for step in range(lab.last_step):
        use_control(lab, "step", step)
        yield lab.panes[0].result.recording.queue(step, 2), readout.queue_top(lab, lab.panes[0])[1]


def test_an_exact_tie_under_euclidean_gets_the_taught_rule():
    lab = lab_after(("step", 35), preset="octile", heuristic="euclidean")
    reason = readout.queue_top(lab, lab.panes[0])[1]
    assert "f is tied at 14.66, and it has the smallest h" in reason


@pytest.mark.parametrize("scene", ["u_wall", "diagonal_gap"])
def test_rounding_is_never_called_the_smallest_f(scene):
    for (first, *others), reason in reasons(lab_after(source=scene, algorithm="theta")):
        assert ("smallest f" in reason) == any(each.f - first.f > 1e-6 for each in others)


def test_dstar_lite_breaks_a_tie_by_g():
    said = [reason for _, reason in reasons(lab_after(algorithm="dstar_lite"))]
    assert any("smallest g" in each for each in said)
    assert not any("smallest h" in each for each in said)


BREADTH_FIRST = """
def search(start, goal, neighbours, heuristic):
    paths = {start: [start]}
    queue = [start]
    for count, state in enumerate(queue):
        if state == goal or count == LIMIT:
            break
        for other, _ in neighbours(state):
            if other not in paths:
                paths[other] = paths[state] + [other]
                queue.append(other)
    return paths.get(goal, [])
"""


def students_lab(tmp_path, scene, limit):
    (file := tmp_path / "mine.py").write_text(BREADTH_FIRST.replace("LIMIT", str(limit)))
    return used(LabSession(scene, search_file=str(file)), "search_end")


def test_a_students_search_that_ignores_costs_is_not_excused(tmp_path):
    lab = students_lab(tmp_path, "costly_shortcut", None)
    assert "more than the cheapest" in readout.cost_note(lab)
    assert "astar(grid" not in readout.cost_note(lab)
    assert readout.queue_top(lab, lab.panes[0])[1].endswith("Your code returned its path here.")


def test_a_students_search_that_stops_early_is_told_so(tmp_path):
    lab = students_lab(tmp_path, "sealed", 1)
    assert counters(lab)[1] == "3"
    assert "before its frontier was empty" in readout.queue_top(lab, lab.panes[0])[1]
    lab = students_lab(tmp_path, "sealed", None)
    assert counters(lab)[1] == "0"
    assert "The frontier is empty" in readout.queue_top(lab, lab.panes[0])[1]


def drawn(lab, label):
    layers = pane_layers(lab, lab.panes[0])
    return [np.array(each).tolist() for s, data, _ in layers if s.label == label for each in data]


@pytest.mark.parametrize(
    ("place", "words", "causes"),
    [
        ((3.5, 5.5), "can be reached, but there is no path from it", 1),
        ((8.5, 4.5), "cannot be reached from the start.", 1),
        ((5.5, 4.5), "is in a wall", 2),
    ],
)
def test_why_not_through_a_cell_when_there_is_no_path_at_all(place, words, causes):
    lab = lab_after(("click", place), "explain_picked", source="sealed")
    no_path, through = moment_view(lab)["why"].values()
    assert "walled in" in no_path and words in through
    assert (drawn(lab, "via"), len(drawn(lab, "the cause"))) == ([list(place)], causes)
    assert drawn(used(lab, ("click", (0.5, 0.5))), "via") == []


def test_a_capture_shows_both_paths_under_its_own_model():
    capture, lab = captured(query_in()), lab_after(("weight", 3), ("cost_weight", 9))
    lab.add_map(capture.as_map())
    assert lab.question.settings == Planner(capture.as_map()).settings
    assert drawn(lab, "Nav2's path") == []
    assert drawn(used(lab, "search_end"), "Nav2's path") == [capture.query.answer.points.tolist()]
    assert {"path", "Nav2's path"} <= {key["label"] for key in moment_view(lab)["legend"]}


def test_each_setting_with_a_label_has_a_control_and_none_can_name_a_file():
    controls = {each["name"]: each for each in options_view()["settings"]}
    assert controls.keys() == {name for name, option in OPTIONS.items() if option.label}
    assert controls["weight"]["label"] == "Weight of h"
    with pytest.raises(InputError, match="no control"):
        lab_after(("preset", "lattice"), ("control_set", "mine.json"))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"radius_m": 0.2}, "Set Radius to 0.2."),
        (
            {"reverse": True, "turning_radius_m": 1},
            "Tick May reverse, then set Turning radius to 1.",
        ),
        ({"goal": [1, 2]}, "Use Move goal to put it at (1, 2) m."),
        (
            {"allow_unknown": True},
            "Start the lab again on this map, and add --allow-unknown to the command.",
        ),
    ],
)
def test_a_remedy_names_a_control_or_else_a_flag(changes, words):
    assert LabWords().how(changes, LabSession("open").panes[0].result) == words


def test_a_robot_with_no_route_says_so():
    lab = lab_after(("case", "no_route"))
    assert readout.robot_note(lab) == ""
    assert "no path" in readout.robot_note(used(lab, "motion_run"))
    assert readout.motion_readout(lab)["state"] == "no_path"


@pytest.mark.parametrize(
    "before",
    [(), ("search_end",), (("method", "dijkstra"),), (("method", "direct"), *["motion_tick"] * 20),
     (("preset", "octile"), ("step", 3), "motion_tick", *stroke("wall", (0, 0)))],
)  # fmt: skip
def test_a_control_is_disabled_exactly_when_it_has_no_effect(before):
    def on_show(lab):
        view = moment_view(lab)
        return [view[key] for key in ("panes", "motion", "last_step", "search_running")], walls(lab)

    values = {"heuristic": "zero", "weight": 3, "corner_cutting": True, "show_numbers": True}
    actions = "search_step", "search_back", "search_run", "search_end", "search_reset"
    actions += "motion_tick", "motion_reset", "undo", "redo", "restore_map"
    for name, value in (values | dict.fromkeys(actions)).items():
        lab = lab_after(*before)
        was_idle, shown = name in idle_controls(lab), on_show(lab)
        if value is not None and lab.robot.ticks:
            continue  # any new setting puts the robot back
        assert (on_show(used(lab, (name, value))) == shown) == was_idle, name


def test_cost_is_told_apart_from_the_smoothed_length_in_each_pane():
    lab = lab_after(("preset", "robot"), ("side_by_side", True), "search_end")
    for pane in lab.panes:
        shown = readout.counters(lab, pane)
        assert float(shown["cost"][:-2]) > float(shown["path length"][:-2])


def test_after_a_long_search_an_edit_gives_the_route_and_puts_the_recording_off(monkeypatch):
    monkeypatch.setattr(session, "LONG_SEARCH_POPS", 50)
    lab = lab_after(("method", "dijkstra"), *stroke("erase", (5, 4)), *stroke("wall", (0, 0)))
    assert lab.panes[0].result.recording is None
    assert counters(lab) == ("not counted", "not counted", "7 m")
    assert "search_back" not in idle_controls(lab)
    pops = Planner(lab.question.grid, algorithm="dijkstra").plan((3.5, 4.5), (10.5, 4.5)).pops
    assert used(lab, "search_back").step == pops - 1


def test_replays_keep_no_memory():
    lab = lab_after(("method", "dijkstra"), source="building")
    tracemalloc.start()
    held = []
    for _ in range(4):
        use_control(lab, "method", "dijkstra")
        use_control(lab, "search_run")
        while lab.advance(3):
            moment_view(lab)
        gc.collect()
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < 1.05 * held[0]


def test_a_question_says_how_to_get_a_students_search_back_and_saving_does_it_too(tmp_path):
    lab = used(students_lab(tmp_path, "open", None), ("case", "away"))
    assert f"choose {lab.own_search} under Method" in readout.case_hint(lab)
    (tmp_path / "mine.py").write_text(BREADTH_FIRST.replace("LIMIT", "100000"))
    assert any(lab.advance(0) for _ in range(2))
    assert [pane.method for pane in lab.panes] == [lab.own_search, "astar"]
    assert lab.search_running and readout.case_hint(lab) == ""


def test_two_weights_stay_side_by_side_on_another_map_until_a_question():
    lab = lab_after(("other_method", "astar"), ("other_weight", 3), ("scene", "two_doors"))
    used(lab, ("method", "greedy"), ("method", "astar"), ("side_by_side", True), "search_end")
    assert [counters(lab, pane)[::2] for pane in (0, 1)] == [("27", "13 m"), ("20", "15 m")]
    assert used(lab, ("preset", "navfn")).panes[1].result.found
    assert used(lab, ("case", "estimate")).question.other_weight is None


def test_an_empty_footprint_makes_a_disc_with_the_radius_on_show():
    lab = lab_after(source="parking")
    radius_m = lab.question.settings.radius_m
    assert "radius_m" in idle_controls(lab)
    settings = used(lab, ("footprint", "")).question.settings
    assert (settings.footprint, settings.radius_m) == ("", radius_m)
    assert "radius_m" not in idle_controls(lab)
    assert used(lab, "undo").question.settings.footprint


@pytest.mark.parametrize(
    ("method", "said", "not_said"),
    [
        ("astar", "f = g + h", "f = g,"),
        ("dijkstra", "f = g,", "h estimates"),
        ("greedy", "h estimates the cost to the goal", "f = g"),
        ("bfs", "g is the cost from the start", "smallest f"),
        ("dstar_lite", "g is the cost from the goal", "to the goal"),
    ],
)
def test_the_letters_are_explained_as_they_hold_for_the_search(method, said, not_said):
    text = moment_view(lab_after(("method", method)))["how_to_read"]
    assert said in text and not_said not in text


def test_an_own_search_is_shown_beside_a_star_and_runs_again_at_every_call(tmp_path):
    lab, file = LabSession("open"), tmp_path / "later.py"
    use_control(lab, "case", "no_planner")
    file.write_text("def search(start, goal, neighbours, heuristic):\n    return 1 / 0\n")
    lab.show_own_search(name := register_file(file))
    assert [pane.method for pane in lab.panes] == [name, "astar"]
    assert "ZeroDivisionError" in readout.failure_note(lab)
    use_control(lab, "search_end")
    file.write_text("from astar_grid_planner import astar_search as search\n")
    lab.show_own_search(name)
    assert (lab.panes[0].result.length, lab.step, lab.search_running) == (17, 0, True)
