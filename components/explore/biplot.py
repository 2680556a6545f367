"""The biplot of the score plot's first two axes."""

from dash.development.base_component import Component

from components import params
from components.figures.biplot import biplot_figure
from components.panel import panel
from components.parts import Props, part
from components.scene import Scene


def layout() -> Component:
    return panel("biplot", "Biplot", lesson="beers-law?step=biplot")


@part("biplot-graph", follows=[*params.FIT, params.AXES, params.COLOUR])
def draw_biplot(scene: Scene) -> Props:
    return {"figure": biplot_figure(scene.samples, scene.colouring, scene.axes)}
