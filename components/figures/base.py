"""What all figures share.

A figure is drawn for a white page, and the style sheet recolours its text for the dark theme. Its `meta` tells the
browser's scripts how to link it to the other plots: see docs/development/architecture.md.
"""

import base64
import html
import textwrap
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import percent
from spectral_pca.analysis.pca.model import PcaModel

Figure: TypeAlias = dict[str, Any]
Trace: TypeAlias = dict[str, Any]
Layout: TypeAlias = dict[str, Any]

INK = "#3d4451"
GREY = "#8a919e"
ACCENT = "#3b6fe0"
CONTRAST = "#e0662b"
CLEAR = "rgba(0,0,0,0)"
GRID = "rgba(128,136,150,0.16)"
RULE = "rgba(128,136,150,0.55)"
MARGIN = {"l": 62, "r": 14, "t": 6, "b": 38}
HINT = {"name": "hint"}  # marks an annotation, a shape or a trace that a saved figure leaves out
FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
_SINGLE_RANGE = 1e30  # single precision spans 1e±38, which leaves all its digits to the smaller values of an array


def figure(traces: list[Trace], **layout: Any) -> Figure:
    defaults = {
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"family": FONT, "size": 11, "color": INK},
        "margin": MARGIN,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#232833", "bordercolor": "#232833", "font": {"family": FONT, "color": "white"}},
        "dragmode": False,
        "showlegend": False,
    }
    return {"data": traces, "layout": defaults | layout}


def axis(title: str = "", width: int = 60, **more: Any) -> Layout:
    """An axis in the common style. `title` is plain text, and is wrapped after `width` characters."""
    return {
        "title": {"text": wrapped(title, width), "standoff": 7, "font": {"size": 11.5}},
        "type": "linear",
        "gridcolor": GRID,
        "zerolinecolor": RULE,
        "zerolinewidth": 1,
        "exponentformat": "power",
        "tickfont": {"size": 10.5},
        "ticklabeloverflow": "allow",  # otherwise Plotly measures every label at every redraw
    } | more


def wavelength_axis(spectra: Spectra, **more: Any) -> Layout:
    """The whole axis of the spectra, in its usual direction."""
    ends = [float(spectra.x[0]), float(spectra.x[-1])]
    shown = ends[::-1] if spectra.x_quantity.runs_high_to_low else ends
    return axis(spectra.x_quantity.title, range=shown, zeroline=False, exponentformat="none") | more


def component_title(model: PcaModel, component: int) -> str:
    return f"PC{component + 1} ({percent(model.explained[component])})"


def legend_above() -> Layout:
    return {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "bgcolor": CLEAR, "font": {"size": 10.5}}


def legend_beside() -> Layout:
    return {"font": {"size": 10.5}, "bgcolor": CLEAR, "x": 1.01, "itemdoubleclick": False, "itemsizing": "constant"}


def caption(text: str) -> Layout:
    """A small remark in the top right corner of the plot. Saving a figure offers it for the caption instead."""
    place = {"xref": "paper", "yref": "paper", "x": 1, "y": 1, "xanchor": "right", "yanchor": "top"}
    return {"text": escaped(text), "showarrow": False, "font": {"size": 10}, "opacity": 0.85, **place, **HINT}


def blank(text: str = "") -> Figure:
    """An empty figure with a message that says why it is empty."""
    middle = {"x": 0.5, "y": 0.5, "xanchor": "center", "yanchor": "middle", "font": {"size": 12}}
    return figure([], xaxis={"visible": False}, yaxis={"visible": False}, annotations=[caption(text) | middle])


def line(x: Vector, y: Vector, name: str, colour: str, width: float = 1.6, dash: str = "solid") -> Trace:
    """One curve, broken at each NaN. A value with NaN on both sides is drawn as a dot."""
    trace = {
        "type": "scatter",
        "mode": "lines",
        "x": packed(x),
        "y": packed(y),
        "name": escaped(name),
        "line": {"color": colour, "width": width, "dash": dash},
        "hovertemplate": "%{y:.4g}<extra></extra>",
    }
    present = np.concatenate([[False], ~np.isnan(y), [False]])
    if (isolated := present[1:-1] & ~present[:-2] & ~present[2:]).any():
        marker = {"color": colour, "size": packed(5 * isolated), "opacity": 1, "line": {"width": 0}}
        trace |= {"mode": "lines+markers", "marker": marker}
    return trace


def band(x: Vector, low: Vector, high: Vector, colour: str, opacity: float = 0.18) -> Trace:
    """The area between two curves, broken where either is NaN."""
    edges = np.flatnonzero(np.diff(~np.isnan(low + high), prepend=False, append=False)).reshape(-1, 2)
    outline = [
        np.concatenate([np.empty(0), *(np.r_[below[a:b], above[a:b][::-1], np.nan] for a, b in edges)])
        for below, above in ((x, x), (low, high))
    ]
    return {
        "type": "scatter",
        "mode": "none",
        "x": packed(outline[0]),
        "y": packed(outline[1]),
        "fill": "toself",
        "fillcolor": faded(colour, opacity),
        "hoverinfo": "skip",
        "showlegend": False,
    }


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def packed(values: ArrayLike) -> dict[str, str]:
    """A vector or matrix as Plotly's base64 array.

    Single precision is finer than any screen, so double is used only for numbers that are too large or small for it,
    or that differ only in their last digits, as time stamps do.
    """
    array = np.asarray(values, dtype=float)
    finite = array[np.isfinite(array)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0, 0)
    largest = max(-low, high)
    is_extreme = largest > 0 and not 1 / _SINGLE_RANGE < largest < _SINGLE_RANGE
    dtype = "f8" if is_extreme or 0 < high - low < 1e-3 * largest else "f4"
    shape = {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": dtype, "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode(), **shape}


@lru_cache(maxsize=256)  # most titles are the same at every refit
def wrapped(text: str, width: int) -> str:
    return "<br>".join(map(escaped, textwrap.wrap(text, width)))


def escaped(text: str) -> str:
    """Plotly renders some HTML tags in any text, so users' text has to pass through here."""
    return html.escape(text, quote=False)
