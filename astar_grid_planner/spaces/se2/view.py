"""How a vehicle's search is shown."""

from ..view import View


class VehicleView(View):
    pass
