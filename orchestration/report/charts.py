"""A price over time, as SVG to put in a page."""

import io
from collections.abc import Sequence
from datetime import datetime

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from orchestration.report.rows import Row

INK, FAINT, GREEN = "#1f2a2e", "#f3f5f3", "#1d7a66"

_STYLE = {
    # Text stays text, in the page's own font.
    "svg.fonttype": "none",
    "svg.hashsalt": "winnow",
    "font.size": 9,
}


def price_steps(periods: Sequence[Row], known_until: datetime) -> Markup:
    """One object's rows of `price_history`, oldest first."""
    start, end = periods[0]["valid_from"], max(known_until, periods[-1]["valid_from"])
    # Each stretch runs on into the step after it. NaN lifts the pen.
    lines: dict[str, list[tuple[float, float]]] = {"solid": [], "dotted": []}
    for period, after in zip(periods, [*periods[1:], None], strict=True):
        corners = [(period["valid_from"], period), (period["valid_to"] or end, period)]
        if after and after["valid_from"] == period["valid_to"]:
            corners.append((after["valid_from"], after))
        points = [((at - start) / (end - start), float(row["price"])) for at, row in corners]
        style = "dotted" if period["availability"] == "OutOfStock" else "solid"
        lines[style] += [*points, (np.nan, np.nan)]
    time_format = "%Y-%m-%d" if (end - start).days else "%Y-%m-%d %H:%M"
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(3.6, 1.4))
        axes = figure.add_axes((0.19, 0.16, 0.79, 0.8), facecolor=FAINT)
        for style, points in lines.items():
            axes.plot(*np.transpose(points), color=GREEN, linestyle=style, linewidth=1.8)
        axes.plot(1, float(periods[-1]["price"]), "o", color=GREEN, markersize=4)
        axes.set_xticks([0, 1], [start.strftime(time_format), end.strftime(time_format)])
        for label, side in zip(axes.get_xticklabels(), ("left", "right"), strict=True):
            label.set(horizontalalignment=side)
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter("{x:,.10g}")
        axes.margins(0.03, 0.15)
        axes.tick_params(length=0, labelcolor=INK, labelsize=8)
        axes.grid(axis="y", color="white", linewidth=1.5)
        axes.spines[:].set_visible(False)
        return _svg(figure)


def _svg(figure: Figure) -> Markup:
    drawn = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(drawn, format="svg", metadata=metadata)
    svg = drawn.getvalue()
    return Markup(svg[svg.index("<svg") :])
