"""How often classes accept unseen spectra: `python -m benchmarks.held_out`. It gives the tables of docs/classes.md.

The public sets are read from the folder that SPECTRAL_PCA_TEST_DATA names, and skipped without it.
"""

import os
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from analysis.classes.comparison import compare
from analysis.classes.figures import Share
from analysis.classes.library import Library
from analysis.classes.model import train_class
from analysis.classes.training import from_column, from_rows
from analysis.classes.verdicts import classify, classify_pooled
from analysis.recipe import Recipe
from analysis.steps import parse_step
from benchmarks.timing import print_table
from tests.made import from_csv, peaks, spectra_of

PUBLIC_SETS = {"coffee": Recipe(), "liver": Recipe(), "mass-spectra": Recipe((parse_step("normalize:by=sum"),))}


def library_of(spectra, recipe):
    return Library("measured").trained(from_column(spectra, "class", recipe)[0])


def four_folds(spectra, recipe):
    """Own class accepted, other classes accepted and nearest right: by one model a class, and pooled."""
    labels = spectra.metadata["class"]
    folds = np.array([np.sum(labels[:row] == label) % 4 for row, label in enumerate(labels)])
    counts = np.zeros((2, 3, 2), dtype=int)
    for fold in range(4):
        library = library_of(spectra.take(np.flatnonzero(folds != fold)), recipe)
        unknowns = spectra.take(np.flatnonzero(folds == fold))
        own = unknowns.metadata["class"][:, None] == np.array(library.names)
        for kind, judge in enumerate((classify, classify_pooled)):
            verdicts = judge(library, unknowns)
            tests = verdicts.accepted[own], verdicts.accepted[~own], own[np.arange(len(own)), verdicts.nearest]
            counts[kind] += [[each.sum(), each.size] for each in tests]
    return [[Share(*pair) for pair in kind] for kind in counts.tolist()]


def oregano(folder):
    """Oregano accepted and its substitutes accepted, in the set's own test file."""
    unknowns = from_csv(folder / "oregano-test.csv")
    accepted = classify(library_of(from_csv(folder / "oregano-train.csv"), Recipe()), unknowns).accepted[:, 0]
    own = unknowns.metadata["class"] == "Oregano"
    return [Share(int(accepted[rows].sum()), int(rows.sum())) for rows in (own, ~own)]


def simulated(members, rank, points, noise, repeats, level=0.95, scale="none"):
    """The share of unseen members that Gaussian classes accept, over so many classes."""
    rng, shares = np.random.default_rng([members, rank, points]), []
    bands = peaks(np.linspace(0, 1, points), np.linspace(0.1, 0.9, rank), 0.05) * 0.8 ** np.arange(rank)[:, None]
    for _ in range(repeats):
        n = members + 200
        spectra = spectra_of(rng.normal(size=(n, rank)) @ bands + rng.normal(0, noise, (n, points)))
        model = train_class(from_rows("class", spectra, np.arange(members), Recipe(scale=scale)))
        distance = compare([model], spectra.take(np.arange(members, n))).distance
        shares.append(np.mean(distance <= model.acceptance.yardstick.limit(level)))
    return float(np.mean(shares))


def run():
    if folder := os.environ.get("SPECTRAL_PCA_TEST_DATA"):
        data, rows = Path(folder) / "data", []
        for name, recipe in PUBLIC_SETS.items():
            per_class, pooled = four_folds(from_csv(data / f"{name}.csv"), recipe)
            rows += [[name, "one a class", *per_class], [name, "pooled", *pooled]]
        rows.append(["oregano", "one a class", *oregano(data), ""])
        print_table(["Set", "Model", "Own class accepted", "Other classes accepted", "Nearest right"], rows)
    else:
        print("The public sets are skipped: SPECTRAL_PCA_TEST_DATA is not set.")
    sizes = 6, 12, 20, 40
    kinds = [
        (0, 200, 0.01),
        (1, 20, 0.01),
        (3, 8, 0.01),
        (3, 200, 0.002),
        (3, 2000, 0.01),
        (6, 100, 0.1),
        (12, 300, 0.01),
    ]
    print()
    print_table(
        ["Rank", "Wavelengths", "Noise", *(f"Class of {size}" for size in sizes)],
        ([*kind, *(f"{100 * simulated(size, *kind, repeats=60):.1f} %" for size in sizes)] for kind in kinds),
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        run()
