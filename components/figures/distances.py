"""T² against Q, with their limits."""

import numpy as np

from analysis.arrays import Vector
from analysis.distances import Distances
from analysis.samples import Samples
from components.figures.base import GREY, Figure, Layout, axis, caption, faded, figure
from components.figures.colouring import Colouring
from components.figures.markers import key_to, markers


def distances_figure(
    samples: Samples, colouring: Colouring, apart: Distances, *, labels: bool = False, log: bool = False
) -> Figure:
    """`apart` holds all the samples. The box in the corner is within both limits."""
    positions, exact = np.column_stack([apart.t2, apart.q]), apart.q_limit == 0
    shown = positions[samples.plotted]
    across = _scale(np.append(shown[:, 0], apart.t2_limit), log)
    up = _scale(np.append(shown[:, 1], apart.q_limit), log and not exact)
    least = [10 ** each["range"][0] if each["type"] == "log" else 0 for each in (across, up)]
    within = {"x0": least[0], "x1": apart.t2_limit, "y0": least[1], "y1": apart.q_limit}
    shapes = [
        {"type": "rect", "layer": "below", "fillcolor": faded(GREY, 0.09), "line": {"width": 0}, **within},
        _limit("T² limit", yref="y domain", x0=apart.t2_limit, x1=apart.t2_limit, y0=0, y1=1),
        _limit("Q limit", xref="x domain", x0=0, x1=1, y0=apart.q_limit, y1=apart.q_limit),
    ]
    return figure(
        markers(samples, colouring, positions, labels),
        xaxis=axis("Hotelling's T²", zeroline=False, **across),
        yaxis=axis("Q residual", zeroline=False, **up),
        shapes=shapes[1:2] if exact else shapes,
        annotations=[caption("Q is 0 for every fitted spectrum") | {"x": 0, "xanchor": "left"}] if exact else [],
        meta={"flags": True, "ranges": {"xaxis": list(across["range"]), "yaxis": list(up["range"])}},
        **key_to(colouring),
    )


def _scale(values: Vector, log: bool) -> Layout:
    """From nought, or from the least value, to beyond both the limit and the furthest sample."""
    if not log:
        top = float(values.max()) or 1
        return {"type": "linear", "range": [-0.02 * top, 1.1 * top]}
    low, high = np.log10([values[values > 0].min(), values.max()]).tolist()
    low = max(low, high - 12)
    margin = max(0.07 * (high - low), 0.1)
    return {"type": "log", "range": [low - margin, high + margin], **({"dtick": 1} if high - low > 1.5 else {})}


def _limit(name: str, **place: object) -> Layout:
    corner = {"xanchor": "left", "yanchor": "top"} if "yref" in place else {"xanchor": "right", "yanchor": "bottom"}
    label = {"text": name, "textposition": "end", "textangle": 0, **corner, "font": {"size": 10, "color": "#7b8392"}}
    return {"type": "line", "line": {"color": GREY, "width": 1, "dash": "dash"}, "label": label, **place}
