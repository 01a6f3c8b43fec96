"""The subcommand reference: the nine reference runs."""

from argparse import Namespace

from ...experiments import runs
from ..shared import pictures, save_plot
from ..tables import print_json, print_rows


def main(options: Namespace) -> int:
    nine = runs.reference_runs()
    (print_json if options.json else print_rows)([run.row() for run in nine])
    save_plot(options, lambda: pictures("plots").reference_figure(nine))
    return 0
