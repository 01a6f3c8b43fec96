"""The grammar of the subcommands exercise and check."""

import argparse
from pathlib import Path

from .output_file import output_file


def add_exercise(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        help="default: my_astar.py, or a file in the folder handout for an assignment",
    )
    shape = parser.add_mutually_exclusive_group()
    shape.add_argument(
        "--form",
        choices=("graph", "grid"),
        default="graph",
        help="search(start, goal, neighbours, heuristic), or astar(grid, start, goal)",
    )
    shape.add_argument(
        "--assignment",
        type=Path,
        metavar="FILE",
        help="write its starter file, and a copy for students with no secrets in it",
    )


def add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="Python files, or folders of them")
    parser.add_argument("--csv", type=output_file(".csv"), metavar="FILE", help="save the rows")
    group = parser.add_argument_group("a lecturer's assignment")
    group.add_argument(
        "--assignment", type=Path, metavar="FILE", help="give each student points for its tasks"
    )
    group.add_argument(
        "--feedback", type=Path, metavar="FOLDER", help="write a page for each student"
    )
    group.add_argument(
        "--gradescope",
        type=output_file(".json"),
        metavar="FILE",
        help="take all files as one student's, and write Gradescope's results",
    )
