"""The links' part of what the page may ask."""

from typing import Any

from ..errors import InputError
from ..lab.keeping.keeper import Keeper
from ..lab.links import make_link, open_link
from ..lab.session import LabSession
from ..text import as_sentence, printable
from .routes import Order, Routes


def link_routes(lab: LabSession, keeper: Keeper) -> Routes:
    def make(_: Order) -> dict[str, Any]:
        try:
            return {"fragment": make_link(lab)}
        except InputError as error:
            raise InputError(as_sentence(str(error))) from None

    def show(order: Order) -> dict[str, Any]:
        """Takes the `fragment` of the page's address."""
        try:
            with keeper.not_as_work():
                open_link(lab, str(order.get("fragment")))
        except InputError as error:
            raise InputError(as_sentence(printable(f"{error!s:.300}"))) from None
        return {}

    return {"link": make, "open_link": show}
