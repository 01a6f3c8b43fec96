# Copy this file, change what you need, and pass it as params_file:=your_copy.yaml.
# `ros2 param describe NODE NAME` gives each parameter's meaning and range.
# The value `preset` leaves a setting to the model.

/**:
  ros__parameters:
    # preset: robot  # teaching, octile, robot, smac2d, navfn, car or lattice; default: the map's own
    # space: /home/you/turning.py  # your own space, for the demo and the lab
    # Here, so that the planner and the robot agree on what a wall is.
    occupied_threshold: preset  # 1 to 100
    allow_unknown: preset
    cell_values: preset  # occupancy, terrain or costmap

/**/astar_planner:
  ros__parameters:
    algorithm: preset  # astar, dijkstra, greedy, bfs, dfs, jps, theta, dstar_lite or direct
    heuristic: preset  # auto, zero, manhattan, octile, euclidean or chebyshev
    weight: preset
    neighbours: preset
    corner_cutting: preset
    radius_m: preset
    inflation: preset  # disc or nav2
    inflation_radius_m: preset
    cost_scaling_per_m: preset
    footprint_padding_m: preset
    cost_weight: preset
    smooth: preset
    exact_ends: preset
    documented_order: preset
    # For the presets car and lattice only.
    footprint: preset  # in quotes, as in Nav2: "[[0.4, 0.25], [0.4, -0.25], [-0.4, -0.25], [-0.4, 0.25]]"
    turning_radius_m: preset
    reverse: preset
    turn_in_place: preset
    control_set: preset
    turn_penalty: preset
    reverse_penalty: preset
    direction_change_penalty_m: preset
    turn_in_place_penalty_m: preset
    bin_m: preset
    max_expansions: preset
    # goal_tolerance_m: 0.1  # the default is 0, or 0.1 in drive.launch.py
    playback_s: 4.0
    explain: false

# With nav2.launch.py. astar_for_nav2 also takes each setting of astar_planner's model.
/**/astar_gateway:
  ros__parameters:
    deadline_s: 5.0

/**/astar_for_nav2:
  ros__parameters:
    max_pose_age_s: 1.0

/**/base_driver:
  ros__parameters:
    # The body: one of these two. drive.launch.py gives it to the planner too.
    # radius_m: 0.22
    # footprint: "[[0.4, 0.25], [0.4, -0.25], [-0.4, -0.25], [-0.4, 0.25]]"
    max_speed_m_s: 0.22
    max_turn_rad_s: 1.0
    max_accel_m_s2: 0.5
    max_turn_accel_rad_s2: 2.0
    min_speed_m_s: 0.03
    min_turn_rad_s: 0.15
    max_delay_s: 0.3
    xy_goal_tolerance_m: 0.05
    yaw_goal_tolerance_rad: 0.05
    pose_timeout_s: 0.5
    scan_timeout_s: 1.0
    planner_timeout_s: 1.5
    progress_timeout_s: 10.0
    give_up_after_s: 30.0
    max_route_error_m: 0.5
    cmd_vel_type: auto  # auto, twist or twist_stamped
