"""Four plots that help to choose the number of components. A click in any of them sets that number."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.pca.rank import Evidence
from spectral_pca.components.figures.base import (
    ACCENT,
    CONTRAST,
    GREY,
    HINT,
    MARGIN,
    RULE,
    Figure,
    Layout,
    axis,
    blank,
    faded,
    figure,
)

Levels: TypeAlias = Sequence[tuple[float, str]]

_FEWEST_SHOWN = 10


def cumulative_figure(fit: PcaModel, k: int, evidence: Evidence) -> Figure:
    shares = 100 * evidence.cumulative
    return _by_component(fit, k, evidence, shares, "PC1 to %{x}: %{y:.5g} %", axis("Variance (%)"))


def noise_floor_figure(fit: PcaModel, k: int, evidence: Evidence) -> Figure:
    floor = [] if evidence.noise_floor is None else [(evidence.noise_floor, "White noise")]
    variances = fit.eigenvalues[: fit.components]
    return _by_component(fit, k, evidence, variances, "PC%{x}: %{y:.3g}", log_axis("Variance", variances), floor)


def cross_validation_figure(fit: PcaModel, k: int, evidence: Evidence) -> Figure:
    if evidence.errors is None or len(evidence.errors) < 2:
        return blank("Too few spectra or wavelengths to cross-validate")
    errors = np.maximum(evidence.errors, 1e-9 * evidence.errors[0])
    y_axis = log_axis("RMS error", errors[1:])
    return _by_component(fit, k, evidence, errors[1:], "PC1 to %{x}: %{y:.3g}", y_axis, [(errors.min(), "Minimum")])


def signal_to_noise_figure(fit: PcaModel, k: int, evidence: Evidence) -> Figure:
    if (ratios := evidence.signal_to_noise) is None:
        return blank("Too few wavelengths to estimate the noise in a loading")
    return _by_component(
        fit, k, evidence, ratios, "PC%{x}: %{y:.3g}", log_axis("Signal-to-noise", ratios), [(1, "Noise")]
    )


def _by_component(
    fit: PcaModel, k: int, evidence: Evidence, values: Vector, hover: str, y_axis: Layout, levels: Levels = ()
) -> Figure:
    suggested = evidence.suggestion.components
    shown = min(max(_FEWEST_SHOWN, k + 5, suggested + 5), fit.components)
    return component_curve(values[:shown], k, suggested, hover, y_axis, levels, "components", shown)


def component_curve(
    values: Vector, k: int, suggested: int, hover: str, y_axis: Layout, levels: Levels, entry: str, shown: int
) -> Figure:
    """Plots one value for each of up to `shown` components, with the k kept ones in colour.

    `levels` are (value, name) of level lines. A click sets that `entry` of the link.
    """
    numbers = list(range(1, len(values) + 1))
    curve = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": numbers,
        "y": values.tolist(),
        "line": {"color": RULE, "width": 1.2},
        "marker": {"size": 8, "color": [ACCENT if number <= k else GREY for number in numbers]},
        "cliponaxis": False,
        "hovertemplate": f"{hover}<extra></extra>",
    }
    is_late = suggested > shown / 2  # the levels are then named on the left, away from the suggestion's line
    rules = [
        {
            "type": "scatter",
            "mode": "lines+text",
            "x": [0.4, shown + 0.6],
            "y": [float(value)] * 2,
            "line": {"color": faded(CONTRAST, 0.8), "width": 1, "dash": "dot"},
            "text": [f" {name}", ""] if is_late else ["", f"{name} "],
            "textposition": "top right" if is_late else "top left",
            "textfont": {"size": 10.5},
            "hoverinfo": "skip",
        }
        for value, name in levels
    ]
    edge = {"yref": "paper", "x0": suggested + 0.5, "x1": suggested + 0.5, "y0": 0, "y1": 1}
    label = {"x": suggested + 0.5, "yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False}
    label["xanchor"] = "right" if suggested > 0.75 * shown else "center"  # or the plot's edge would cut it
    return figure(
        [*rules, curve],
        xaxis=axis(
            "Components",
            range=[0.4, shown + 0.6],
            dtick=1 + shown // 16,
            showgrid=False,
            zeroline=False,
            fixedrange=True,
        ),
        yaxis=y_axis | {"fixedrange": True, "zeroline": False},
        shapes=[{"type": "line", "line": {"color": GREY, "width": 1, "dash": "dash"}, **edge, **HINT}],
        annotations=[{"text": f"{suggested} suggested", **label, **HINT}],
        margin=MARGIN | {"t": 20},
        meta={"sets": entry, "most": shown},
    )


def log_axis(title: str, values: Vector) -> Layout:
    """A log axis. By default Plotly labels minor ticks with their first digit alone, which is easily misread."""
    decades = np.log10(values.max() / values.min())
    ticks: Layout = {"dtick": 1 + decades // 8} if decades > 2 else {"minorloglabels": "complete", "nticks": 5}
    if 0.6 < decades <= 2:  # Plotly would label every digit, and the labels would overlap
        ticks |= {"dtick": "D2", "tickformat": "~g"}
    return axis(title, type="log", **ticks)
