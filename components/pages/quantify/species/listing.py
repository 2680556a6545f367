"""The list of species: their names, the widths of their bands, the references that they resemble, and their uses."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.names import unused_name
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.mixtures.curve_resolution import wording
from spectral_pca.analysis.mixtures.curve_resolution.naming import given_names, typical_samples
from spectral_pca.analysis.mixtures.curve_resolution.references import Likeness, as_references
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.species.context import FIXED, NAMES, SPECIES_PARAMS, SpeciesContext
from spectral_pca.components.pages.quantify.species.results_panel import PANEL
from spectral_pca.components.widgets.controls import button, downloads, labelled, runs, text_input
from spectral_pca.components.widgets.tables import table
from spectral_pca.components.workspace.links import MIXTURES
from spectral_pca.components.workspace.results_table import class_swatch
from spectral_pca.service.access import visitor
from spectral_pca.service.store.encoding import Body

LONGEST_NAME = 40  # our choice, so that a name fits a legend


def layout() -> Component:
    return html.Section(id="species-list", className="card", **labelled("Species"))


@part("species-list", follows=SPECIES_PARAMS)
def draw_list(context: Context) -> Props:
    if not PANEL.has_results(context):
        return {"hidden": True}
    species = SpeciesContext.of(context)
    found, likenesses = species.found, species.likenesses
    if species.bands_come_later():
        widths, about_bands = ["…"] * len(species.names), "Looking for other solutions that fit equally well…"
    else:
        widths, about_bands = (
            wording.band_widths(found, species.bands),
            wording.ambiguity_sentence(found, species.bands),
        )
    rows = [
        [_name_field(index, name), width, *([_likeness(index, likenesses.get(index))] if likenesses else [])]
        for index, (name, width) in enumerate(zip(species.names, widths, strict=True))
    ]
    uses = [
        button(
            "Spectra", downloads("species-spectra"), "small", "download", title="The spectra and their bands, as CSV"
        ),
        button(
            "Amounts", downloads("species-amounts"), "small", "download", title="The amounts and their bands, as CSV"
        ),
    ]
    if visitor().may_upload:
        why = "Store these spectra, and find their amounts in other samples"
        uses.append(button("Use as references", runs("species-as-references"), "small", title=why))
    children = [
        table(["Name", "Ambiguity", *(["Most like"] if likenesses else [])], rows),
        html.Div(uses, className="row"),
        html.P(about_bands),
        html.P(wording.narrowing_sentence(found), className="muted"),
    ]
    return {"hidden": False, "children": children}


def _name_field(index: int, name: str) -> Component:
    behaviour = runs("name-species", index=index) | labelled(f"Name of species {index + 1}")
    return html.Div([class_swatch(index), text_input(behaviour, name, maxLength=LONGEST_NAME)], className="named")


def _likeness(index: int, likeness: Likeness | None) -> list[Component]:
    if likeness is None:
        return []
    takes = runs("name-species", index=index, value=likeness.name)
    cosine = html.Small(f"cosine {likeness.cosine:.3f}", title="1 means the same shape")
    return [button(likeness.name, takes, "link", title="Give the species this name"), cosine]


@action("name-species")
def name_species(context: Context, fields: Fields) -> View:
    """An empty name restores the species' number."""
    found = SpeciesContext.of(context).found
    names, samples = given_names(found, context.view[NAMES]), typical_samples(found)
    names[fields.index("index", len(samples))] = " ".join(fields.text("value").split())[:LONGEST_NAME]
    return context.view.having(NAMES, {samples[index]: name for index, name in sorted(names.items()) if name})


@action("species-as-references")
def use_as_references(context: Context, fields: Fields) -> View:
    """Spectra that are stored already, as after Back or in a second tab, are not stored again."""
    species, source = SpeciesContext.of(context), context.dataset.name
    notes = (f"These spectra were resolved from {source}, and not measured. Others may fit those mixtures as well.",)
    spectra, name = as_references(species.found, species.names, context.spectra), f"Species of {source}"
    own = visitor().recent()
    namesakes = (visitor().open(each.id) for each in own if each.name.startswith(name))
    same = (each for each in namesakes if _are_same(each.spectra, spectra))
    unused = unused_name(name, (each.name for each in own))
    stored = next(same, None) or visitor().add(unused, Body(spectra, notes))
    notify(f"Stored “{stored.name}”. Add other samples under Unknowns, or open another data set.")
    return context.view.at(MIXTURES).having(params.REFERENCES, stored.id).without(params.REFERENCE_ROWS, FIXED)


def _are_same(one: Spectra, other: Spectra) -> bool:
    return one.names == other.names and np.array_equal(one.values, other.values, equal_nan=True)
