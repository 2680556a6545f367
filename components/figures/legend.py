"""Entries of a legend that no drawn trace provides."""

from spectral_pca.components.figures.base import Trace, escaped


def line_entry(name: str, colour: str, width: float = 1.6, dash: str = "solid") -> Trace:
    return _entry(name) | {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}


def square_entry(name: str, colour: str) -> Trace:
    return _entry(name) | {"mode": "markers", "marker": {"symbol": "square", "color": colour, "size": 9}}


def _entry(name: str) -> Trace:
    return {"type": "scatter", "x": [None], "y": [None], "name": escaped(name)}
