"""Decorators with which a page registers what it draws and what its buttons do.

A part takes the place of a Dash callback. All the parts that a change affects are drawn in one request, so the plots
never disagree, and an error leaves them all as they were. See docs/development/architecture.md.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, TypeVar, cast

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.figures.titles import retitled
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.view import Param, View, text

Props: TypeAlias = dict[str, Any]
Action: TypeAlias = Callable[[Context, Fields], View]
Download: TypeAlias = Callable[[Context, Fields], tuple[str, bytes]]

Draw = TypeVar("Draw", bound=Callable[[Context], Props])
Act = TypeVar("Act", bound=Action)
Make = TypeVar("Make", bound=Download)

PATH = text("the path")
"""A part that follows this is drawn again when the user moves to another page."""
STORE = text("the store")
"""A part that follows this is drawn again after every action and upload."""


@dataclass(frozen=True)
class Part:
    draw: Callable[[Context], Props]
    follows: frozenset[str]
    later: bool = False


@dataclass(frozen=True)
class Page:
    """A page of the dashboard. `layout` gives its empty frame, which is filled by the parts whose ids occur in it.

    If a page `needs_data` and no data set is open, its `example` is opened. Without an example, its `start` page or the
    home page is shown instead. `marks` replace the marks that are registered with `mark`. `takes_data` returns the view
    to show when the user opens another data set while on this page. A data set of one spectrum goes to the saved
    models instead, unless the page `uses_one_spectrum`. Links to its `former_paths` open it too.
    """

    path: str
    title: str
    layout: Callable[[], Component]
    needs_data: bool = True
    example: str = ""
    marks: Mapping[str, Part] = field(default_factory=dict)
    takes_data: Action | None = None
    uses_one_spectrum: Callable[[Context], bool] = lambda context: False
    former_paths: tuple[str, ...] = ()
    start: "Page | None" = None

    @cached_property
    def parts(self) -> list[str]:
        return part_ids(self.layout())


PARTS: dict[str, Part] = {}
MARKS: dict[str, Part] = {}
ACTIONS: dict[str, Action] = {}
DOWNLOADS: dict[str, Download] = {}


def part(id_: str, follows: Iterable[Param[Any]], later: bool = False) -> Callable[[Draw], Draw]:
    """Registers a function that returns the props of the component with that id.

    It is called when its page opens, and again whenever an entry in `follows` changes. List every entry that the result
    depends on: tests/components/framework/test_follows.py checks that. A slow part can be drawn `later`, in a request
    of its own, so that it doesn't delay the others.
    """
    return lambda draw: _register(PARTS, id_, Part(_with_titles(draw), _names(follows), later), draw)


def mark(name: str, follows: Iterable[Param[Any]]) -> Callable[[Draw], Draw]:
    """Registers a function that returns data, such as the selected samples, for the scripts that draw over plots."""
    return lambda draw: _register(MARKS, name, Part(draw, _names(follows)), draw)


def action(name: str) -> Callable[[Act], Act]:
    """Registers a function that runs for a control with that `data-action`, and returns the view to show next."""
    return lambda run: _register(ACTIONS, name, cast(Action, run), run)


def download(name: str) -> Callable[[Make], Make]:
    """Registers a function that returns the file name and content for a button with that `data-download`."""
    return lambda make: _register(DOWNLOADS, name, cast(Download, make), make)


def part_ids(layout: Component) -> list[str]:
    return [id_ for id_ in html.Div(layout) if isinstance(id_, str) and id_ in PARTS]


def _with_titles(draw: Callable[[Context], Props]) -> Callable[[Context], Props]:
    """Gives any part's figure the axis titles that the user has written."""

    def drawn(context: Context) -> Props:
        props = draw(context)
        if "figure" in props:
            return props | {"figure": retitled(props["figure"], context.view[params.TITLES])}
        return props

    return drawn


def _names(follows: Iterable[Param[Any]]) -> frozenset[str]:
    return frozenset(param.name for param in (*follows, *params.STYLE))


Entry = TypeVar("Entry")
Function = TypeVar("Function")


def _register(table: dict[str, Entry], name: str, entry: Entry, function: Function) -> Function:
    if name in table:
        raise ValueError(f"{name} is already registered")
    table[name] = entry
    return function
