"""The Python code in a Jupyter notebook."""

import json
import re

PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%writefile", "%%file")


def code_cells(content: bytes) -> dict[int, str]:
    """By their number among all cells, without IPython's commands. Raises ValueError."""
    try:
        cells = dict(enumerate(json.loads(content)["cells"], start=1))
        code = {n: "".join(c["source"]) for n, c in cells.items() if c["cell_type"] == "code"}
    except (LookupError, TypeError, RecursionError) as error:
        raise ValueError(error) from None
    return {
        number: re.sub(r"(?m)^([ \t]*)(%%?[a-z]|![^=]).*", r"\1pass", text)
        for number, text in code.items()
        if not text.startswith("%%") or text.startswith(PYTHON_CELL_MAGICS)
    }
