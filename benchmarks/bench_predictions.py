"""Calibrations on unseen spectra of the public sets: the stated and the real error, and the intervals' coverage.

Each set is shuffled, and each quarter of it is predicted by a calibration of the rest, with the default settings.
It needs SPECTRAL_PCA_TEST_DATA, as docs/development/public-data.md describes.
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.regression.run import run_calibration
from tests.support.synthetic_spectra import from_csv

RESPONSES = {
    "gasoline": ["octane"],
    "octane": ["octane"],
    "corn": ["moisture", "oil", "protein", "starch"],
    "sugars": ["C1", "C2", "C3"],
    "aromatics": ["C1", "C2", "C3"],
}
SHUFFLES = 2


def splits(n, most=None):
    for seed in range(SHUFFLES):
        order = np.random.default_rng(seed).permutation(n)
        for test in np.array_split(order, 4):
            yield np.sort(order[~np.isin(order, test)][:most]), test


def on_unseen(spectra, response, search=False, most=None):
    """The stated and the real RMSE, the shares within the intervals and in the model, and the RMSE of the latter."""
    rows = []
    for train, test in splits(len(spectra), most):
        calibration = run_calibration("", spectra[train], response, Recipe(), search=search).calibration
        found, truth = calibration.predict(spectra[test]), spectra.metadata[response][test]
        stated, errors = np.full(len(test), calibration.expected_error), np.abs(found.value - truth)
        rows.append(
            [stated**2, errors**2, errors <= calibration.half_width, found.in_model, found.in_model * errors**2]
        )
    stated, real, covered, in_model, trusted = np.hstack(rows).mean(axis=1)
    return np.sqrt(stated), np.sqrt(real), covered, in_model, np.sqrt(trusted / in_model)


def mistyped(spectra, response):
    """How many sound values are flagged, and in how many of 10 trials a slip of the decimal point is."""
    values, found = spectra.metadata[response], 0
    for row in np.random.default_rng(0).choice(np.flatnonzero(values), 10, replace=False):
        wrong = replace(spectra, metadata={response: np.where(np.arange(len(values)) == row, 10 * values, values)})
        found += row in run_calibration("", wrong, response, Recipe()).mistyped_rows
    return len(run_calibration("", spectra, response, Recipe()).mistyped_rows), len(values), found, 10


def run():
    if not (folder := os.environ.get("SPECTRAL_PCA_TEST_DATA")):
        print("Not measured: SPECTRAL_PCA_TEST_DATA names no folder of public data.")
        return
    sets = {name: from_csv(Path(folder) / f"data/{name}.csv") for name in RESPONSES}
    cases = [(name, response) for name, responses in RESPONSES.items() for response in responses]
    rows, totals = [], {"Defaults": [], "With the search": [], "Only 10 spectra": []}
    for name, response in cases:
        plain, searched = (on_unseen(sets[name], response, search) for search in (False, True))
        for total, found in zip(
            totals.values(), (plain, searched, on_unseen(sets[name], response, most=10)), strict=True
        ):
            total.append((found[1] / found[0], found[4] / found[0], *found[2:4]))
        cells = (cell for each in (plain, searched) for cell in (f"{each[0]:.3g}", f"{each[1]:.3g}", share(each[2])))
        rows.append([f"{name}: {response}", len(sets[name]), *cells])
    figures = ["Stated RMSE", "Real RMSE", "Within the interval"]
    print_table(["Response", "Spectra", *figures, *(f"{each}, searched" for each in figures)], rows)
    print()
    means = {name: np.mean(found, axis=0) for name, found in totals.items()}
    print_table(
        [
            "Mean over the responses",
            "Real ÷ stated RMSE",
            "The same, of those in the model",
            "Within the interval",
            "In the model",
        ],
        [[name, f"{mean[0]:.2f}", f"{mean[1]:.2f}", *map(share, mean[2:])] for name, mean in means.items()],
    )
    counts = np.sum([mistyped(sets[name], response) for name, response in cases], axis=0)
    print("\nFlagged as mistyped: {} of {} sound values, and {} of {} values multiplied by ten.".format(*counts))


def share(fraction):
    return f"{100 * fraction:.0f} %"
