// Time ComputePathToPose as Nav2's navigator sees it, from sending a goal to having its result.
//
// usage: path_client ACTION PLANNER_ID PAUSE_MS
// Each line of the input is a query: start x and y, and goal x and y.
// Each line of the output is its answer: the wait and planning_time in ms, and x and y of each pose.

#include <chrono>
#include <cstdio>
#include <iostream>
#include <thread>
#include <vector>

#include <nav2_msgs/action/compute_path_to_pose.hpp>
#include <rclcpp/rclcpp.hpp>
#include <rclcpp_action/rclcpp_action.hpp>

using Action = nav2_msgs::action::ComputePathToPose;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

int main(int argc, char ** argv)
{
  const auto words = rclcpp::init_and_remove_ros_arguments(argc, argv);
  const auto node = rclcpp::Node::make_shared("path_client");
  const auto client = rclcpp_action::create_client<Action>(node, words.at(1));
  const auto pause = std::chrono::milliseconds(std::stoi(words.at(3)));
  rclcpp::executors::SingleThreadedExecutor executor;
  executor.add_node(node);
  const auto await = [&](auto future) {
      if (executor.spin_until_future_complete(future, 30s) != rclcpp::FutureReturnCode::SUCCESS) {
        throw std::runtime_error(words[1] + " does not answer");
      }
      return future.get();
    };
  if (!client->wait_for_action_server(30s)) {
    throw std::runtime_error(words[1] + " is not served");
  }
  std::this_thread::sleep_for(300ms);  // the server must discover us too

  Action::Goal goal;
  goal.use_start = true;
  goal.planner_id = words.at(2);
  goal.start.header.frame_id = goal.goal.header.frame_id = "map";
  auto & from = goal.start.pose.position;
  auto & to = goal.goal.pose.position;
  std::vector<std::pair<double, Action::Result::SharedPtr>> answers;
  while (std::cin >> from.x >> from.y >> to.x >> to.y) {
    const auto began = Clock::now();
    const auto result = await(client->async_get_result(await(client->async_send_goal(goal))));
    const std::chrono::duration<double, std::milli> waited = Clock::now() - began;
    answers.emplace_back(waited.count(), result.result);
    std::this_thread::sleep_for(pause);
  }

  for (const auto & [waited_ms, result] : answers) {
    std::printf("%.4f %.4f", waited_ms, 1000 * rclcpp::Duration(result->planning_time).seconds());
    for (const auto & each : result->path.poses) {
      std::printf(" %.9f %.9f", each.pose.position.x, each.pose.position.y);
    }
    std::printf("\n");
  }
  rclcpp::shutdown();
}
