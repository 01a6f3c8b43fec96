# The planner_server that compare.launch.py starts. The planner keeps its own defaults.
# Sections of the same names in params_file are laid over these.
planner_server:
  ros__parameters:
    expected_planner_frequency: 0.0
    planner_plugins: [GridBased]  # the launch chooses its plugin, unless you do

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      update_frequency: 1.0
      publish_frequency: 1.0
      # The launch sets robot_radius and inflation_radius for the map's robot, unless you do.
      track_unknown_space: true
      # Only these two layers, so that the costmap is the same in every run.
      plugins: [static_layer, inflation_layer]
      static_layer:
        plugin: nav2_costmap_2d::StaticLayer
        map_subscribe_transient_local: true
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        cost_scaling_factor: 3.0
