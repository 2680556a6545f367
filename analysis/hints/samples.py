"""Hints about single samples: empty spectra, duplicates, spikes, and a sample that causes a component by itself."""

from dataclasses import replace

import numpy as np
from scipy import special

from spectral_pca.analysis.core.arrays import Indices, Vector
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count, listed, number, percent
from spectral_pca.analysis.hints.hint import FEWEST_POINTS, MOST_EXAMINED, Hint, HintContext, spike_heights
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.preprocessing.steps.despike import Despike

_UNMISTAKABLE = Despike(threshold=15)  # about twice the step's default, so that the remedy surely removes the spike


def empty_spectra(context: HintContext) -> Hint | None:
    """An instrument that maps an outline may fill the rest of the rectangle with zeros. A single one may be a blank."""
    spectra = context.measured
    if context.complete.sum() < FEWEST_POINTS:
        return None
    suspects = context.model.rows[spectra.values[context.model.rows, context.complete.argmax()] == 0]
    names = tuple(spectra.names[row] for row in suspects.tolist() if not np.nan_to_num(spectra.values[row]).any())
    if len(names) < 2:
        return None
    text = f"{len(names):,} spectra are zero at every point, so probably nothing was measured there."
    remedied = replace(context.recipe, exclude=context.recipe.exclude + names)
    return Hint("empty", text, f"Exclude the {len(names):,} empty spectra", remedied)


def identical_spectra(context: HintContext) -> Hint | None:
    """Two measurements differ by their noise at least, so identical spectra are copies of one measurement."""
    spectra, rows = context.measured, context.model.rows
    if context.complete.sum() < FEWEST_POINTS:
        return None
    first_with: dict[int, int] = {}
    pairs = []
    for row in rows.tolist():
        first = first_with.setdefault(hash(spectra.values[row].tobytes()), row)
        if first != row and np.array_equal(spectra.values[first], spectra.values[row], equal_nan=True):
            pairs.append((spectra.names[first], spectra.names[row]))
    if not pairs:
        return None
    (original, copy), copies = pairs[0], tuple(copy for _, copy in pairs)
    text = f"{original} and {copy} are identical at every point, so one measurement counts twice."
    if len(pairs) > 1:
        text += f" There are copies of others too: {listed(copies[1:])}."
    remedy = f"Exclude {copy}" if len(pairs) == 1 else f"Exclude the {len(pairs):,} copies"
    return Hint(f"identical:{copy}", text, remedy, replace(context.recipe, exclude=context.recipe.exclude + copies))


def spike(context: HintContext) -> Hint | None:
    if context.has(Despike) or not context.continuous:
        return None
    spectra, suspects = context.measured, _likeliest_spiked_rows(context)
    found = context.for_any_wavelengths(("cosmic rays", suspects.tobytes()), lambda: _cosmic_rays(spectra, suspects))
    rows, points = found[:, context.model.preprocessor.fitted[found[1]]]
    if not len(struck := np.unique(rows)):
        return None
    name, where = spectra.names[rows[0]], f"{number(spectra.x[points[0]])} {spectra.x_quantity.unit}".strip()
    text = f"{name} has a spike at {where}, too narrow to be a band."
    if len(struck) > 1:
        text += f" There are spikes in at least {count(len(struck) - 1, 'other spectrum', 'other spectra')}."
    return context.hint_to_add(Despike(), "spike", text, "Remove spikes", first=True)


def _cosmic_rays(spectra: Spectra, suspects: Indices) -> Indices:
    """The row and the point (2, m) of each spike in those rows, the tallest first."""
    heights = spike_heights(spectra.take(suspects), _UNMISTAKABLE)
    # Cosmic rays strike anywhere, so a spike that recurs in one place is a line of the sample or the lamp.
    recurs = (heights > 0).sum(axis=0) > max(1, 0.05 * len(suspects))
    rows, points = np.nonzero((heights > 0) & ~recurs)
    return np.array([suspects[rows], points])[:, np.argsort(-heights[rows, points], kind="stable")]


def _likeliest_spiked_rows(context: HintContext) -> Indices:
    """The rows most likely to have a spike: those with the most jagged residuals, or with the highest leverage."""
    model = context.model
    if len(model.rows) <= 2 * MOST_EXAMINED:
        return model.rows
    parts = np.array_split(model.rows, 1 + model.rows.size * len(model.x) // 500_000)
    residuals = (model.project_preprocessed(context.preprocessed.take(part))[1] for part in parts)
    tallest = np.concatenate([np.abs(np.diff(each, axis=1)).max(axis=1, initial=0) for each in residuals])
    leverage = np.sum(model.scores**2 / model.eigenvalues[: model.components], axis=1)
    return model.rows[np.union1d(np.argsort(tallest)[-MOST_EXAMINED:], np.argsort(leverage)[-MOST_EXAMINED // 4 :])]


def lone_sample(context: HintContext) -> Hint | None:
    """Finds a sample without which a component's variance would fall to about that of the next component.

    A large share of the variance is not enough. The strongest solution of a dilution series holds most of PC1, but
    PC1 is still there without it.
    """
    model, n = context.model, len(context.model.rows)
    if n < 6:
        return None
    shares = model.scores**2 / ((n - 1) * model.eigenvalues[: model.components])
    # Among normal scores, a sample's share follows Beta(½, (n − 2)/2). One set in 1,000 exceeds this by chance.
    least = max(0.75, special.betainccinv(0.5, (n - 2) / 2, 0.001 / (n * model.components))) * (n - 1) / n
    for component, leverage in enumerate(shares.cumsum(axis=1).T[: min(len(model.eigenvalues) - 1, n - 3)]):
        for place in dict.fromkeys([int(shares[:, component].argmax()), int(leverage.argmax())]):
            if leverage[place] < 0.5:
                continue
            own, following = model.eigenvalues[component : component + 2]
            without = _eigenvalues_without(model, place)[component]
            sinks = own > 2 * following and without <= 4 * following + 1e-12 * own
            # Two components of similar variance mix and split the sample's share, but the fall in variance remains.
            if sinks and (shares[place, component] > least or own > 30 * without):
                name, most = model.samples[place], int(shares[place].argmax())
                share = f"it holds {percent(shares[place, most])} of the variance of PC{most + 1}"
                remedied = replace(context.recipe, exclude=(*context.recipe.exclude, name))
                return Hint(f"lone:{name}", f"{name} alone makes a component: {share}.", f"Exclude {name}", remedied)
    return None


def _eigenvalues_without(model: PcaModel, place: int) -> Vector:
    """The variances of the components that the other samples would have, within the model's space."""
    others = np.delete(model.scores, place, axis=0)
    return np.linalg.svd(others - others.mean(axis=0), compute_uv=False) ** 2 / (len(others) - 1)
