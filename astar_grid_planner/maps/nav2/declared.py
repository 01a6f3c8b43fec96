"""The parameters that Nav2 declares, each with its default on Jazzy. That also gives its type."""

from typing import Any

SMAC_2D, HYBRID, LATTICE = "SmacPlanner2D", "SmacPlannerHybrid", "SmacPlannerLattice"
NAVFN, THETA_STAR = "NavfnPlanner", "ThetaStarPlanner"
STATIC, INFLATION, KEEPOUT = "StaticLayer", "InflationLayer", "KeepoutFilter"
PLANNER_NODE, COSTMAP_NODE = "planner_server", "global_costmap/global_costmap"
Defaults = dict[str, Any]

_SMAC: Defaults = {
    "allow_unknown": True,
    "max_iterations": 1_000_000,
    "max_on_approach_iterations": 1000,
    "terminal_checking_interval": 5000,
}
_DOWNSAMPLING: Defaults = {"downsample_costmap": False, "downsampling_factor": 1}
_VEHICLE: Defaults = _SMAC | {
    "tolerance": 0.25,
    "max_planning_time": 5.0,
    "smooth_path": True,
    "cost_penalty": 2.0,
    "reverse_penalty": 2.0,
    "change_penalty": 0.0,
    "non_straight_penalty": 1.2,
    "retrospective_penalty": 0.015,
    "analytic_expansion_ratio": 3.5,
    "analytic_expansion_max_cost": 200.0,
    "analytic_expansion_max_cost_override": False,
    "analytic_expansion_max_length": 3.0,
    "cache_obstacle_heuristic": False,
    "downsample_obstacle_heuristic": True,
    "use_quadratic_cost_penalty": False,
    "lookup_table_size": 20.0,
    "debug_visualizations": False,
    "goal_heading_mode": "DEFAULT",  # since Kilted
    "coarse_search_resolution": 1,
}
PLANNERS: dict[str, Defaults] = {
    NAVFN: {
        "tolerance": 0.5,
        "use_astar": False,
        "allow_unknown": True,
        "use_final_approach_orientation": False,
        "max_cycles_factor": 4,  # since Lyrical
    },
    THETA_STAR: {
        "how_many_corners": 8,
        "w_euc_cost": 1.0,
        "w_traversal_cost": 2.0,
        "allow_unknown": True,
        "use_final_approach_orientation": False,
        "terminal_checking_interval": 5000,
    },
    SMAC_2D: {
        **_SMAC,
        **_DOWNSAMPLING,
        "tolerance": 0.125,
        "max_planning_time": 2.0,
        "cost_travel_multiplier": 1.0,
        "use_final_approach_orientation": False,
    },
    HYBRID: {
        **_VEHICLE,
        **_DOWNSAMPLING,
        "minimum_turning_radius": 0.4,
        "motion_model_for_search": "DUBIN",
        "angle_quantization_bins": 72,
        "allow_primitive_interpolation": False,
    },
    LATTICE: {
        **_VEHICLE,
        "non_straight_penalty": 1.05,
        "change_penalty": 0.05,
        "rotation_penalty": 5.0,
        "lattice_filepath": "",
        "allow_reverse_expansion": False,
    },
}
ANY_PLANNER: Defaults = {
    **{name: value for own in reversed(PLANNERS.values()) for name, value in own.items()},
    "tolerance": 0.0,
}
"""What is assumed of a planner that lacks the parameter."""
SERVER: Defaults = {
    "planner_plugins": ["GridBased"],
    "expected_planner_frequency": 1.0,
    "costmap_update_timeout": 1.0,
    "action_server_result_timeout": 10.0,
}
COSTMAP: Defaults = {
    "footprint": "[]",
    "robot_radius": 0.1,
    "footprint_padding": 0.01,
    "resolution": 0.1,
    "track_unknown_space": False,
    "lethal_cost_threshold": 100,
    "trinary_costmap": True,
    "rolling_window": False,
    "width": 5,
    "height": 5,
    "origin_x": 0.0,
    "origin_y": 0.0,
    "plugins": ["static_layer", "obstacle_layer", "inflation_layer"],
    "filters": [],
    "global_frame": "map",
    "robot_base_frame": "base_link",
    "update_frequency": 5.0,
    "publish_frequency": 1.0,
    "transform_tolerance": 0.3,
    "always_send_full_costmap": False,
    "unknown_cost_value": 255,
    "use_maximum": False,
}
_HEIGHTS: Defaults = {"enabled": True, "min_obstacle_height": 0.0, "max_obstacle_height": 2.0}
LAYERS: dict[str, Defaults] = {
    STATIC: {"enabled": True, "map_subscribe_transient_local": True},
    INFLATION: {
        "enabled": True,
        "inflation_radius": 0.55,
        "cost_scaling_factor": 10.0,
        "inflate_unknown": False,
        "inflate_around_unknown": False,
    },
    KEEPOUT: {
        "enabled": True,
        "filter_info_topic": "",
        "override_lethal_cost": False,
        "lethal_override_cost": 252,
        "transform_tolerance": 0.1,
    },
    "ObstacleLayer": _HEIGHTS,
    "VoxelLayer": _HEIGHTS | {"origin_z": 0.0, "z_resolution": 0.2, "z_voxels": 10},
}
PACKAGES = {
    NAVFN: "nav2_navfn_planner",
    THETA_STAR: "nav2_theta_star_planner",
    **dict.fromkeys((SMAC_2D, HYBRID, LATTICE), "nav2_smac_planner"),
    **dict.fromkeys(LAYERS, "nav2_costmap_2d"),
}
SENSED = ("ObstacleLayer", "VoxelLayer")
SENSOR: Defaults = {
    **dict.fromkeys(("min_obstacle_height", "max_obstacle_height", "observation_persistence"), 0.0),
    "obstacle_min_range": 0.0,
    "obstacle_max_range": 2.5,
    "raytrace_min_range": 0.0,
    "raytrace_max_range": 3.0,
    "expected_update_rate": 0.0,
}
"""Of each of those layers' `observation_sources`."""
USUAL_LAYERS = {
    "static_layer": STATIC,
    "obstacle_layer": "ObstacleLayer",
    "inflation_layer": INFLATION,
}
"""The class of a layer whose `plugin` is not given."""
CHOICES = {
    "motion_model_for_search": ("DUBIN", "REEDS_SHEPP"),
    "goal_heading_mode": ("DEFAULT", "BIDIRECTIONAL", "ALL_DIRECTION"),
}
