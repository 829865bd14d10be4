"""One figure style. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# A colour means the same thing in every figure.
BLUE = "#0072b2"  # the main series; in sample; training rows
ORANGE = "#d55e00"  # the champion; out of sample; test rows; overfit
GREEN = "#009e73"  # a real edge
GOLD = "#e69f00"  # purged rows; a third series
PURPLE = "#cc79a7"  # embargoed rows; a fourth series
SKY = "#56b4e9"
GREY = "#9aa3ab"  # the crowd of trials; noise
INK = "#26303a"  # text, axes and reference lines
GRID = "#e3e7ea"

# Narrow figures with large type stay readable at phone width.
STYLE: dict[Any, Any] = {
    "figure.figsize": (6.0, 3.6),
    "figure.constrained_layout.use": True,
    "font.size": 11.5,
    "text.color": INK,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, GOLD, PURPLE, SKY]})",
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": INK,
    "ytick.color": INK,
    "lines.linewidth": 1.8,
    "legend.frameon": False,
    "legend.fontsize": 10.5,
    "svg.hashsalt": "overfit",
}


def use_style() -> None:
    """Apply the book's style to every later matplotlib figure."""
    import matplotlib

    matplotlib.rcParams.update(STYLE)


@contextmanager
def canvas(ax: "Axes | None" = None) -> Iterator["Axes"]:
    """Draw in the book's style, on `ax` or on a new figure, leaving the user's settings alone."""
    import matplotlib.pyplot as plt

    # rc_context restores `interactive`, so the backend must switch it on before we enter.
    plt.get_backend()
    with plt.rc_context(STYLE):
        yield plt.subplots()[1] if ax is None else ax
