"""The species elsewhere: in the Export menu and the report, and as variables for other plots."""

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.io.export.tables import Table
from spectral_pca.analysis.mixtures.curve_resolution import tables, wording
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import PATH
from spectral_pca.components.framework.variables import kind_and_which, variable_kind
from spectral_pca.components.pages.quantify.species.context import (
    AMOUNT,
    NAMES,
    SETTINGS,
    SPECIES_PARAMS,
    SpeciesContext,
)
from spectral_pca.components.pages.quantify.species.notebook import chapter
from spectral_pca.components.pages.quantify.species.plots import amounts_plot, spectra_plot
from spectral_pca.components.report.sections import Block, Plot, excerpts
from spectral_pca.components.workspace.links import SPECIES
from spectral_pca.components.workspace.maps import MapContext
from spectral_pca.components.workspace.recipe_words import recipe_in_words
from spectral_pca.components.workspace.topics import ExportTable, Topic, add_topic

_SPECIES_IN_A_TABLE = 6  # our choice, so that a table fits a printed page


def _has_settings(context: Context) -> bool:
    return any(context.view.text(entry) for entry in (*SETTINGS, NAMES))


def _blocks(context: Context) -> list[Block]:
    species = SpeciesContext.of(context)
    found, bands, k = species.found, species.bands, len(species.names)
    likenesses = [
        f"{species.names[index]} is most like the reference {each.name}, with a cosine of {each.cosine:.3f}."
        for index, each in species.likenesses.items()
    ]
    blocks: list[Block] = [
        f"{found.suggested.reason} {wording.methods_sentence(found)} Recipe: {recipe_in_words(context.recipe)}.",
        wording.fit_sentence(found),
        *wording.warnings_about(found),
        *found.notes,
        Plot(spectra_plot(species), f"The species' spectra. {wording.ambiguity_sentence(found, bands)}"),
        Plot(amounts_plot(species), f"The species' amounts. {wording.scale_sentence(found)}"),
        *filter(None, [" ".join(likenesses), wording.narrowing_sentence(found)]),
    ]
    if not MapContext.of(context).map:  # a list of a map's first few pixels would say nothing
        blocks += excerpts(_amounts_table(context), k, _SPECIES_IN_A_TABLE)
    return blocks


def _spectra_table(context: Context) -> Table:
    species = SpeciesContext.of(context)
    return tables.spectra_table(species.found, species.names, species.bands)


def _amounts_table(context: Context) -> Table:
    species = SpeciesContext.of(context)
    return tables.amounts_table(species.found, species.names, species.bands, context.spectra)


add_topic(
    Topic(
        "Curve resolution",
        applies=lambda context: context.has_data and (context.view.path == SPECIES or _has_settings(context)),
        follows=[PATH, params.DATA, *SETTINGS, NAMES],
        blocks=_blocks,
        tables=[
            ExportTable("species-spectra", "Species' spectra", _spectra_table),
            ExportTable("species-amounts", "Species' amounts", _amounts_table),
        ],
        pages=[SPECIES],
        repeat=chapter,
    )
)


def _names(context: Context) -> dict[str, str]:
    """Each species' name by its number, or nothing if the species can't be resolved."""
    try:
        return {str(number): name for number, name in enumerate(SpeciesContext.of(context).names, 1)}
    except UserError:
        return {}


def _offer(context: Context) -> dict[str, str]:
    is_in_use = _has_settings(context) or kind_and_which(context.view[params.COLOUR])[0] == AMOUNT
    return _names(context) if is_in_use else {}


@variable_kind(AMOUNT, "Amounts", [*SPECIES_PARAMS, params.COLOUR], _offer)
def amount(context: Context, which: str) -> Variable | None:
    return SpeciesContext.of(context).amounts_of(int(which) - 1) if which in _names(context) else None
