"""The subcommand plan: plan one path."""

from argparse import Namespace
from typing import Any

from ...errors import InputError
from ...text import rounded
from ..nav2_names import model_text
from ..query import exit_code, plan_query, shortfall
from ..shared import check_not_negative, nav2_notes, pictures, save_plot
from ..tables import print_fields, print_json


def main(options: Namespace) -> int:
    detail = {name: getattr(options, name) for name in ("step", "numbers", "parents", "order")}
    has_detail = any(value is not None and value is not False for value in detail.values())
    if has_detail and not options.plot:
        raise InputError("--step, --numbers, --parents and --order need --plot FILE")
    check_not_negative(options, "step")
    planner, result = plan_query(options)
    report: dict[str, Any] = {
        "status": result.status.value,
        "model": result.model,
        "start": list(map(rounded, result.start)),
        "goal": list(map(rounded, result.goal)),
        **shortfall(result),
        "length_m": rounded(result.length),
        "cost_m": rounded(result.cost),
        "optimal": result.optimal if result.found else None,
        "pops": result.known_pops,
        "query_ms": round(1000 * result.query_s, 3),
        "preparation_ms": round(1000 * sum(planner.preparation_s.values()), 3),
    }
    poses = {name: getattr(result, name).tolist() for name in ("path", "headings", "directions")}
    steering = {"cusps": len(result.cusps), "guarantee": result.guarantee}
    if options.json:
        remarks = {"remark": result.remark} | nav2_notes(options, planner.grid)
        print_json(report | steering | poses | remarks)
    else:
        report |= {"model": model_text(planner.grid, planner.settings)}
        report |= steering if planner.settings.takes_headings else {}
        print_fields(report | {"waypoints": len(result.path)})
        if result.remark:
            print(result.remark)
    detail = detail if result.recording else {}
    save_plot(options, lambda: pictures("slides").slide(result, **detail))
    return exit_code(planner, result)
