"""T² against Q, and the robust distances, with their limits."""

from dataclasses import replace

import numpy as np

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.pca.hotelling_t2_and_q import DistanceLimits, Distances
from spectral_pca.analysis.pca.outliers.flags import Flags
from spectral_pca.analysis.pca.outliers.robust import OUTLIER_RATIO
from spectral_pca.analysis.pca.samples import Role, Samples
from spectral_pca.components.figures.base import GREY, Figure, Layout, axis, caption, faded, figure
from spectral_pca.components.figures.colouring import NEW, Colouring
from spectral_pca.components.figures.markers import legend_layout, markers


def distances_figure(
    samples: Samples,
    colouring: Colouring,
    distances: Distances,
    limits: DistanceLimits,
    new_limits: DistanceLimits | None = None,
    *,
    labels: bool = False,
    log: bool = False,
) -> Figure:
    """Q against T² for all samples. The shaded box is the region within both limits for the training spectra."""
    positions, exact = np.column_stack([distances.t2, distances.q]), limits.q == 0
    new_limits = new_limits if new_limits and np.isfinite(new_limits.q) else None
    shown = np.vstack([positions[samples.plotted], *([each.t2, each.q] for each in (limits, new_limits) if each)])
    across, up = _axis_range(shown[:, 0], log), _axis_range(shown[:, 1], log and not exact)
    least = [10 ** each["range"][0] if each["type"] == "log" else 0 for each in (across, up)]
    within = {"x0": least[0], "x1": limits.t2, "y0": least[1], "y1": limits.q}
    box = {"type": "rect", "layer": "below", "fillcolor": faded(GREY, 0.09), "line": {"width": 0}, **within}
    shapes = [
        _vertical_limit("95 % T² limit", limits.t2),
        *([] if exact else [_horizontal_limit("95 % Q limit", limits.q), box]),
    ]
    if new_limits:
        shapes += [
            _vertical_limit("T² limit (new)", new_limits.t2, is_new=True),
            _horizontal_limit("Q limit (new)", new_limits.q, is_new=True),
        ]
    return figure(
        markers(samples, colouring, positions, labels),
        xaxis=axis("Hotelling's T²", zeroline=False, **across),
        yaxis=axis("Q residual", zeroline=False, **up),
        shapes=shapes,
        annotations=[caption("Q is 0 for every training spectrum") | {"x": 0, "xanchor": "left"}] if exact else [],
        meta={"flags": True, "ranges": {"xaxis": list(across["range"]), "yaxis": list(up["range"])}},
        **legend_layout(colouring),
    )


def robust_figure(samples: Samples, colouring: Colouring, flags: Flags, *, labels: bool = False) -> Figure:
    """Each training spectrum's robust distance divided by its limit, in file order, so that gradual changes show."""
    positions = np.full((len(samples), 2), np.nan)
    rows = samples.model.rows
    positions[rows] = np.column_stack([rows + 1, flags.ratio])
    across: Layout = {"type": "linear", "range": [-0.03 * rows[-1], 1.15 * rows[-1] + 2]}  # with room for the labels
    up = _axis_range(np.append(flags.ratio, [1, OUTLIER_RATIO]), log=True)
    ticks = {"ticksuffix": "×", "tickformat": ",~r"}  # without a format, a log axis writes 0.9 as 9
    fitted = replace(colouring, groups=tuple(group for group in colouring.groups if group.role == Role.FITTED))
    return figure(
        [trace for trace in markers(samples, fitted, positions, labels) if "meta" in trace],
        xaxis=axis("Sample number", zeroline=False, **across),
        yaxis=axis("Robust distance ÷ its limit", zeroline=False, **up) | ticks,
        shapes=[_horizontal_limit("Limit", 1), _horizontal_limit(f"{OUTLIER_RATIO}× the limit", OUTLIER_RATIO)],
        meta={"flags": True, "ranges": {"xaxis": list(across["range"]), "yaxis": list(up["range"])}},
        **legend_layout(fitted),
    )


def _axis_range(values: Vector, log: bool) -> Layout:
    """An axis range from zero, or from the smallest value on a log axis, to a little beyond the largest value."""
    if not log:
        top = float(values.max()) or 1
        return {"type": "linear", "range": [-0.02 * top, 1.1 * top]}
    low, high = np.log10([values[values > 0].min(), values.max()]).tolist()
    low = max(low, high - 12)
    margin = max(0.07 * (high - low), 0.1)
    return {"type": "log", "range": [low - margin, high + margin], **({"dtick": 1} if high - low > 1.5 else {})}


def _vertical_limit(name: str, x: float, is_new: bool = False) -> Layout:
    """A vertical limit. The limits for training and new spectra can be close, so their labels are at opposite ends."""
    label = {"textposition": "start" if is_new else "end", "xanchor": "right" if is_new else "left"}
    label["yanchor"] = "bottom" if is_new else "top"
    return _limit(name, label, is_new) | {"yref": "y domain", "x0": x, "x1": x, "y0": 0, "y1": 1}


def _horizontal_limit(name: str, y: float, is_new: bool = False) -> Layout:
    label = {
        "textposition": "start" if is_new else "end",
        "xanchor": "left" if is_new else "right",
        "yanchor": "bottom",
    }
    return _limit(name, label, is_new) | {"xref": "x domain", "x0": 0, "x1": 1, "y0": y, "y1": y}


def _limit(name: str, label: Layout, is_new: bool) -> Layout:
    line = {"color": NEW if is_new else GREY, "width": 1, "dash": "dot" if is_new else "dash"}
    font = {"size": 10, "color": NEW if is_new else "#7b8392"}
    return {"type": "line", "line": line, "label": {"text": name, "textangle": 0, "font": font, **label}}
