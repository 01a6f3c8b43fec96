"""The grammar of the subcommands exercise and check."""

import argparse

from .output_file import output_file


def add_exercise(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=output_file(".py"),
        default="my_astar.py",
        help="default: my_astar.py",
    )
    parser.add_argument(
        "--form",
        choices=("graph", "grid"),
        default="graph",
        help="search(start, goal, neighbours, heuristic), or astar(grid, start, goal)",
    )


def add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="Python files, or folders of them")
    parser.add_argument("--csv", type=output_file(".csv"), metavar="FILE", help="save a row a file")
