"""The PCA model, X − mean = S·F + E, with scores S, loadings F and residuals E, and the function that fits it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.core.blocks import by_blocks
from spectral_pca.analysis.core.caching import ResultCache, no_cache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import Progress, checkpoint, no_progress
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.pca.covariance_pca import fit_from_covariance
from spectral_pca.analysis.pca.decomposition import decompose
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor, learn_after
from spectral_pca.analysis.preprocessing.pipeline import run_steps
from spectral_pca.analysis.preprocessing.recipe import Recipe

COMPONENTS_FITTED = 20  # our choice: more than spectra usually need, and still quick
# A spectrum with missing values gets scores only if its other points hold this share of every squared loading.
# With less, the scores would have over ten times the usual noise.
_LEAST_COVERAGE = 0.01


@dataclass(frozen=True, eq=False)
class PcaModel:
    """k components of n training spectra at p wavelengths.

    rows (n,) says where the training spectra stand in the data set, and `samples` names them.
    scores S is (n, k) and loadings F is (k, p). eigenvalues are the variances of all min(n − 1, p) components.
    """

    preprocessor: FittedPreprocessor
    rows: Indices
    samples: tuple[str, ...]
    eigenvalues: Vector
    scores: Matrix
    loadings: Matrix

    @property
    def components(self) -> int:
        return len(self.loadings)

    @property
    def x(self) -> Vector:
        return self.preprocessor.x

    @property
    def explained(self) -> Vector:
        """Each component's share of the total variance."""
        return self.eigenvalues / self.eigenvalues.sum()

    def first(self, k: int) -> "PcaModel":
        """The model of the first k components, or of as many as there are."""
        return replace(self, scores=self.scores[:, :k], loadings=self.loadings[:k])

    def flipped(self, components: Collection[int]) -> "PcaModel":
        """The same model with those components (counted from 0) pointing the other way."""
        if len(components) == 0:
            return self
        signs = np.array([-1.0 if each in components else 1.0 for each in range(self.components)])
        return replace(self, scores=self.scores * signs, loadings=self.loadings * signs[:, None])

    def opposed_to(self, earlier: "PcaModel") -> list[int]:
        """The components whose scores correlate negatively with an earlier model's, over the samples that both hold."""
        _, here, there = np.intersect1d(self.rows, earlier.rows, assume_unique=True, return_indices=True)
        if len(here) < 2:
            return []
        k = min(self.components, earlier.components)
        scores = self.scores[here, :k] - self.scores[here, :k].mean(axis=0)
        return np.flatnonzero(np.sum(scores * earlier.scores[there, :k], axis=0) < 0).tolist()

    def project(self, spectra: Spectra) -> tuple[Matrix, Matrix]:
        """The scores S (m, k) and residuals E (m, p) of spectra on any axis, in the centred and scaled space.

        A spectrum that lacks values that the model needs raises a UserError. `preprocessor.notes_on` says which
        conversions were made.
        """
        return self.project_preprocessed(self.preprocessor.admitted(spectra))

    def project_preprocessed(self, preprocessed: Spectra) -> tuple[Matrix, Matrix]:
        """Like `project`, but for spectra that are preprocessed already. It never raises a UserError.

        A spectrum with missing values gets the least-squares scores of its other points, and its residuals are NaN
        where its values are. Its scores are NaN if the other points can't tell the components apart.
        """
        centred = self.preprocessor.centre(preprocessed)
        scores = self._scores(centred)
        return scores, centred - scores @ self.loadings

    def scores_of(self, preprocessed: Spectra, rows: Indices) -> Matrix:
        """The scores that `project_preprocessed` gives to those rows, without the memory for their residuals."""
        return by_blocks(self._scores, self.preprocessor.centre_lazily(preprocessed, rows))

    def _scores(self, centred: Matrix) -> Matrix:
        scores = centred @ self.loadings.T
        for row in np.flatnonzero(np.isnan(scores).any(axis=1)):
            present = ~np.isnan(centred[row])
            loadings = self.loadings[:, present]
            overlap = loadings @ loadings.T
            if np.linalg.eigvalsh(overlap)[0] > _LEAST_COVERAGE:
                scores[row] = np.linalg.solve(overlap, loadings @ centred[row, present])
        return scores

    def rebuild(self, scores: Matrix) -> Matrix:
        """mean + S·F: the spectra (m, p) that those scores stand for, in preprocessed units."""
        return self.preprocessor.restore(scores @ self.loadings)


def fit(
    spectra: Spectra,
    recipe: Recipe,
    at_least: int = 1,
    cached: ResultCache = no_cache,
    progress: Progress = no_progress,
) -> PcaModel:
    """The first 20 components, or as many as the data hold; more if `at_least` asks for them.

    The model holds more components than are usually kept, so that choosing k with `first` needs no refit.
    """
    rows = recipe.training_rows(spectra)
    run = run_steps(spectra, rows, recipe, cached, progress)
    checkpoint(what="Fitting the PCA")
    n, wanted = len(rows), min(max(at_least, COMPONENTS_FITTED), len(rows) - 1)
    if found := fit_from_covariance(run, spectra, recipe, rows, wanted, cached):
        preprocessor, squares, scores, loadings = found
    else:
        preprocessor, centred = learn_after(run, spectra, recipe, rows)
        squares, loadings = decompose(centred, wanted, preprocessor.rounding(n))
        scores = centred @ loadings.T
    p = loadings.shape[1]
    most = min(n - 1, p)
    if not 1 <= at_least <= most:
        raise UserError(
            f"{count(at_least, 'component')} can't be fitted: {count(n, 'spectrum')} at {count(p, 'wavelength')}"
            f" allow 1 to {most}."
        )
    if len(loadings) < at_least:
        raise UserError(
            f"{count(at_least, 'component')} can't be fitted: these spectra vary in only"
            f" {count(len(loadings), 'independent way')}."
        )
    names = spectra.names if n == len(spectra) else tuple(spectra.names[row] for row in rows.tolist())
    return PcaModel(preprocessor, rows, names, squares[:most] / (n - 1), scores, loadings)
