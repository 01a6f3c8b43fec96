"""Say why an order was refused, in the page's words. A remedy names only controls that work now."""

from typing import Any

from ..errors import InputError
from ..planning.settings import OPTIONS
from ..search.refusal import Refusal, SearchRefused
from ..text import as_sentence
from .controls import LABELS, LabWords, idle_controls
from .session import LabSession
from .titles import title_of

METHOD_LISTS = ("method", "other_method")
OTHER_MAP = ("scene", "map", "continue_work")


def check_typed(control: str, value: Any) -> None:
    """Refuse a value under its control's label, before it is refused under its code name."""
    if control == "other_weight" and value not in ("", None):
        control = "weight"
    if control in LABELS:
        OPTIONS[control].checked(LABELS[control], value)


def refusal_sentences(lab: LabSession, control: str, error: InputError) -> str:
    """`control` is what the user tried. The lab is still as it was before that."""
    if not (isinstance(error, SearchRefused) and isinstance(refusal := error.refusal, Refusal)):
        return as_sentence(str(error))
    is_second = control == "other_method" or (control != "method" and refusal.search != lab.method)
    if changes := _usable_changes(lab, control, refusal, is_second):
        remedy = f"First {LabWords().order(changes)}."
    elif control in METHOD_LISTS:
        remedy = "Choose another search, or first choose another preset."
    elif is_second and lab.question.side_by_side:
        remedy = "First untick Compare with."
    elif lab.method == "astar":
        remedy = ""
    else:
        remedy = "First set Method to A*."
    return f"{title_of('method', refusal.search)} {refusal.reason}. {remedy}".strip()


def _usable_changes(
    lab: LabSession, control: str, refusal: Refusal, is_second: bool
) -> dict[str, Any]:
    """The refusal's changes, if the user can make them now and they will last."""
    question, changes = lab.question, {}
    for name, wanted in refusal.changes.items():
        present = getattr(question.settings, name, wanted)
        if control in OTHER_MAP and not OPTIONS[name].is_search:
            return {}  # it would change this map's model, and not the other's
        if name == "weight" and is_second and question.other_weight is not None:
            name, present = "other_weight", question.other_weight
        if name == control:
            return {}
        if present != wanted:
            changes[name] = wanted
    return {} if changes.keys() & idle_controls(lab).keys() else changes
