"""A finished calibration, and its predictions for new spectra. It holds none of its training spectra."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.pca.hotelling_t2_and_q import (
    LEVEL,
    DistanceLimits,
    mahalanobis_squared,
    q_residuals,
)
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor
from spectral_pca.analysis.regression.accuracy import rounded_like
from spectral_pca.analysis.regression.fitting import Method

UNLIKE = "Unlike the calibration set"
BEYOND_RANGE = "Beyond the calibrated range"


@dataclass(frozen=True, eq=False)
class Calibration:
    """Predicts `response` from k components at p wavelengths.

    `rotations` (k, p) turn centred and scaled spectra into scores, whose variances in the calibration set are
    `score_variances` (k,). `loadings` (k, p) turn them back. A prediction is `mean` + scores · `slopes` (k,).

    `expected_error` is the RMSE to expect, and 95 % of errors stay within `half_width`. `limits` are for the T² and Q
    of new spectra, and `span` is the least and the greatest reference value. `typical_value` is the median of the
    spectra as measured, by which per cent is told from fractions in files that state no unit. `unit` is the
    response's, if the reference cells gave one.
    """

    name: str
    response: str
    method: Method
    preprocessor: FittedPreprocessor
    rotations: Matrix
    loadings: Matrix
    score_variances: Vector
    slopes: Vector
    mean: float
    expected_error: float
    half_width: float
    beats_the_mean: bool
    limits: DistanceLimits
    span: tuple[float, float]
    n_spectra: int
    n_specimens: int
    typical_value: float
    unit: str = ""

    @property
    def title(self) -> str:
        """The response with its unit, for an axis or a column."""
        return (
            f"{self.response} ({self.unit})" if self.unit and f"({self.unit})" not in self.response else self.response
        )

    @property
    def components(self) -> int:
        return len(self.slopes)

    @property
    def level(self) -> float:
        """The probability that an interval holds the true value."""
        return LEVEL

    @property
    def coefficients(self) -> Vector:
        """The change in the response for a unit of the preprocessed spectrum, at each fitted wavelength (p,)."""
        return self.slopes @ self.rotations / self.preprocessor.scale

    @property
    def intercept(self) -> float:
        return self.mean - float(self.coefficients @ self.preprocessor.mean)

    @property
    def stand_in(self) -> Spectra:
        """One flat spectrum with the calibration set's axis, units and size, for reading new files to match."""
        alignment = self.preprocessor.alignment
        values = np.where(alignment.measured, self.typical_value, np.nan)[None]
        return Spectra(alignment.axis, values, (self.name,), {}, alignment.x_quantity, alignment.y_quantity)

    @property
    def summary(self) -> str:
        low, high = self.rounded(self.span[0]), self.with_unit(self.span[1])
        return (
            f"{self.method.upper()} with {count(self.components, 'component')} for “{self.response}”,"
            f" from {count(self.n_spectra, 'spectrum')} with values of {low} to {high}."
        )

    @property
    def sentence(self) -> str:
        """What to expect of a prediction, in plain words."""
        if not self.beats_the_mean:
            return f"This model is no better than guessing the mean of “{self.response}”, so don't rely on it."
        return f"Expect predictions within ± {self.with_unit(self.half_width)} for 19 samples in 20."

    @property
    def cautions(self) -> list[str]:
        """What has to be said with every use of the model."""
        return [] if self.beats_the_mean else [self.sentence]

    def rounded(self, value: float) -> str:
        """A value of the response, with the digits that the interval justifies."""
        return rounded_like(value, self.half_width)

    def with_unit(self, value: float) -> str:
        return f"{self.rounded(value)} {self.unit}".rstrip()

    def predict(self, spectra: Spectra) -> "Predictions":
        """Predictions for spectra on any axis. One that lacks values that the model needs raises a UserError."""
        try:
            found = self._predict_centred(spectra.names, self.preprocessor.apply(spectra))
        except UserError as error:
            raise UserError(f"The calibration “{self.name}” can't be applied. {error}") from error
        if huge := list(compress(spectra.names, ~np.isfinite(found.value + found.t2 + found.q))):
            raise UserError(f"The values of {listed(huge)} are too large for the calibration. Check their unit.")
        return replace(found, notes=tuple(self.preprocessor.notes_on(spectra)))

    def predict_where_possible(self, spectra: Spectra) -> "Predictions":
        """Like `predict`, but without notes, and with NaN for a spectrum that lacks too many values."""
        bridged = self.preprocessor.alignment.bridged(spectra)[0]
        return self._predict_centred(spectra.names, self.preprocessor.centre(self.preprocessor.preprocess(bridged)))

    def rebuilt(self, centred: Matrix) -> Matrix:
        """The part of centred and scaled spectra (m, p) that the components account for. Q measures the rest."""
        return centred @ self.rotations.T @ self.loadings

    @np.errstate(over="ignore", invalid="ignore")
    def _predict_centred(self, names: tuple[str, ...], centred: Matrix) -> "Predictions":
        scores = centred @ self.rotations.T
        t2, q = mahalanobis_squared(scores, self.score_variances), q_residuals(centred - scores @ self.loadings)
        return Predictions(self, names, self.mean + scores @ self.slopes, t2, q)


