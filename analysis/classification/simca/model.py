"""SIMCA (soft independent modelling of class analogy): a separate PCA for each class.

A spectrum belongs to a class if that PCA describes it well. Two distances measure this: D², the squared Mahalanobis
distance of its scores (Hotelling's T²), and Q, the sum of its squared residuals. Source: the mdatools guide,
mda.tools/docs/ddsimca.html.
"""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from spectral_pca.analysis.classification.simca.acceptance import Acceptance
from spectral_pca.analysis.classification.simca.optimisation import Round, optimise
from spectral_pca.analysis.classification.training.training_set import TrainingSet, preprocessing_cache
from spectral_pca.analysis.core.arrays import Mask, Matrix, Vector
from spectral_pca.analysis.core.caching import ResultCache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.pca.hotelling_t2_and_q import mahalanobis_squared, q_residuals
from spectral_pca.analysis.pca.model import COMPONENTS_FITTED, PcaModel
from spectral_pca.analysis.pca.subspace import NEGLIGIBLE_VARIANCE, fit_each_fold
from spectral_pca.analysis.preprocessing.fitted import preprocessed

_MOST_MISSING = 0.05  # A spectrum that lacks a larger share of a model's wavelengths is not tested (our choice).
# Our choice: the weight, in spectra, of the assumption that the noise is the same at all wavelengths.
_PRIOR_SPECTRA = 5
_FAR_OUT = 30  # A training spectrum at this many times the median distance gets a warning (our choice).


@dataclass(frozen=True, eq=False)
class ClassModel:
    """The SIMCA model of one class.

    `d2` and `q` (n,) are each training spectrum's distances from a model fitted without it, or NaN if it can't be
    tested. `noise` (p,) is the standard deviation of a new member's residual at each wavelength, after scaling.
    """

    training: TrainingSet
    pca: PcaModel
    acceptance: Acceptance
    rounds: tuple[Round, ...]
    d2: Vector
    q: Vector
    noise: Vector

    @property
    def name(self) -> str:
        return self.training.name

    @property
    def components(self) -> int:
        return self.pca.components

    @property
    def kept(self) -> Mask:
        return np.isin(np.arange(len(self.d2)), self.pca.rows)

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The names of the spectra that were left out, as outliers or by the user."""
        return tuple(self.training.spectra.names[row] for row in np.flatnonzero(~self.kept))

    @property
    def far_out(self) -> tuple[str, ...]:
        """The names of the kept spectra that lie so far from the others that they widen the class's limit."""
        distance = self.acceptance.distance(self.d2, self.q)[self.pca.rows]
        return tuple(compress(self.pca.samples, distance > _FAR_OUT * np.median(distance)))

    @property
    def warning(self) -> str | None:
        if not self.far_out:
            return None
        return (
            f"{self.name} keeps {listed(self.far_out)}, far from its other spectra, which widens its limit."
            " Set aside what doesn't belong."
        )

    @property
    def most_components(self) -> int:
        """The most that the user may ask for. Holding out a specimen costs one component, and centring another."""
        return min(self.training.specimens_in(self.kept) - 2, int(np.sum(self.pca.eigenvalues > 0)), COMPONENTS_FITTED)

    @property
    def notes(self) -> tuple[str, ...]:
        """The preprocessing's notes, and the warning if there is one."""
        return (*(f"{self.name}: {note}" for note in self.pca.preprocessor.notes), *filter(None, [self.warning]))

    @property
    def summary(self) -> str:
        aside = f"; set aside: {listed(self.set_aside)}" if self.set_aside else ""
        return (
            f"{self.name}: {count(self.components, 'component')} from {count(len(self.pca.rows), 'spectrum')}{aside}."
        )


def train_class(training: TrainingSet) -> ClassModel:
    """Checks a training set and fits its model. Any error names the class."""
    training.check()
    try:
        model = fit_class(training, training.offered, preprocessing_cache(training.recipe))
    except UserError as error:
        raise training.refusal(str(error)) from error
    if (asked := training.overrides.components) not in (None, model.components):
        raise training.refusal(f"Its spectra allow 1 to {count(model.most_components, 'component')}, and not {asked}.")
    return model


def fit_class(training: TrainingSet, offered: Mask, cached: ResultCache) -> ClassModel:
    """Fits a model to the `offered` spectra, and sets its limit by cross-validation."""
    subset, rounds = optimise(training, offered, cached)
    pca, centred = subset.pca, subset.centred
    pca = replace(pca, scores=np.ascontiguousarray(pca.scores), loadings=np.ascontiguousarray(pca.loadings))
    rows, specimens = pca.rows, training.specimens[pca.rows]
    d2, q = np.full((2, len(offered)), np.nan)
    for out, space, values in fit_each_fold(centred, pca.preprocessor, specimens, pca.components, subset.gram):
        d2[rows[out]], q[rows[out]] = space.distances(values[out])
    if len(left_out := np.flatnonzero(np.isnan(q))):
        others = preprocessed(training.spectra, pca.preprocessor.recipe, cached).take(left_out)
        scores, residuals = project_with_missing(pca, others)
        d2[left_out], q[left_out] = squared_distances(pca, scores, residuals)

    rounding = NEGLIGIBLE_VARIANCE * float(pca.eigenvalues.sum())
    acceptance = Acceptance.of(d2[rows], q[rows], len(np.unique(specimens)), pca.components, rounding)
    noise = _residual_noise(centred - pca.scores @ pca.loadings, max(float(q[rows].mean()), rounding))
    return ClassModel(training, pca, acceptance, rounds, d2, q, noise)


def project_with_missing(pca: PcaModel, preprocessed: Spectra) -> tuple[Matrix, Matrix]:
    """The scores and residuals of preprocessed spectra that may have missing values.

    A few missing residuals are replaced by the root mean square of the others, so that Q keeps its usual size. A
    spectrum with too many gets NaN scores.
    """
    scores, residuals = pca.project_preprocessed(preprocessed)
    for row in np.flatnonzero(np.isnan(residuals.sum(axis=1))):
        missing = np.isnan(residuals[row])
        if missing.mean() <= _MOST_MISSING:
            residuals[row, missing] = np.sqrt(np.mean(residuals[row, ~missing] ** 2))
        else:
            scores[row] = np.nan
    return scores, residuals


def squared_distances(pca: PcaModel, scores: Matrix, residuals: Matrix) -> tuple[Vector, Vector]:
    """D² and Q."""
    return mahalanobis_squared(scores, pca.eigenvalues[: pca.components]), q_residuals(residuals)


def _residual_noise(residuals: Matrix, mean_q: float) -> Vector:
    """The standard deviation (p,) of a new member's residual at each wavelength.

    Its shape comes from the training residuals, flattened in a small class. Its size comes from the held-out Q.
    """
    squares = np.einsum("ij,ij->j", residuals, residuals)
    shape = len(residuals) * squares / (squares.mean() or 1) + _PRIOR_SPECTRA
    return np.sqrt(mean_q * shape / shape.sum())
