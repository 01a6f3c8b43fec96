"""Find a file that a parameter names, also if its path is that of another computer."""

import os
import re
from pathlib import Path

PACKAGE = re.compile(r"\$\(find-pkg-share ([\w-]+)\)/(.*)")
MOST_FOLDERS = 4


def find_named_file(name: str, beside: Path) -> Path | None:
    """Try the name itself, an installed package, and then its last parts near the file `beside`."""
    candidates = [Path(os.path.expanduser(name))] if name.startswith(("/", "~")) else []
    if package := PACKAGE.fullmatch(name):
        prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
        candidates = [Path(prefix, "share", *package.groups()) for prefix in prefixes]
    parts = Path(name).parts[name.startswith("/") :][-MOST_FOLDERS - 1 :]
    for first in range(len(parts)):
        candidates.append(beside.parent.joinpath(*parts[first:]))
        if first < len(parts) - 1:  # a package has its maps/ beside its config/
            candidates.append(beside.parent.joinpath("..", *parts[first:]))
    return next((Path(os.path.normpath(each)) for each in candidates if os.path.isfile(each)), None)
