"""Labels from a sample sheet that is chosen, dropped or pasted, or that was uploaded along with the spectra."""

from dataclasses import replace

import numpy as np
from dash import html
from dash.development.base_component import Component

from analysis.editing.sample_sheet import join_sample_sheet
from analysis.errors import UserError
from analysis.readers.contract import File
from analysis.wording import count, listed
from components import params
from components.controls import button, runs, runs_on_file
from components.data.card import card
from components.data.files import Member, content_of, files_of, left_out
from components.fields import Fields
from components.figures.colouring import telling_column
from components.frame.versions import stored
from components.parts import Props, action, part
from components.rows import rows_param
from components.scene import Scene
from components.view import View
from service.access import visitor

SHEET_NOTES = rows_param("sheet-notes")
"""Which of the data set's notes tell of the sample sheet that was just joined."""
MOST_UNMATCHED = 500
FILES_TRIED = 3


def layout() -> Component:
    about = (
        "A CSV or Excel table with a column of sample or file names. Its other columns become labels."
        " You can also drop it here, or paste its cells."
    )
    return card(
        "From a sample sheet",
        html.P(about, className="muted"),
        html.Div(id="sheet-offers"),
        html.Div(button("Choose a sample sheet", runs_on_file("join-sheet"), "small", "upload")),
        html.Div(id="sheet-notes", role="status"),
        id="sheet-card",
    )


@part("sheet-offers", follows=[params.DATA], later=True)
def draw_offers(scene: Scene) -> Props:
    strays = [file for file in left_out(scene, scene.dataset.refused).values() if file.is_table]
    offers = [
        html.Div(
            [
                html.P(f"{file.name} came with the spectra, and lists them."),
                button("Use it", runs("join-uploaded-sheet", place=file.place), "small primary"),
            ],
            className="callout draft",
        )
        for file in strays[:FILES_TRIED]
        if _adds_labels(scene, file)
    ]
    return {"children": offers or None}


def _adds_labels(scene: Scene, file: Member) -> bool:
    try:
        joined = join_sample_sheet(scene.spectra, content_of(scene, file), visitor().instance.settings.limits)
    except UserError:
        return False
    return len(joined.spectra.metadata) > len(scene.spectra.metadata)


@action("join-sheet")
def join_sheet(scene: Scene, fields: Fields) -> View:
    return _joined(scene, fields.file())


@action("join-uploaded-sheet")
def join_uploaded_sheet(scene: Scene, fields: Fields) -> View:
    files = files_of(scene)
    return _joined(scene, content_of(scene, files[fields.index("place", len(files))]))


def _joined(scene: Scene, file: File) -> View:
    joined = join_sample_sheet(scene.spectra, file, visitor().instance.settings.limits)
    unmatched = (
        (joined.unlabelled, f"{count(len(joined.unlabelled), 'sample')} not in {file.name[:200]}"),
        (joined.unused, f"{count(len(joined.unused), 'name')} in {file.name[:200]} that no sample has"),
    )
    notes = [joined.notes[0], *(f"{what}: {listed(names, MOST_UNMATCHED)}." for names, what in unmatched if names)]
    view = scene.view.having(params.DATA, stored(scene, joined.spectra, *notes).id)
    added = [name for name in joined.spectra.metadata if name not in scene.spectra.metadata]
    colour = telling_column(replace(joined.spectra, metadata={name: joined.spectra.metadata[name] for name in added}))
    view = view.having(params.COLOUR, colour) if colour else view
    return view.having(SHEET_NOTES, len(scene.dataset.notes) + np.arange(len(notes)))


@part("sheet-notes", follows=[params.DATA, SHEET_NOTES])
def draw_sheet_notes(scene: Scene) -> Props:
    notes = [scene.dataset.notes[place] for place in scene.view[SHEET_NOTES][:3] if place < len(scene.dataset.notes)]
    unmatched = [html.P(note, className="callout scrolls", tabIndex=0) for note in notes[1:]]
    return {"children": [html.P(notes[0]), *unmatched] if notes else None}
