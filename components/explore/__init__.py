"""The Explore page: five linked plots."""

from dash import html
from dash.development.base_component import Component

from components.explore import biplot, loadings, pinned, scores, scree, spectra
from components.frame.workspace import workspace
from components.parts import Page


def layout() -> Component:
    along_the_axis = html.Div([spectra.layout(), loadings.layout(), scree.layout()], className="along-the-axis")
    in_the_plane = html.Div([pinned.layout(), scores.layout(), biplot.layout()], className="in-the-plane")
    return workspace("Explore", html.Div([along_the_axis, in_the_plane], id="explore"))


PAGES = (Page("/", "Explore", layout),)
