"""How a search over cells is shown."""

from ..view import View


class CellView(View):
    pass
