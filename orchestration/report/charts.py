"""Charts, as SVG to put in a page."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from orchestration.report.rows import Row

INK, FAINT, GREEN = "#1f2a2e", "#f3f5f3", "#1d7a66"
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
    with _styled():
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
        return _svg(figure)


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
    with _styled():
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


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # The browser draws the text, so a script that the default font lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _svg(figure: Figure) -> Markup:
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
