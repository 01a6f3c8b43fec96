"""Write pages as a PDF or as a GIF."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from ..drawing import allowing_any_script

Frame = tuple[Figure, float]
"""A page as it is now, and the seconds for which an animation shows it."""
PDF_DPI = 96
"""Of the map alone. matplotlib keeps the map of every page in memory until the end."""


def write_pages(frames: Iterable[Frame], path: Path) -> None:
    """The file is written last, so an error or Ctrl-C leaves an older one as it was."""
    content = io.BytesIO()
    with allowing_any_script():
        if path.suffix.lower() == ".pdf":
            with PdfPages(content) as pdf:
                for figure, _ in frames:
                    pdf.savefig(figure, dpi=PDF_DPI)
        else:
            (first, *others), durations_ms = zip(*_pictures(frames), strict=True)
            timing = {"duration": list(durations_ms), "loop": 0}
            first.save(content, "GIF", save_all=True, append_images=others, **timing)
    path.write_bytes(content.getvalue())


def _pictures(frames: Iterable[Frame]) -> Iterator[tuple[Image.Image, int]]:
    for figure, seconds in frames:
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        yield picture.quantize(), round(1000 * seconds)
