"""Follows a room's pool as it changes. Each state is a data set of its own, so the view moves from one to the next."""

from dataclasses import replace

import numpy as np
from dash import html
from dash.development.base_component import Component

from components import params
from components.controls import polls
from components.fields import Fields
from components.parts import Props, action, part
from components.scene import Scene
from components.view import View
from service.access import visitor
from service.rooms import pool
from service.store.pools import State


def pool_badge() -> Component:
    return html.Span(id="pool-badge")


@part("pool-badge", follows=[params.DATA, params.FROZEN])
def draw_badge(scene: Scene) -> Props:
    if not State.parse(scene.dataset.id) or scene.view[params.FROZEN]:
        return {"children": None, "hidden": True}
    title = "New contributions appear by themselves."
    return {"children": html.Span("Live", className="badge good", title=title, **polls("follow-pool")), "hidden": False}


def surviving(view: View) -> View:
    """The view without any contribution that has been taken out since its link was made."""
    return _moved(view, pool.surviving(visitor(), view[params.DATA])) if view[params.DATA] else view


@action("follow-pool")
def follow_pool(scene: Scene, fields: Fields) -> View:
    """The same samples stay selected and excluded, and the cloud keeps pointing the way it did."""
    before = Scene(surviving(scene.view))
    if not (newer := pool.newer(visitor(), before.view[params.DATA])):
        return before.view
    after = Scene(_moved(before.view, newer))
    staying = np.flatnonzero(np.isin(before.fit.samples, after.spectra.names))
    rows = after.spectra.rows_named(before.fit.samples[place] for place in staying)
    return after.steadied(replace(before.fit, rows=rows, scores=before.fit.scores[staying]))


def _moved(view: View, to: str) -> View:
    old = view[params.DATA]
    if to == old:
        return view

    def carried(rows_in: View) -> View:
        for param in (params.SELECTED, params.EXCLUDED, params.HELD_OUT):
            rows = pool.carry_rows(visitor(), old, to, rows_in[param].tolist())
            rows_in = rows_in.having(param, np.array(rows, dtype=np.intp))
        return rows_in

    pinned = view[params.PINNED]
    return carried(view).having(params.DATA, to).having(params.PINNED, pinned and carried(pinned))
