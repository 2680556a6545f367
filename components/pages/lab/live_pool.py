"""Keeps a view of the pool up to date, and shows a page that waits while the pool is too small for PCA.

Each state of a pool is a data set of its own, so following the pool means moving the view from one to the next.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.editing.pooling import CONTRIBUTOR
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Page, Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.lab.cards import card, note
from spectral_pca.components.pages.lab.place import EMPTY_POOL, ROOM, back_to, only_for, room_of
from spectral_pca.components.widgets.controls import button, link_to, uploads
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.components.workspace.pool import live_badge
from spectral_pca.components.workspace.versions import view_on_version
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import pool
from spectral_pca.service.store.pools import State

PAGE = Page(EMPTY_POOL, "Pool", lambda: html.Div(id="waiting-pool", className="lab narrow"), needs_data=False)


@part("waiting-pool", follows=[STORE, ROOM, params.DATA])
def draw_waiting_page(context: Context) -> Props:
    if not (room := room_of(context)):
        return {"children": html.Div(only_for("the members of a room"), className="entrance")}
    state = pool.newest_state(visitor(), room.id)
    # The link's own state is watched, so a pool that has grown since then is opened at the first poll.
    shown = State.parse(context.view[params.DATA]) or (State(room.id, 0, 0) if state.is_filled else state)
    heading = html.Header([html.H1(f"Class pool of {room.name}"), live_badge(shown)], className="room-bar")
    title, so_far = "The pool is empty", None
    tools: list[Component | None] = []
    if state.is_filled:
        spectra = visitor().open(state.id).spectra
        title = f"{count(len(spectra), 'spectrum')} so far"
        so_far = note(f"From {listed(dict.fromkeys(spectra.metadata[CONTRIBUTOR]))}.", kind="")
        tools = [link_to("Look at the data", View("/data").having(params.DATA, state.id), className="button small")]
    if visitor().is_instructor or not room.closed:
        adds = uploads(action="contribute", form={}, fields={"room": room.id})
        tools.append(button("Add spectra", adds, "primary small", "upload"))
    why = note("PCA needs at least two different spectra. The plots appear here as soon as the pool has them.")
    return {"children": [back_to(room), heading, card(title, so_far, why, tools=tools)]}


def on_arrival(view: View) -> View:
    """What a link to a pool shows: its state without what was taken out since, or else the pool as it is now."""
    if view.path == EMPTY_POOL:
        return following(view)
    if not State.parse(view[params.DATA]):
        return view
    surviving = pool.surviving(visitor(), view[params.DATA])
    if view[params.FROZEN]:
        return _moved(view, surviving)
    with suppress(UserError):  # all that the state held has been taken out
        moved = _moved(view, surviving)
        if not (_needs_pca(view) and _refusal(moved)):
            return moved
    return following(view)


@action("follow-pool")
def follow_pool(context: Context, fields: Fields) -> View:
    return following(context.view)


def following(view: View) -> View:
    """The view on the pool as it is now. Any other view is returned as it is."""
    if earlier := State.parse(view[params.DATA]):
        state = pool.newest_state(visitor(), earlier.room)
    elif view.path == EMPTY_POOL and (room := room_of(Context(view))):
        state = pool.newest_state(visitor(), room.id)
    else:
        return view
    if not state.is_filled:
        return View(EMPTY_POOL).having(ROOM, state.room)
    start = View(EMPTY_POOL).having(ROOM, state.room).having(params.DATA, state.id).having(params.COLOUR, CONTRIBUTOR)
    moved = _moved(view, state.id) if earlier else start
    if not (_needs_pca(view) or view.path == EMPTY_POOL):
        return moved
    if _refusal(moved) and _refusal(start):
        return moved.at(EMPTY_POOL).having(ROOM, state.room)
    return _looking_as_before(view, _workable(moved.at("/") if view.path == EMPTY_POOL else moved))


def _workable(view: View) -> View:
    """The pool's range can change as the class adds to it, and then no longer hold the selected wavelengths."""
    if (pinned := view[params.PINNED]) and _refusal(view.with_entries_of(pinned, *params.RECIPE)):
        view = view.without(params.PINNED)
    if _refusal(view) and not _refusal(whole_axis := view.without(params.WAVELENGTHS)):
        notify(f"The pool now covers {Context(view).spectra.span}, so your selection of wavelengths was cleared.")
        return whole_axis
    return view_on_version(view, view[params.DATA])


def _looking_as_before(earlier: View, view: View) -> View:
    """Keeps the colours, and keeps each component pointing the way it did."""
    try:
        before = Context(_moved(earlier, pool.surviving(visitor(), earlier[params.DATA])))
        fit = PcaContext.of(before).fit
    except UserError:  # there were no plots, or too little is left of them
        return view
    after = Context(view.having(params.COLOUR, before.view[params.COLOUR] or before.colour_column or ""))
    staying = np.flatnonzero(np.isin(fit.samples, after.spectra.names))
    if not len(staying):
        return after.view
    rows = after.spectra.rows_named(fit.samples[place] for place in staying)
    return PcaContext.of(after).view_with_signs_of(replace(fit, rows=rows, scores=fit.scores[staying]))


def _moved(view: View, to: str) -> View:
    """The view on another state of its pool, with the same samples selected, excluded, held out and as references."""
    old = view[params.DATA]
    if to == old:
        return view

    def with_new_rows(link: View) -> View:
        for param in params.ROWS:
            rows = pool.carry_rows(visitor(), old, to, link[param].tolist())
            link = link.having(param, np.array(rows, dtype=np.intp))
        return link

    pinned = view[params.PINNED]
    return with_new_rows(view).having(params.DATA, to).having(params.PINNED, pinned and with_new_rows(pinned))


def _needs_pca(view: View) -> bool:
    return view.path == "/" or view.path.startswith("/diagnose")


def _refusal(view: View) -> UserError | None:
    """Why the view's PCA can't be fitted, if it can't."""
    try:
        len(PcaContext.of(Context(view)).samples)
    except UserError as error:
        return error
    return None
