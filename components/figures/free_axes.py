"""Any two variables against each other, as in a kinetic trace, a Beer's-law plot or a control chart."""

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.pca.ellipses import confidence_ellipse
from spectral_pca.analysis.pca.samples import Role, Samples
from spectral_pca.components.figures.base import GREY, MARGIN, Figure, Trace, axis, blank, caption, figure
from spectral_pca.components.figures.colouring import NEW, Colouring
from spectral_pca.components.figures.markers import Joining, joining_lines, legend_layout, markers, remarks_on_labels
from spectral_pca.components.figures.scores import outline


def free_axes_figure(
    samples: Samples,
    colouring: Colouring,
    x: Variable,
    y: Variable,
    *,
    joining: Joining | None = None,
    labels: bool = False,
    ellipses: bool = False,
    trend: bool = False,
    legend: bool = True,
) -> Figure:
    """y against x, with any limits that they have. `trend` adds the least-squares line of the fitted samples."""
    positions = np.column_stack([x.values, y.values])
    drawn = samples.plotted & np.isfinite(positions).all(axis=1)
    if not drawn.any():
        return blank("No sample has a value on both axes")
    limits, remarks = _limits(positions[drawn], x, y)
    traces = joining_lines(samples, colouring, positions, joining) + limits
    for group in colouring.classes if ellipses else []:
        traces += outline(confidence_ellipse(positions[group.rows[drawn[group.rows]]]), group.colour, filled=True)
    if trend:
        line, equation = _trend(positions[drawn & (samples.roles == Role.FITTED)])
        traces += line
        remarks.append(equation)
    if missing := int(np.sum(samples.plotted & ~drawn)):
        remarks.append(f"{missing:,} without a value not shown")
    above = caption(". ".join(remarks)) | {"x": 0, "xanchor": "left", "yanchor": "bottom"}
    return figure(
        [*traces, *markers(samples, colouring, positions, labels)],
        xaxis=axis(x.title, zeroline=False, exponentformat="none" if x.is_measured else "power"),
        yaxis=axis(y.title, width=40, zeroline=False),
        annotations=[*([above] if remarks else []), *remarks_on_labels(samples, labels)],
        margin=MARGIN | {"t": 20} if remarks else MARGIN,
        **legend_layout(colouring, legend),
    )


def _limits(positions: Matrix, x: Variable, y: Variable) -> tuple[list[Trace], list[str]]:
    """The lines, and their key, which stands above the plot because a label on a line could cover points.

    Each limit is a trace and not a shape, so that the axes make room for it.
    """
    limits = [
        (place, value, is_new)
        for place, each in enumerate((x, y))
        for is_new, value in ((False, each.limit), (True, each.new_limit))
        if value and np.isfinite(value)
    ]
    extent = np.array([positions.min(axis=0), positions.max(axis=0)])
    for place, value, _ in limits:
        extent[:, place] = min(extent[0, place], value), max(extent[1, place], value)
    traces, key = [], []
    for place, value, is_new in limits:
        ends = extent.copy()
        ends[:, place] = value
        [trace] = outline(ends, NEW if is_new else GREY, dash="dot" if is_new else "dash")
        traces.append(trace)
        key.append("Dotted: limit for new spectra" if is_new else "Dashed: 95 % limit")
    return traces, list(dict.fromkeys(key))


def _trend(positions: Matrix) -> tuple[list[Trace], str]:
    """The straight line through the points, and its equation."""
    x, y = positions.T
    if not (len(x) and np.ptp(x) and np.ptp(y)):
        return [], "A line needs points that differ in x and in y"
    from scipy.stats import linregress  # slow to import

    fit = linregress(x, y)
    ends: Vector = np.array([x.min(), x.max()])
    equation = f"y = {fit.slope:.4g} x {'-' if fit.intercept < 0 else '+'} {abs(fit.intercept):.4g}"
    line = outline(np.column_stack([ends, fit.intercept + fit.slope * ends]), GREY)
    return line, f"{equation}, R² = {fit.rvalue**2:.4f}".replace("-", "−")
