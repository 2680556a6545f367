"""The PCA of a subset of the training spectra. Training fits one for each fold and each round of outlier removal."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from spectral_pca.analysis.core.arrays import Mask, Matrix
from spectral_pca.analysis.core.caching import ResultCache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.decomposition import decompose
from spectral_pca.analysis.pca.gram import gram_of_subset
from spectral_pca.analysis.pca.lanczos import SMALLEST
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor, learn_after
from spectral_pca.analysis.preprocessing.pipeline import run_steps
from spectral_pca.analysis.preprocessing.recipe import Recipe


@dataclass(frozen=True, eq=False)
class SubsetPca:
    """The model, its spectra X (n, p) centred and scaled, and XXᵀ (n, n) where that saves time."""

    pca: PcaModel
    centred: Matrix
    gram: Matrix | None


def fit_subset(spectra: Spectra, recipe: Recipe, kept: Mask, most: int, cached: ResultCache) -> SubsetPca:
    """Fits the recipe and up to `most` components to the `kept` spectra."""
    recipe, rows = replace(recipe, exclude=tuple(compress(spectra.names, ~kept))), np.flatnonzero(kept)
    run = run_steps(spectra, rows, recipe, cached)
    preprocessor, centred = learn_after(run, spectra, recipe, rows)
    n, gram = len(rows), None
    if SMALLEST < len(spectra) <= centred.shape[1]:
        gram = _from_shared_gram(preprocessor, run.preprocessed, kept, cached)
        gram = centred @ centred.T if gram is None else gram
    squares, loadings = decompose(centred, min(most, n - 1), preprocessor.rounding(n), gram)
    if not len(loadings):
        raise UserError(f"These {n} spectra differ only by rounding errors.")
    names, variances = tuple(compress(spectra.names, kept)), squares[: n - 1] / (n - 1)
    pca = PcaModel(preprocessor, rows, names, variances, centred @ loadings.T, np.ascontiguousarray(loadings))
    return SubsetPca(pca, centred, gram)


def _from_shared_gram(
    preprocessor: FittedPreprocessor, preprocessed: Spectra, kept: Mask, cached: ResultCache
) -> Matrix | None:
    """XXᵀ of the kept spectra, from that of all. None if the preprocessing learns from them, and so can't be shared."""
    if preprocessor.recipe.scale != "none" or any(step.learned is not None for step in preprocessor.steps):
        return None

    def gram_of_all() -> Matrix:
        centred = preprocessor.centre(preprocessed)
        return centred @ centred.T

    wavelengths = (preprocessor.fitted, *(step.picked for step in preprocessor.steps))
    return gram_of_subset(cached(("gram", *(mask.tobytes() for mask in wavelengths)), gram_of_all), kept)
