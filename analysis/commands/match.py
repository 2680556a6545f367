"""`spectral-pca match`: which reference spectra are in the mixtures, and how much of each."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from analysis.commands.answer import Answer, table
from analysis.commands.inputs import RecipeOptions, inputs, new_spectra
from analysis.limits import Limits
from analysis.mixtures.matching import Match, match
from analysis.wording import percent

_MOST_COLUMNS = 8


def answer(paths: Sequence[Path], options: RecipeOptions, reference_paths: Sequence[Path], limits: Limits) -> Answer:
    loaded, saved = inputs(paths, options, limits)
    references = new_spectra(reference_paths, [loaded.spectra], limits)
    found = match(loaded.spectra, references.spectra, saved.recipe)
    return Answer(lambda: _entries(found), lambda: _lines(found), [*loaded.notes, *references.notes, *found.notes])


def _entries(found: Match) -> dict[str, Any]:
    return {
        "references": [
            {"name": each.name, "misfit": each.misfit, "limit": each.limit, "present": each.present}
            for each in found.references
        ],
        "samples": found.samples,
        "amounts": found.amounts,
        "residuals": found.residual_shares,
    }


def _lines(found: Match) -> Iterator[str]:
    yield from (each.reason for each in found.references)
    shown = sorted(found.amounts.sum(axis=0).argsort()[::-1][:_MOST_COLUMNS])
    which = "" if len(shown) == len(found.references) else f", for the {len(shown)} with the most"
    yield ""
    yield f"Amounts, in multiples of each reference{which}:"
    decimals = max(3 - int(np.floor(np.log10(found.amounts.max() or 1))), 0)  # four figures of the largest
    rows = (
        [name, *(f"{amount:.{decimals}f}" for amount in found.amounts[row, shown]), percent(found.residual_shares[row])]
        for row, name in enumerate(found.samples)
    )
    yield from table(["Sample", *(found.references[at].name for at in shown), "Residual"], rows, len(found.samples))
