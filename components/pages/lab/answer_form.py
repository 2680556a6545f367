"""The form in which a student answers. assets/pages/lab/answers.mjs saves the answers and fills in their status."""

import json
from dataclasses import asdict

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.pages.lab.cards import card, note
from spectral_pca.components.widgets.controls import Behaviour, button, field, form, select, text_input
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import answers
from spectral_pca.service.rooms.room import Room
from spectral_pca.service.rooms.unknowns import Unknowns


def answer_form(room: Room, blind: Unknowns) -> Component:
    saved = answers.saved_answers(visitor(), room.id, blind.id)
    inputs = [_field(blind, name, saved[name].answer if name in saved else "") for name in blind.samples]
    saves: Behaviour = {
        "data-answers": f"rooms/{room.id}/unknowns/{blind.id}/answers",
        "data-author": answers.author_token(visitor()),
        "data-saved": json.dumps({sample: asdict(answer) for sample, answer in saved.items()}),
    }
    footer = html.Div([button("Save", {}, "primary", type="submit"), html.P(role="status")], className="row")
    fields = form(saves, html.Div(inputs, className="answer-fields"), footer, id=f"answers-to:{blind.id}")
    task = note(f"{_task(blind)} You can change your answers until your instructor reveals the right ones.", kind="")
    return card("Your answers", task, html.Div(fields, className="padded"))


def _task(blind: Unknowns) -> str:
    if blind.choices:
        return f"Choose the {blind.asked} of each unknown."
    if blind.tolerance is not None:
        within = f"{100 * blind.tolerance:g}\N{NO-BREAK SPACE}%"
        return f"Give the {blind.asked} of each unknown. A number within {within} is right."
    return (
        f"Give the {blind.asked} of each unknown. Capitals and spaces don't matter, and a wording that isn't recognised"
        " is shown to your instructor."
    )


def _field(blind: Unknowns, name: str, answer: str) -> Component:
    status = f"status-of:{name.replace(' ', '-')}"  # a space would separate two ids
    described: Behaviour = {"aria-describedby": status}
    if blind.choices:
        control = select(described, [("", "Choose…"), *((label, label) for label in blind.choices)], answer, name=name)
    else:
        control = text_input(described, answer, name=name, maxLength=answers.LONGEST_ANSWER, enterKeyHint="next")
    return html.Div([field(name, control), html.Small(id=status)])
