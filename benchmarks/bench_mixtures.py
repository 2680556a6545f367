"""How often references are rightly found present or absent in mixtures"""

import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from analysis.mixtures import match
from analysis.pick import Pick
from analysis.recipe import Recipe
from analysis.steps import parse_step
from benchmarks.known_rank import between, metal_ions, noise, pure_spectra, some_solutions
from benchmarks.timing import print_table
from tests.made import spectra_of

SEEDS = range(200)


@dataclass(frozen=True)
class Kind:
    """Pairs are ranges to draw from. Noise is a share of the root mean square of the spectra or of a reference."""

    samples: tuple = (10, 60)
    substances: tuple = (2, 5)
    shape: str = "broad"
    colour: str = "white"
    noise: tuple = (0.002, 0.03)
    reference_noise: tuple = (0.001, 0.01)
    absent_unlikeness: tuple | None = None
    trace: tuple | None = None
    closed: bool = False
    missing: bool = False
    coarse: bool = False


KINDS = {
    "ordinary": Kind(),
    "amounts sum to one": Kind(closed=True),
    "heavy noise, 10 to 30 %": Kind(noise=(0.1, 0.3)),
    "baseline drift": Kind(colour="drift"),
    "sharp Raman bands": Kind(shape="sharp", colour="shot", noise=(0.01, 0.2)),
    "mass spectra": Kind(shape="sticks", colour="shot", noise=(0.01, 0.1)),
    "noisy references, 3 to 20 %": Kind(reference_noise=(0.03, 0.2)),
    "noisy references on a coarser axis": Kind(reference_noise=(0.01, 0.1), coarse=True),
    "absent ones 5 to 20 % from a present one": Kind(absent_unlikeness=(0.05, 0.2)),
    "a trace, 0.5 to 5 % of the others": Kind(trace=(0.005, 0.05), noise=(0.0005, 0.005)),
    "fewer samples than substances": Kind(samples=(1, 3), substances=(4, 5)),
    "a substance has no reference": Kind(missing=True),
    "the same, with absent ones 5 to 30 % from a present one": Kind(missing=True, absent_unlikeness=(0.05, 0.3)),
    "few samples, and one has no reference": Kind(samples=(1, 3), substances=(4, 5), missing=True),
}


def simulated(kind, seed):
    """(spectra, references, recipe, true amounts (n, m))."""
    rng = np.random.default_rng(seed)
    n, p, k = (round(between(ends, rng)) for ends in (kind.samples, (150, 700), kind.substances))
    pure = pure_spectra(kind.shape, k + 2, p, rng)
    if kind.absent_unlikeness:
        pure[k:] = [_like(pure[i], pure[k + i], between(kind.absent_unlikeness, rng)) for i in range(2)]
    amounts = np.zeros((n, k + 2))
    amounts[:, :k] = rng.dirichlet(np.ones(k), n) if kind.closed else rng.uniform(0.1, 1, (n, k))
    if kind.trace:
        amounts[:, 0] *= between(kind.trace, rng)
    values = amounts @ pure
    error = noise(kind.colour, values, rng)
    values += error * between(kind.noise, rng) * np.linalg.norm(values) / np.linalg.norm(error)
    sizes = np.sqrt(np.mean(pure**2, axis=1, keepdims=True))
    references = pure + rng.normal(size=pure.shape) * between(kind.reference_noise, rng) * sizes
    points = np.unique([*range(0, p, 3 if kind.coarse else 1), p - 1])
    given = slice(int(kind.missing), None)
    references = spectra_of(references[given, points], 400 + points)
    return spectra_of(values), references, Recipe(), amounts[:, given]


def _like(spectrum, other, unlikeness):
    """The spectrum with some of the other's shape, so that the sine of the angle between old and new is as given."""
    apart = other - spectrum * (other @ spectrum) / (spectrum @ spectrum)
    return spectrum + apart * np.tan(np.arcsin(unlikeness)) * np.linalg.norm(spectrum) / np.linalg.norm(apart)


REAL_KINDS = {
    "5 or more solutions": Recipe(),
    "at 16 wavelengths": Recipe(pick=Pick(every=40)),
    "first derivative, 400 to 880 nm": Recipe((parse_step("savgol:window=31,derivative=1"),), Pick.parse("400-880")),
    "1 to 3 solutions": Recipe(),
    "the most dilute standards as references": Recipe(),
    "an ion has no reference": Recipe(),
}


def real(kind, seed, spectra, amounts):
    """Like `simulated`. The references are standards, which are kept out of the data."""
    rng = np.random.default_rng(seed)
    standards = np.arange(0, 20, 5) + (4 if "dilute" in kind else 0)
    rows = np.setdiff1d(some_solutions(amounts, rng), standards)
    if kind == "1 to 3 solutions":
        rows = np.sort(rng.choice(rows, rng.integers(1, 4), replace=False))
    truth, given = amounts[rows] / amounts[standards].max(axis=0), np.arange(4)
    if kind == "an ion has no reference":
        given = np.delete(given, rng.choice(np.flatnonzero(truth.any(axis=0))))
    references = replace(spectra.take(standards[given]), metadata={})
    return spectra.take(rows), references, REAL_KINDS[kind], truth[:, given]


def rates(cases):
    """Of present references, the share found; of absent ones, the share not found; the share of sets with a warning;
    and the median over sets of the amounts' root mean square error."""
    found, there, warned, errors = [], [], [], []
    for spectra, references, recipe, truth in cases:
        result = match(spectra, references, recipe)
        found += [verdict.present for verdict in result.references]
        there += truth.any(axis=0).tolist()
        warned.append(any("bias the amounts" in note for note in result.notes))
        errors.append(np.sqrt(np.mean((result.amounts - truth) ** 2)))
    found, there = np.array(found), np.array(there)
    return found[there].mean(), 1 - found[~there].mean(), np.mean(warned), np.median(errors)


def print_rates(cases_by_kind):
    rows = []
    for kind, cases in cases_by_kind:
        *shares, error = rates(cases)
        rows.append([kind, *(f"{100 * share:.0f}" for share in shares), f"{error:.3f}"])
    print_table(["Kind", "Present, found (%)", "Absent, not found (%)", "Sets warned (%)", "Error of amounts"], rows)


def run():
    print(f"Simulated, {len(SEEDS)} sets of each kind\n")
    print_rates((name, (simulated(kind, seed) for seed in SEEDS)) for name, kind in KINDS.items())
    if not (folder := os.environ.get("SPECTRAL_PCA_TEST_DATA")):
        print("\nSPECTRAL_PCA_TEST_DATA is not set, so the real spectra are skipped.")
        return
    solutions = metal_ions(Path(folder))
    print(f"\nParts of metal-ions.csv, {len(SEEDS)} sets of each kind\n")
    print_rates((kind, (real(kind, seed, *solutions) for seed in SEEDS)) for kind in REAL_KINDS)
