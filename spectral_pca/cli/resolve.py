"""`spectral-pca resolve`: the spectra and amounts of the species in mixtures, without references."""

from collections.abc import Iterator
from typing import Any

import click

from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.wording import number
from spectral_pca.analysis.io.paths import load_new_spectra
from spectral_pca.analysis.mixtures import curve_resolution
from spectral_pca.analysis.mixtures.curve_resolution import Resolved, Settings, wording
from spectral_pca.analysis.mixtures.curve_resolution.ambiguity import Ambiguity
from spectral_pca.cli.answer import Answer, table
from spectral_pca.cli.inputs import RecipeOptions, load_spectra_and_recipe, with_recipe
from spectral_pca.cli.options import PATH, Paths, with_files_and_json


@click.command()
@with_files_and_json
@with_recipe
@click.option("--species", type=int, metavar="K", help="How many species. By default, as many as the spectra show.")
@click.option(
    "--non-negative/--allow-negative",
    default=None,
    help="Whether the species' spectra are non-negative. By default they are, unless the data are clearly negative.",
)
@click.option("--closure", is_flag=True, help="Each sample's amounts sum to 1.")
@click.option("--unimodal", is_flag=True, help="Each species' amount has one maximum along the series.")
@click.option(
    "--order-by",
    metavar="COLUMN",
    help="The column that orders the series, or - for the file's order. By default, one such as time or pH.",
)
@click.option(
    "--known",
    "known_files",
    multiple=True,
    type=PATH,
    metavar="FILE",
    help="Spectra of pure species, which are held fixed. Repeat the option for several files.",
)
def resolve(
    files: Paths, limits: Limits, options: RecipeOptions, known_files: Paths, order_by: str | None, **settings: Any
) -> Answer:
    """Find the spectra and amounts of unknown species in mixtures (MCR-ALS)."""
    loaded, saved = load_spectra_and_recipe(files, options, limits)
    known = load_new_spectra(known_files, [loaded.spectra], limits, saved.corrections) if known_files else None
    asked = Settings(order_by="" if order_by == "-" else order_by, **settings)
    found = curve_resolution.resolve(loaded.spectra, saved.recipe, asked, known.spectra if known else None)
    bands = found.ambiguity()
    notes = [*wording.warnings_about(found), *loaded.notes, *(known.notes if known else ()), *found.notes]
    return Answer(lambda: _json_entries(found, bands), lambda: _summary_lines(found, bands), notes)


def _json_entries(found: Resolved, bands: Ambiguity | None) -> dict[str, Any]:
    return {
        "n_species": len(found.spectra),
        "suggested_species": found.suggested.species,
        "reason": found.suggested.reason,
        "species": found.names,
        "samples": found.samples,
        "x": found.x,
        "spectra": found.spectra,
        "amounts": found.amounts,
        "lack_of_fit": found.lack_of_fit,
        "pca_lack_of_fit": found.pca_lack_of_fit,
        "converged": found.converged,
        "bands": bands
        and {
            "spectra": {"low": bands.spectra.low, "high": bands.spectra.high},
            "amounts": {"low": bands.amounts.low, "high": bands.amounts.high},
            "open": bands.is_open,
        },
    }


def _summary_lines(found: Resolved, bands: Ambiguity | None) -> Iterator[str]:
    yield found.suggested.reason
    yield wording.methods_sentence(found)
    yield wording.fit_sentence(found)
    species = zip(
        found.names,
        (found.samples[row] for row in found.amounts.argmax(axis=0)),
        map(number, found.x[found.spectra.argmax(axis=1)]),
        wording.band_widths(found, bands),
        strict=True,
    )
    yield from table(["Species", "Most in", "Highest at", "Ambiguity"], species, len(found.names), text_columns=2)
    yield ""
    yield wording.ambiguity_sentence(found, bands)
    yield from filter(None, [wording.narrowing_sentence(found)])
    yield ""
    yield wording.scale_sentence(found)
    rows = ([name, *(f"{each:.3f}" for each in row)] for name, row in zip(found.samples, found.amounts, strict=True))
    yield from table(["Sample", *found.names], rows, len(found.samples))
