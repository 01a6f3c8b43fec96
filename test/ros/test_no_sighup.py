"""Windows has no SIGHUP. Here it is taken away from a real node's Python."""

from bus import Bus


def test_a_node_starts_and_stops_without_it():
    with Bus() as bus:
        planner = bus.start("astar_planner", first="import signal; del signal.SIGHUP, signal.alarm")
        own = ("astar_planner", f"/{bus.namespace}")
        bus.until(lambda: own in bus.node.get_node_names_and_namespaces())
        assert planner.stop() == 0
