"""`PLS` and `PCR`: the Calibration page's models, as scikit-learn regressors."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.utils.validation import assert_all_finite, check_consistent_length, check_is_fitted, column_or_1d

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.core.names import unused_name
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.io.disk import file_at, write
from spectral_pca.analysis.preprocessing.recipe import Scale
from spectral_pca.analysis.regression.calibrate import LEAVE_ONE_OUT
from spectral_pca.analysis.regression.calibration_file import calibration_from_bytes, calibration_to_bytes
from spectral_pca.analysis.regression.cross_validation import FOLDS
from spectral_pca.analysis.regression.fitting import Method
from spectral_pca.analysis.regression.model import Calibration, Predictions
from spectral_pca.analysis.regression.run import run_calibration
from spectral_pca.api.arguments import FilePath, as_path, is_whole_number
from spectral_pca.api.conversion import SpectraLike
from spectral_pca.api.estimator import SpectraEstimator
from spectral_pca.api.messages import as_value_error, warn
from spectral_pca.service.settings import Settings

_PARAMETERS_AND_ATTRIBUTES = """
    It is cross-validated as it is fitted, so it states its own error, and gives each prediction a 95 % interval.
    It needs at least 5 specimens.

    Parameters
    ----------
    n_components : int, optional
        By default, the fewest whose cross-validated mean squared error is within 5 % of the least.
    steps : str or list of str, optional
        The preprocessing steps in order, such as ["savgol:window=11,derivative=1", "snv"].
    wavelengths : str, optional
        The wavelengths to use, such as "400-550, 735.5". By default all are used.
    scale : {"none", "auto", "pareto"}, default="none"
        "auto" divides each wavelength by its standard deviation, and "pareto" by the square root of that.
    folds : int or "loo", default=10
        The number of folds of the cross-validation, or "loo" for leave-one-out. Replicates share a fold.
    replicate_column : str, optional
        The metadata column that names each spectrum's specimen, or "-" if there are no replicates. By default it is
        detected, with a note.
    search : bool, default=False
        Whether to try SNV and derivatives, and use them if they are clearly better.
    x : array-like of shape (n_features,), optional
        The axis, for spectra that are given as a plain array.

    Attributes
    ----------
    n_components_ : int
    steps_ : list of str
        The steps that are used, which a search may have chosen.
    x_ : ndarray of shape (n_wavelengths,)
        The fitted wavelengths, ascending.
    coef_ : ndarray of shape (n_wavelengths,)
    intercept_ : float
        A prediction is the spectrum after the steps, at `x_`, times `coef_`, plus `intercept_`.
    expected_error_ : float
        The root mean square error to expect of new spectra. After a search, it comes from nested cross-validation.
    rmsecv_ : ndarray
        The cross-validated error with 1, 2, … components. A model from `load` lacks this and the next two.
    cv_predictions_ : Series
        The cross-validated prediction of each sample that has a reference value, by name.
    vip_ : ndarray of shape (n_wavelengths,)
        The variable importance in projection. Wavelengths above 1 matter more than average.
    notes_ : list of str
        What was decided or found during `fit`. Each is also issued as a `Note` warning.
    n_features_in_ : int
        The number of points in a training spectrum.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of those columns, if the spectra were a DataFrame whose column names are strings.
    """


class _Regressor(RegressorMixin, SpectraEstimator):
    _method: ClassVar[Method]

    def __init__(
        self,
        n_components: int | None = None,
        *,
        steps: str | Sequence[str] | None = None,
        wavelengths: str | None = None,
        scale: Scale = "none",
        folds: int | Literal["loo"] = FOLDS,
        replicate_column: str | None = None,
        search: bool = False,
        x: ArrayLike | None = None,
    ) -> None:
        self.n_components = n_components
        self.steps = steps
        self.wavelengths = wavelengths
        self.scale = scale
        self.folds = folds
        self.replicate_column = replicate_column
        self.search = search
        self.x = x

    def fit(self, X: SpectraLike, y: ArrayLike | str, *, exclude: Iterable[str] = ()) -> Self:
        """Fits and cross-validates the calibration.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            One spectrum in each row. A DataFrame's column names are the axis, in any order.
        y : array-like of shape (n_samples,), or str
            The reference values, or the name of the metadata column that holds them. A sample whose cell in that
            column is empty is left out, with a note.
        exclude : list of str, optional
            The names of samples to leave out of the fit. One of them can still be the blank of a step.

        Returns
        -------
        self
        """
        with as_value_error():
            spectra, recipe, notes = self._start_fit(X, exclude)
            spectra, response = self._with_response(spectra, y)
            components, folds = self._checked_components(), self._checked_folds()
            result = run_calibration(
                response, spectra, response, recipe, self._method, components, folds, self.replicate_column, self.search
            )
            self._use(result.calibration)
        self.rmsecv_, self.vip_ = result.fit.validation.rmsecv, result.vip
        self.cv_predictions_ = pd.Series(result.cross_validated, list(result.fit.samples.spectra.names), name=response)
        self._finish_fit([*notes, *result.calibration.cautions, *result.notes])
        return self

    def predict(self, X: SpectraLike) -> Vector:
        """The predicted values. A note names the spectra that are unlike the calibration set.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            Spectra on another axis are interpolated. An array needs the training spectra's columns, in their order.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        found = self._predictions(X)
        if unlike := [found.samples[row] for row in np.flatnonzero(~found.in_model)]:
            warn([f"Unlike the calibration set, so not to be trusted: {listed(unlike)}. See predictions()."])
        return found.value

    def predictions(self, X: SpectraLike) -> pd.DataFrame:
        """The predicted values with their 95 % intervals, and whether to trust them.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)

        Returns
        -------
        DataFrame
            A row for each spectrum, with the columns of `spectral-pca predict`: "value", "low", "high", "in_model"
            (its T² and Q are within their limits), "in_range" (of the reference values), "t2" and "q".
        """
        found = self._predictions(X)
        return pd.DataFrame(found.columns, pd.Index(found.samples, name="Sample"))

    def save(self, path: FilePath) -> None:
        """Writes a calibration file, which `load`, the page and `spectral-pca predict` can open.

        Parameters
        ----------
        path : path
            An earlier calibration there is replaced. Any other file is refused.
        """
        check_is_fitted(self)
        target = as_path(path)
        with as_value_error():
            if target.exists() and target.stat().st_size:
                _read_calibration(target)
            write({target: calibration_to_bytes(replace(self._calibration, name=target.stem))})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a calibration file from `save`, the page or `spectral-pca calibrate`.

        Parameters
        ----------
        path : path

        Returns
        -------
        PLS or PCR
            Fitted. It expects the columns of an array in the order of the ascending axis.
        """
        with as_value_error():
            calibration = _read_calibration(path)
        if calibration.method != cls._method:
            method = calibration.method.upper()
            raise ValueError(f"{path} is a calibration by {method}. Open it with sp.{method}.load.")
        recipe, axis = calibration.preprocessor.recipe, calibration.preprocessor.axis
        steps, wavelengths = [str(step) for step in recipe.steps], str(recipe.wavelengths)
        loaded = cls(calibration.components, steps=steps or None, wavelengths=wavelengths or None, scale=recipe.scale)
        loaded._remember_columns(len(axis), axis, None)
        loaded._use(calibration)
        loaded._finish_fit(calibration.cautions)
        return loaded

    def _use(self, calibration: Calibration) -> None:
        self._calibration, self.n_components_, self.x_ = calibration, calibration.components, calibration.preprocessor.x
        self.steps_ = [str(step) for step in calibration.preprocessor.recipe.steps]
        self.coef_, self.intercept_ = calibration.coefficients, calibration.intercept
        self.expected_error_ = calibration.expected_error

    def _predictions(self, X: SpectraLike) -> Predictions:
        with as_value_error():
            spectra = self._new_spectra(X)
            found = self._calibration.predict(spectra)
        warn(found.notes)
        return found

    def _with_response(self, spectra: Spectra, y: ArrayLike | str | None) -> tuple[Spectra, str]:
        """The spectra with the reference values as a column, and that column's name."""
        if isinstance(y, str):
            return spectra, y
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        values = column_or_1d(y, dtype=np.float64, warn=True)
        check_consistent_length(spectra.names, values)
        assert_all_finite(values, input_name="y")
        labels = tuple(map(str, y.index)) if isinstance(y, pd.Series) else ()
        if labels != spectra.names and sorted(labels) == sorted(spectra.names):
            warn(
                ["y has the samples' names in another order, and is matched by position. Reorder it with y.loc[names]."]
            )
        name = y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else unused_name("y", spectra.metadata)
        return replace(spectra, metadata={**spectra.metadata, name: values}), name

    def _checked_components(self) -> int | None:
        if self.n_components is not None and not (is_whole_number(self.n_components) and self.n_components >= 1):
            raise ValueError(f"n_components has to be a whole number from 1, or None, and it is {self.n_components!r}.")
        return self.n_components and int(self.n_components)

    def _checked_folds(self) -> int:
        if isinstance(self.folds, str) and self.folds == "loo":
            return LEAVE_ONE_OUT
        if not is_whole_number(self.folds) or int(self.folds) < 2:
            raise ValueError(f'folds has to be a whole number from 2, or "loo", and it is {self.folds!r:.60}.')
        return int(self.folds)


class PLS(_Regressor):
    __doc__ = "Predicts one property from spectra by partial least squares regression.\n" + _PARAMETERS_AND_ATTRIBUTES
    _method = "pls"


class PCR(_Regressor):
    __doc__ = "Predicts one property from spectra by principal component regression.\n" + _PARAMETERS_AND_ATTRIBUTES
    _method = "pcr"


def _read_calibration(path: FilePath) -> Calibration:
    limits = Settings.from_environment().limits
    file = file_at(as_path(path), limits)
    return calibration_from_bytes(file.content, file.name, limits)
