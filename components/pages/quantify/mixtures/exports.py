"""The references and their amounts, in the Export menu and the report, and as variables for other plots."""

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.io.export.tables import Table
from spectral_pca.analysis.mixtures import tables
from spectral_pca.analysis.mixtures.wording import background_sentence, with_margins
from spectral_pca.components.figures.amounts import comparison_figure
from spectral_pca.components.figures.maps import map_figure
from spectral_pca.components.figures.numerals import significant_figures
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.variables import variable_kind
from spectral_pca.components.pages.quantify.mixtures.context import MATCH_PARAMS, MixtureContext
from spectral_pca.components.report.sections import MOST_ROWS, Block, Plot, excerpt
from spectral_pca.components.workspace.links import MIXTURES
from spectral_pca.components.workspace.maps import MapContext
from spectral_pca.components.workspace.named_spectra import chosen_unknowns, has_references
from spectral_pca.components.workspace.recipe_words import recipe_in_words
from spectral_pca.components.workspace.topics import ExportTable, Topic, add_topic

_REFERENCES_IN_A_TABLE = 4  # our choice, so that a table fits a printed page
_MOST_IMAGES = 12  # our choice, so that a large library of references doesn't fill the report


def _blocks(context: Context) -> list[Block]:
    mixtures = MixtureContext.of(context)
    found, names = mixtures.match, [each.name for each in mixtures.match.references]
    blocks: list[Block] = [
        f"References: {mixtures.required_references.name}. Recipe: {recipe_in_words(context.recipe)}.",
        *(f"{each.name}: {each.answer}. {each.reason}" for each in found.references[:MOST_ROWS]),
        *found.warnings,
        "Amounts are multiples of each reference spectrum, with 95 % confidence intervals."
        f" {background_sentence(found)}",
    ]
    pixels = MapContext.of(context).pixels
    is_listed = not pixels or chosen_unknowns(context)  # a list of a map's first few pixels would say nothing
    for start in range(0, min(len(names), MOST_ROWS) if is_listed else 0, _REFERENCES_IN_A_TABLE):
        shown = range(len(names))[start : start + _REFERENCES_IN_A_TABLE]
        columns = [found.samples, *(with_margins(found.fit, index) for index in shown), 100 * found.fit.residual_shares]
        header = ["Sample", *(names[index] for index in shown), "Residual (%)"]
        blocks.append(excerpt((header, zip(*columns, strict=True))))
    for name, comparison in mixtures.comparisons.items():
        error = significant_figures(comparison.rmse, 2)
        caption = f"{name} against {comparison.column}. The root mean square error is {error}."
        blocks.append(Plot(comparison_figure(found, names.index(name), comparison), caption))
    if pixels:
        for index, name in enumerate(names[:_MOST_IMAGES]):
            image = map_figure(pixels, mixtures.amounts_of(index))
            blocks.append(Plot(image, f"The amount of {name} at each position."))
    return blocks


def _references_table(context: Context) -> Table:
    mixtures = MixtureContext.of(context)
    return tables.references_table(mixtures.match, mixtures.comparisons)


add_topic(
    Topic(
        "Amounts from reference spectra",
        applies=lambda context: context.has_data and has_references(context.view),
        follows=[params.DATA, params.REFERENCES, params.REFERENCE_ROWS],
        blocks=_blocks,
        tables=[
            ExportTable("amounts", "Amounts", lambda context: tables.amounts_table(MixtureContext.of(context).match)),
            ExportTable("references", "References", _references_table),
        ],
        pages=[MIXTURES],
    )
)


def _offer(context: Context) -> dict[str, str]:
    try:
        references = MixtureContext.of(context).references
    except UserError:
        return {}
    return {name: f"Amount of {name}" for name in references.spectra.names} if references else {}


@variable_kind("reference", "From references", MATCH_PARAMS, _offer)
def amount(context: Context, which: str) -> Variable | None:
    names = list(_offer(context))
    try:
        return MixtureContext.of(context).amounts_of(names.index(which)) if which in names else None
    except UserError:  # the view of the references says why, and other plots carry on without it
        return None
