"""The layout of a tab with several views, as Identify and Quantify are: a switch, menus beside it, and a body."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import Page, Part, Props
from spectral_pca.components.framework.view import Param, View
from spectral_pca.components.widgets.controls import labelled
from spectral_pca.components.widgets.view_switch import Views, view_switch
from spectral_pca.components.workspace import pca_params
from spectral_pca.components.workspace.reopening import reopened

_OF_THE_DATA_SET: tuple[Param[Any], ...] = (
    *params.RECIPE,
    pca_params.FLIPS,
    pca_params.COMPONENTS,
    pca_params.AXES,
    pca_params.ADDED_LOADINGS,
    *pca_params.FREE_AXES,
    params.COLOUR,
    params.BANDS,
)


@dataclass(frozen=True)
class Tab:
    """The entries in `kept` stay when another data set opens."""

    title: str
    views: Views
    kept: tuple[Param[Any], ...]

    def switch(self, path: str, *controls: Component) -> Component:
        return view_switch(self.title, self.views, path, *controls)

    def page(self, path: str, controls: Callable[[], list[Component]], body: Callable[[], list[Component]]) -> Page:
        """The page's element has the parts of its path as CSS classes."""
        title = self.views[path][0]

        def layout() -> Component:
            heading = html.H1(f"{self.title}: {title}", className="unseen")
            classes = " ".join(["method-view", "tab-view", *path.strip("/").split("/")])
            return html.Div([heading, self.switch(path, *controls()), *body()], className=classes)

        selection = Part(_selection, frozenset({params.SELECTED.name}))
        return Page(
            path,
            title,
            layout,
            needs_data=False,
            marks={"selection": selection},
            takes_data=self._open,
            uses_one_spectrum=lambda context: True,
        )

    def _open(self, context: Context, fields: Fields) -> View:
        """Opens another data set with the recipe that it last had. Models and references stay open."""
        view, last = context.view, reopened(fields.text("id"))
        own_references = view[params.REFERENCES] != f"{view[params.DATA]}-references"  # an example's close with it
        kept = view.only(*self.kept, *([params.REFERENCES] if own_references else []))
        return kept.with_entries_of(last, params.DATA, *_OF_THE_DATA_SET)


def captioned(caption: str, control: Component) -> Component:
    return html.Div([html.Span(caption), control], className="field captioned", role="group", **labelled(caption))


def selected_data_rows(context: Context) -> Indices:
    """The selected rows of the open data set, without any unknowns."""
    rows = context.view[params.SELECTED]
    return rows[rows < len(context.spectra)] if context.has_data else rows[:0]


def _selection(context: Context) -> Props:
    return {"rows": context.view[params.SELECTED].tolist(), "lines": []}