@dataclass(frozen=True, eq=False)
class Predictions:
    """The predicted `value` (m,) of each sample, and its spectrum's `t2` and `q` (m,) in the calibration."""

    calibration: Calibration
    samples: tuple[str, ...]
    value: Vector
    t2: Vector
    q: Vector
    notes: tuple[str, ...] = ()

    @property
    def low(self) -> Vector:
        return self.value - self.calibration.half_width

    @property
    def high(self) -> Vector:
        return self.value + self.calibration.half_width

    @property
    def in_model(self) -> Mask:
        """Whether each spectrum is like those of the calibration set. If not, its interval doesn't hold."""
        return (self.t2 <= self.calibration.limits.t2) & (self.q <= self.calibration.limits.q)

    @property
    def in_range(self) -> Mask:
        """Whether each value lies within the reference values of the calibration set."""
        low, high = self.calibration.span
        return (low <= self.value) & (self.value <= high)

    @property
    def columns(self) -> dict[str, Vector | Mask]:
        """The results by the names under which scripts get them."""
        return {key: getattr(self, key) for key in ("value", "low", "high", "in_model", "in_range", "t2", "q")}

    @property
    def warnings(self) -> list[str]:
        """For each sample, why its value is not to be trusted, or else an empty text."""
        choices = np.array([f"{UNLIKE}, and beyond its range", UNLIKE, BEYOND_RANGE, ""], dtype=object)
        found = choices[2 * self.in_model + self.in_range]
        return np.where(np.isnan(self.value), "Too many missing values", found).tolist()

    def take(self, rows: Indices) -> "Predictions":
        names = tuple(self.samples[row] for row in rows.tolist())
        return replace(self, samples=names, value=self.value[rows], t2=self.t2[rows], q=self.q[rows])

    def followed_by(self, more: "Predictions") -> "Predictions":
        value, t2, q = np.hstack([[self.value, self.t2, self.q], [more.value, more.t2, more.q]])
        return Predictions(self.calibration, distinct([*self.samples, *more.samples]), value, t2, q)

    def in_words(self, row: int) -> str:
        """The value with its interval, such as '87.43 ± 0.52'."""
        calibration = self.calibration
        return f"{calibration.rounded(self.value[row])} ± {calibration.with_unit(calibration.half_width)}"

    @property
    def summary(self) -> str:
        doubtful = int(np.sum(~(self.in_model & self.in_range)))
        found = f"Predicted “{self.calibration.response}” for {count(len(self.samples), 'spectrum')}."
        return f"{found} {doubtful:,} {'is' if doubtful == 1 else 'are'} not to be trusted." if doubtful else found

    def table(self) -> tuple[list[str], Iterator[list[str | float]]]:
        """A header, and a row for each sample."""
        predicted = f"Predicted {self.calibration.title}"
        numbers = np.column_stack([self.value, self.low, self.high, self.t2, self.q]).tolist()
        return ["Sample", predicted, "Low (95 %)", "High (95 %)", "T²", "Q", "Warning"], (
            [name, *row, warning] for name, row, warning in zip(self.samples, numbers, self.warnings, strict=True)
        )
