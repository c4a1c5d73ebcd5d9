"""Box plots, as SVG to put in a page."""

import io
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from orchestration.report.rows import Row

INK, FAINT = "#1f2a2e", "#f3f5f3"
FILLS = {"precision": "#8fcfbf", "recall": "#f3c77b"}
NAME_CHARACTERS = 44

_STYLE = {
    # Text stays text, in the page's own font, and a `$` in it is no formula.
    "svg.fonttype": "none",
    "text.parse_math": False,
    "svg.hashsalt": "winnow",
    "font.size": 9,
    "axes.titlesize": 10,
}


def box_plots(groups: Sequence[Row]) -> Markup:
    """A row for each group's `name`, with its lists `precision` and `recall` side by side."""
    names = [f"{group['name'][:NAME_CHARACTERS]}  (n={len(group['recall']):,})" for group in groups]
    height, left = 0.7 + 0.32 * len(groups), max(0.25, 0.0078 * max(map(len, names)))
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # The browser draws the text, so a script that the default font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(10.5, height))
        figure.subplots_adjust(left, 0.33 / height, 0.99, 1 - 0.33 / height, wspace=0.12)
        panels = figure.subplots(1, 2)
        for axes, (measure, fill) in zip(panels, FILLS.items(), strict=True):
            axes.boxplot(
                [group[measure] for group in groups],
                orientation="horizontal",
                widths=0.6,
                patch_artist=True,
                showmeans=True,
                boxprops={"facecolor": fill, "edgecolor": INK, "linewidth": 0.7},
                medianprops={"color": INK, "linewidth": 2},
                meanprops={"marker": "D", "ms": 5, "mfc": "white", "mec": INK},
                flierprops={"marker": "o", "ms": 3, "mfc": INK, "mec": "none", "alpha": 0.4},
            )
            for line in axes.lines:
                _drop_repeated_points(line)
            axes.set(title=measure.capitalize(), xlim=(-0.03, 1.03), ylim=(len(groups) + 0.6, 0.4))
            axes.set_yticks(range(1, len(groups) + 1), names)
            axes.tick_params(length=0, labelleft=axes is panels[0], labelcolor=INK)
            axes.set_facecolor(FAINT)
            axes.grid(axis="x", color="white", linewidth=1.5)
            axes.spines[:].set_visible(False)
        drawn = io.StringIO()
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawn, format="svg", metadata=metadata)
    svg = drawn.getvalue()
    return Markup(svg[svg.index("<svg") :])


def _drop_repeated_points(line: Line2D) -> None:
    """Thousands of outliers fall on the same few spots, and each would be an element."""
    if line.get_marker() == "o":
        points = np.unique(np.round(np.asarray(line.get_xydata()), 2), axis=0)
        line.set_data(points[:, 0], points[:, 1])
