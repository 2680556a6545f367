"""Curve resolution's chapter of the exported notebook."""

from spectral_pca.analysis.io.export.aligned import aligned_csv
from spectral_pca.components.framework.context import Context
from spectral_pca.components.pages.quantify.species.context import (
    FILE_ORDER,
    SpeciesContext,
)
from spectral_pca.components.report.notebook import Chapter, estimator

_KNOWN = "known.csv"

_AMOUNTS = """\
fitted = scores.index[scores["Role"] == "fitted"]
species_amounts = pd.DataFrame(mcr.amounts_, index=fitted, columns=species)
species_amounts"""

_SPECTRA_PLOT = """\
axis = pd.Index(mcr.x_, name=escaped(spectra.x_quantity.label))
species_spectra = pd.DataFrame(mcr.components_.T, index=axis, columns=species)
labels = {"value": escaped(spectra.y_quantity.label), "variable": "Species"}
px.line(species_spectra.rename(columns=escaped), labels=labels, title="Spectra of the species", render_mode="svg")"""


def chapter(context: Context) -> Chapter:
    species = SpeciesContext.of(context)
    model = estimator(
        "MCR",
        species.found.preprocessor.recipe,
        len(species.names),
        non_negative=species.settings.non_negative,
        closure=species.settings.closure or None,
        unimodal=species.settings.unimodal or None,
        order_by=species.series or FILE_ORDER,
    )
    lines, files = [f"species = {list(species.names)!r}", f"mcr = {model}"], {}
    if species.fixed and species.references:
        references = species.references.spectra
        files[_KNOWN] = aligned_csv(references.take(references.rows_named(species.fixed)))
        lines.append(f"mcr.set_params(known=sp.read({_KNOWN!r}))")
    lines += ["mcr.fit(spectra, exclude=left_out)", "mcr.lack_of_fit_"]
    reverse = '.update_xaxes(autorange="reversed")' if context.spectra.x_quantity.runs_high_to_low else ""
    return Chapter("Curve resolution", ["\n".join(lines), _AMOUNTS, _SPECTRA_PLOT + reverse], files=files)
