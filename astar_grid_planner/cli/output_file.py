"""The type of an argument that names a file to write."""

import argparse
import os
from pathlib import Path
from typing import Any


def output_file(*suffixes: str) -> Any:
    def check(text: str) -> Path:
        path = Path(os.path.expanduser(text))
        if path.suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {' or '.join(suffixes)}")
        if not os.path.isdir(path.parent):
            raise argparse.ArgumentTypeError(f"the folder {path.parent} does not exist")
        return path

    return check
