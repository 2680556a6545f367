"""Predicted values with their intervals, over the range that was calibrated."""

import numpy as np

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.regression.model import Predictions
from spectral_pca.components.figures.base import (
    ACCENT,
    GREY,
    Figure,
    Trace,
    axis,
    band,
    escaped,
    figure,
    legend_above,
    packed,
)
from spectral_pca.components.figures.colouring import NEW
from spectral_pca.components.figures.markers import MOST_IN_SVG
from spectral_pca.components.figures.names import shortened_names

MOST_NAMED = 12  # our choice, so that the names fit under the axis


def predictions_figure(found: Predictions, rows: Indices) -> Figure:
    """`rows` are the samples' row numbers in the selection. A value that is not to be trusted has no interval."""
    calibration, total, warnings = found.calibration, len(found.samples), found.warnings
    ends = np.array([0.5, total + 0.5])
    low, high = (np.full(2, end) for end in calibration.span)
    traces = [band(ends, low, high, GREY, 0.14) | {"name": "Calibrated range", "showlegend": True, "legendrank": 2000}]

    def points(places: Indices, name: str, **marker: str) -> Trace:
        return {
            "type": "scattergl" if total > MOST_IN_SVG else "scatter",
            "mode": "markers",
            "x": packed(places + 1),
            "y": packed(found.value[places]),
            "name": name,
            "marker": {"size": 8 if total <= MOST_IN_SVG else 4, **marker},
            "customdata": [
                f"<b>{escaped(found.samples[at])}</b><br>{escaped(found.in_words(at))}<br>{warnings[at]}"
                for at in places
            ],
            "hovertemplate": "%{customdata}<extra></extra>",
            "meta": {"rows": rows[places].tolist()},
        }

    is_sound = found.in_model & found.in_range
    if is_sound.any():
        bars = {"type": "constant", "value": calibration.half_width, "thickness": 1, "width": 0}
        traces.append(points(np.flatnonzero(is_sound), "With its 95 % interval", color=ACCENT) | {"error_y": bars})
    if not is_sound.all():
        traces.append(points(np.flatnonzero(~is_sound), "Not to be trusted", color=NEW, symbol="x"))
    across = axis("Sample", range=ends.tolist(), showgrid=False, zeroline=False)
    if total <= MOST_NAMED:
        names = list(map(escaped, shortened_names(found.samples)))
        across |= {"tickvals": list(range(1, total + 1)), "ticktext": names, "automargin": True}
    up = axis(f"Predicted {calibration.title}", width=36, zeroline=False)
    return figure(traces, xaxis=across, yaxis=up, showlegend=True, legend=legend_above())
