"""`MCR`: the dashboard's curve resolution, as a scikit-learn transformer."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.analysis.mixtures.curve_resolution import Settings, resolve
from spectral_pca.analysis.mixtures.curve_resolution.als import MOST_ROUNDS
from spectral_pca.analysis.mixtures.curve_resolution.ambiguity import Ambiguity
from spectral_pca.analysis.mixtures.curve_resolution.known import preprocessed_values
from spectral_pca.analysis.mixtures.curve_resolution.wording import warnings_about
from spectral_pca.api.arguments import is_whole_number
from spectral_pca.api.conversion import SpectraLike
from spectral_pca.api.estimator import SpectraEstimator
from spectral_pca.api.messages import as_value_error, warn


class MCR(TransformerMixin, SpectraEstimator):
    """Multivariate curve resolution by alternating least squares (MCR-ALS). It gives the dashboard's numbers.

    The preprocessed spectra, neither centred nor scaled, are fitted as `amounts_ @ components_`. Amounts are never
    negative. The same input always gives the same result.

    Parameters
    ----------
    n_components : int, optional
        The number of species, up to 12. By default it is the rank of the uncentred spectra.
    non_negative : bool, optional
        Whether the species' spectra are non-negative. By default they are, unless the data are clearly negative.
    closure : bool, default=False
        Whether each sample's amounts sum to 1.
    unimodal : bool, default=False
        Whether each species' amount has one maximum along the series.
    order_by : str, optional
        The metadata column that orders the series, or "-" for the order of the rows. By default, one like time or pH.
    known : Spectra, DataFrame or array-like of shape (n_known, n_features), optional
        Spectra of pure species, before preprocessing. They are held fixed, and come first.
    max_iter : int, default=500
        The most rounds of the fit.
    steps : str or list of str, optional
        The preprocessing steps in order. Those that rescale each spectrum, such as "snv", are refused.
    wavelengths : str, optional
        The wavelengths to use, such as "400-550, 735.5". By default all are used.
    x : array-like of shape (n_features,), optional
        The axis, for spectra that are given as a plain array.

    Attributes
    ----------
    x_ : ndarray of shape (n_selected,)
        The wavelengths in the model, ascending.
    components_ : ndarray of shape (n_components_, n_selected)
        The species' spectra.
    amounts_ : ndarray of shape (n_samples, n_components_)
        The amounts in the training spectra.
    lack_of_fit_, pca_lack_of_fit_ : float
        ‖X − C·S‖/‖X‖, and the same for as many uncentred principal components.
    converged_ : bool
        False if the fit was still improving after `max_iter` rounds.
    n_components_, n_iter_, n_features_in_ : int
        The numbers of species, of rounds, and of points in a spectrum.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of the spectra's columns, if they were a DataFrame whose column names are strings.
    notes_ : list of str
        What was decided during `fit`, and what puts the result in doubt. Each is also issued as a `Note` warning.
    """

    scale = "none"

    def __init__(
        self,
        n_components: int | None = None,
        *,
        non_negative: bool | None = None,
        closure: bool = False,
        unimodal: bool = False,
        order_by: str | None = None,
        known: SpectraLike | None = None,
        max_iter: int = MOST_ROUNDS,
        steps: str | Sequence[str] | None = None,
        wavelengths: str | None = None,
        x: ArrayLike | None = None,
    ) -> None:
        self.n_components = n_components
        self.non_negative = non_negative
        self.closure = closure
        self.unimodal = unimodal
        self.order_by = order_by
        self.known = known
        self.max_iter = max_iter
        self.steps = steps
        self.wavelengths = wavelengths
        self.x = x

    def fit(self, X: SpectraLike, y: object = None, *, exclude: Iterable[str] = ()) -> Self:
        """Resolves the mixtures.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            One spectrum in each row. A DataFrame's column names are the axis, in any order.
        y : ignored
        exclude : list of str, optional
            The names of samples to leave out of the fit. One of them can still be the blank of a step.

        Returns
        -------
        self
        """
        k = self.n_components
        if k is not None and not is_whole_number(k):
            raise ValueError(f"n_components has to be a whole number, or None for the suggested one, and it is {k!r}.")
        if not is_whole_number(self.max_iter) or self.max_iter < 1:
            raise ValueError(f"max_iter has to be a whole number of at least 1, and it is {self.max_iter!r}.")
        order_by = "" if self.order_by == "-" else self.order_by
        settings = Settings(k and int(k), self.non_negative, self.closure, self.unimodal, order_by, self.max_iter)
        with as_value_error():
            spectra, recipe, notes = self._start_fit(X, exclude)
            found = resolve(spectra, recipe, settings, None if self.known is None else self._matched(self.known))
        self._found = found
        self.x_, self.components_, self.amounts_ = found.x, found.spectra, found.amounts
        self.lack_of_fit_, self.pca_lack_of_fit_ = found.lack_of_fit, found.pca_lack_of_fit
        self.n_components_, self.n_iter_, self.converged_ = len(found.spectra), found.rounds, found.converged
        self._finish_fit([*warnings_about(found), *notes, *found.notes])
        return self

    def transform(self, X: SpectraLike) -> Matrix:
        """Finds the species' amounts in any spectra. These belong to no series, so `unimodal` doesn't apply.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            Spectra on another axis are interpolated. An array needs the training spectra's columns, in their order.

        Returns
        -------
        ndarray of shape (n_samples, n_components_)
        """
        with as_value_error():
            spectra, preprocessor = self._new_spectra(X), self._found.preprocessor
            amounts = self._found.amounts_in(preprocessed_values(spectra, preprocessor))
            warn(preprocessor.notes_on(spectra))
        return amounts

    def inverse_transform(self, X: ArrayLike) -> Matrix:
        """Mixes the species' spectra.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_components_)
            The amounts.

        Returns
        -------
        ndarray of shape (n_samples, n_selected)
            Preprocessed spectra at the wavelengths `x_`.
        """
        check_is_fitted(self)
        amounts: Matrix = check_array(X)
        if amounts.shape[1] != self.n_components_:
            raise ValueError(f"The amounts need {self.n_components_} columns, not {amounts.shape[1]}.")
        return amounts @ self.components_

    def bands(self) -> Ambiguity | None:
        """The range of the solutions that fit equally well.

        Returns
        -------
        Ambiguity or None
            Its `.spectra` and `.amounts` each have `.low` and `.high`, shaped like `components_` and `amounts_`.
            `.is_open` says that some band has no end. None if spectra may be negative, or the species aren't distinct.
        """
        check_is_fitted(self)
        return self._found.ambiguity()

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """The names of the amounts' columns: those of any known spectra, and then "Species 2" and so on.

        Parameters
        ----------
        input_features : array-like of str, optional
            Only checked against the training spectra's columns.

        Returns
        -------
        ndarray of str, of shape (n_components_,)
        """
        self._check_input_features(input_features)
        return np.array(self._found.names, dtype=object)
