"""`PCA`: the dashboard's principal component analysis, as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.analysis.core.caching import no_cache
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.hotelling_t2_and_q import DistanceLimits
from spectral_pca.analysis.pca.results.result import PcaResult
from spectral_pca.analysis.pca.results.run import run_pca, with_new_spectra
from spectral_pca.analysis.preprocessing.recipe import Scale
from spectral_pca.api.arguments import as_list, is_whole_number
from spectral_pca.api.conversion import SpectraLike
from spectral_pca.api.estimator import SpectraEstimator
from spectral_pca.api.messages import as_value_error, warn


class PCA(TransformerMixin, SpectraEstimator):
    """Principal component analysis of spectra, with their preprocessing. It gives the dashboard's numbers.

    The spectra are preprocessed, the wavelengths selected, and the result is mean-centred and scaled.

    Parameters
    ----------
    n_components : int, optional
        How many components to keep. By default it is the suggested number, but at least 2.
    steps : str or list of str, optional
        The preprocessing steps in order, such as ["savgol:window=11,derivative=1", "snv"].
    wavelengths : str, optional
        The wavelengths to use, such as "400-550, 735.5". By default all are used.
    scale : {"none", "auto", "pareto"}, default="none"
        "auto" divides each wavelength by its standard deviation, and "pareto" by the square root of that.
    flip : int or list of int, optional
        The components whose sign is reversed, counted from 1, so that [2] flips PC2.
    replicate_column : str, optional
        The metadata column that names each spectrum's specimen, or "-" if there are no replicates. By default they
        are detected. It affects only `new_limits_`.
    x : array-like of shape (n_features,), optional
        The axis, for spectra that are given as a plain array.

    Attributes
    ----------
    x_ : ndarray of shape (n_selected,)
        The wavelengths in the model, ascending. One that a training spectrum lacks is left out.
    components_ : ndarray of shape (n_components_, n_selected)
        The loadings, at the wavelengths `x_`.
    mean_, scale_ : ndarray of shape (n_selected,)
        The mean of the preprocessed training spectra, and what each wavelength is divided by.
    explained_variance_, explained_variance_ratio_, singular_values_ : ndarray of shape (n_components_,)
        Each component's variance, its fraction of the total variance, and its singular value.
    n_components_, n_samples_, n_features_in_ : int
        The numbers of components kept, of training spectra, and of points in a spectrum.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of the spectra's columns, if they were a DataFrame whose column names are strings.
    notes_ : list of str
        What was decided or changed during `fit`. Each is also issued as a `Note` warning.

    Notes
    -----
    `preprocessed_`, `suggested_components_`, `outliers_`, `training_limits_` and `new_limits_` are calculated when
    they are first used. The model keeps the training spectra for them, so a pickled model contains those spectra.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        steps: str | Sequence[str] | None = None,
        wavelengths: str | None = None,
        scale: Scale = "none",
        flip: int | Sequence[int] | None = None,
        replicate_column: str | None = None,
        x: ArrayLike | None = None,
    ) -> None:
        self.n_components = n_components
        self.steps = steps
        self.wavelengths = wavelengths
        self.scale = scale
        self.flip = flip
        self.replicate_column = replicate_column
        self.x = x

    def fit(
        self, X: SpectraLike, y: object = None, *, exclude: Iterable[str] = (), held_out: Iterable[str] = ()
    ) -> Self:
        """Fits the preprocessing and the components to the training spectra.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            One spectrum in each row. A DataFrame's column names are the axis, in any order.
        y : ignored
        exclude, held_out : list of str, optional
            The names of samples to leave out of the fit. `scores_table` still lists them, with their role.
            A DataFrame's samples are named by its index, and an array's by their row numbers.

        Returns
        -------
        self
        """
        k, flip = self.n_components, as_list(self.flip)
        if k is not None and not is_whole_number(k):
            raise ValueError(f"n_components has to be a whole number, or None for the suggested one, and it is {k!r}.")
        if not all(is_whole_number(component) and component >= 1 for component in flip):
            raise ValueError(f"flip has to list components by their numbers, counted from 1, and it is {self.flip!r}.")
        with as_value_error():
            spectra, recipe, notes = self._start_fit(X, exclude, held_out)
            flips = tuple(int(component) - 1 for component in flip)
            result = run_pca("", spectra, recipe, k and int(k), flips, self.replicate_column)
        self._result = replace(result, cached=no_cache)  # the cache holds a copy of the spectra for every step
        model = self._result.model
        self.x_, self.components_ = model.x, model.loadings
        self.mean_, self.scale_ = model.preprocessor.mean, model.preprocessor.scale
        self.n_components_, self.n_samples_ = result.k, len(model.rows)
        self.explained_variance_ = model.eigenvalues[: result.k]
        self.explained_variance_ratio_ = model.explained[: result.k]
        self.singular_values_ = np.sqrt(self.explained_variance_ * (self.n_samples_ - 1))
        self._finish_fit([*notes, *result.notes])
        return self

    def transform(self, X: SpectraLike) -> Matrix:
        """Preprocesses spectra as the training spectra were, and projects them on the components.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            Spectra on another axis are interpolated. An array needs the training spectra's columns, in their order.

        Returns
        -------
        ndarray of shape (n_samples, n_components_)
            The scores.
        """
        with as_value_error():
            spectra, model = self._new_spectra(X), self._result.model
            scores = model.project(spectra)[0]
            warn(model.preprocessor.notes_on(spectra))
        return scores

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        """Reconstructs preprocessed spectra from scores. The scaling and centring are undone, but the steps are not.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_components_)
            The scores.

        Returns
        -------
        ndarray of shape (n_samples, n_selected)
            The spectra at the wavelengths `x_`.
        """
        model, scores = self._fitted_result().model, check_array(X)
        if scores.shape[1] != model.components:
            raise ValueError(
                f"The scores need {model.components} columns, one for each component, not {scores.shape[1]}."
            )
        return model.rebuild(scores)

    def scores_table(self, new: SpectraLike | None = None) -> pd.DataFrame:
        """The scores, Hotelling's T² and Q of every sample that was given to `fit`, and then of any new spectra.

        Parameters
        ----------
        new : Spectra, DataFrame or array-like of shape (n_samples, n_features), optional
            Spectra to project on the model.

        Returns
        -------
        DataFrame
            A row for each sample, with the columns "PC1", "PC2", ..., "T²", "Q" and "Role". The role is "fitted",
            "excluded", "held out" or, for the new spectra, "unknown".
        """
        result = self._fitted_result()
        if new is not None:
            with as_value_error():
                result = with_new_spectra(replace(result, notes=()), self._new_spectra(new))
            warn(result.notes)
        samples, names = result.samples, pd.Index(result.samples.names, name="Sample")
        table = pd.DataFrame(samples.scores[:, : result.k], names, list(self.get_feature_names_out()), copy=True)
        table["T²"], table["Q"] = result.distances.t2, result.distances.q
        table["Role"] = [str(role) for role in samples.roles]
        return table

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """The names of the scores' columns: "PC1", "PC2" and so on.

        Parameters
        ----------
        input_features : array-like of str, optional
            Only checked against the training spectra's columns.

        Returns
        -------
        ndarray of str, of shape (n_components_,)
        """
        self._check_input_features(input_features)
        return np.array([f"PC{number}" for number in range(1, self.n_components_ + 1)], dtype=object)

    @property
    def preprocessed_(self) -> Spectra:
        """All the spectra that were given to `fit`, after the steps, on their whole axis."""
        return self._fitted_result().samples.preprocessed

    @property
    def suggested_components_(self) -> int:
        """The number of components that the dashboard suggests."""
        return self._fitted_result().suggestion.components

    @property
    def outliers_(self) -> list[str]:
        """The names of the training spectra that the Diagnose page flags as outliers. They stay in the fit."""
        return list(self._fitted_result().flags.outliers)

    @property
    def training_limits_(self) -> DistanceLimits:
        """The 95 % limits `.t2` and `.q` for the training spectra."""
        return self._fitted_result().training_limits

    @property
    def new_limits_(self) -> DistanceLimits:
        """The cross-validated 95 % limits `.t2` and `.q` for all other spectra. NaN if there are too few specimens."""
        return self._fitted_result().new_limits

    def _fitted_result(self) -> PcaResult:
        check_is_fitted(self)
        return self._result
