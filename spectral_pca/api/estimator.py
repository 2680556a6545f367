"""What all our scikit-learn estimators share: the recipe's parameters, and matching new spectra to the training set."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.preprocessing.recipe import Recipe, Scale
from spectral_pca.api.arguments import as_names, as_steps, as_wavelength_selection
from spectral_pca.api.conversion import SpectraLike, Table
from spectral_pca.api.messages import warn


class SpectraEstimator(BaseEstimator):
    """A subclass takes these four parameters, calls `_start_fit` in `fit`, and `_new_spectra` in its other methods."""

    steps: str | Sequence[str] | None
    wavelengths: str | None
    scale: Scale
    x: ArrayLike | None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "notes_")

    def _start_fit(
        self, X: SpectraLike, exclude: Iterable[str] = (), held_out: Iterable[str] = ()
    ) -> tuple[Spectra, Recipe, list[str]]:
        """The training spectra, the recipe and any notes. The estimator counts as unfitted until `_finish_fit`."""
        for name in [name for name in vars(self) if name.endswith("_") and not name.startswith("_")]:
            delattr(self, name)
        recipe = Recipe(as_steps(self.steps), as_wavelength_selection(self.wavelengths), self.scale)
        recipe = replace(recipe, exclude=as_names(exclude), held_out=as_names(held_out))
        table = Table.of(X).with_axis(self.x)
        if len(table.values) < 2:
            raise ValueError(f"Fitting needs at least 2 spectra, one in each row, but n_samples={len(table.values)}.")
        names_bands = any(step.bands for step in recipe.active_steps)
        if table.x is None and (names_bands or recipe.wavelengths.ranges or recipe.wavelengths.points):
            raise ValueError(
                "These spectra have no axis, so wavelengths can't be selected or cropped. Give the axis as x=, or pass"
                " a Spectra or a DataFrame whose column names are the axis. In a Pipeline,"
                ' set_output(transform="pandas") passes the axis from step to step.'
            )
        self._remember_columns(table.values.shape[1], table.x, table.columns)
        return table.to_spectra(), recipe, table.notes

    def _remember_columns(self, number: int, x: Vector | None, names: tuple[Any, ...] | None) -> None:
        self.n_features_in_ = number
        self._input_axis = None if x is None else x.copy()
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)

    def _finish_fit(self, notes: Sequence[str]) -> None:
        self.notes_ = list(notes)
        warn(notes)

    def _new_spectra(self, X: SpectraLike) -> Spectra:
        """Spectra with an axis are matched to the model by it. Others need the training set's columns, in order."""
        check_is_fitted(self)
        return self._matched(X)

    def _matched(self, X: SpectraLike) -> Spectra:
        """`_new_spectra`, for use between `_start_fit` and `_finish_fit`."""
        table = Table.of(X)
        if table.x is not None and self._input_axis is not None:
            return table.to_spectra()
        if (found := table.values.shape[1]) != self.n_features_in_:
            raise ValueError(
                f"X has {found} features, but {type(self).__name__} is expecting {self.n_features_in_} features as"
                " input. Spectra on another axis can be used if both they and the training spectra have an axis."
            )
        expected = tuple(getattr(self, "feature_names_in_", ()))
        if expected and table.columns not in (None, expected, tuple(range(found))):
            raise ValueError(f"The columns have to be those of the training spectra, in order: {listed(expected)}.")
        return replace(table, x=self._input_axis).to_spectra()

    def _check_input_features(self, names: ArrayLike | None) -> None:
        """Checks the argument of `get_feature_names_out`, which may also name a DataFrame's metadata columns."""
        check_is_fitted(self)
        if names is None:
            return
        given = np.asarray(names, dtype=object)
        if hasattr(self, "feature_names_in_") and not set(self.feature_names_in_) <= set(given):
            raise ValueError("input_features is not equal to feature_names_in_: some training columns are missing.")
        if len(given) < self.n_features_in_:
            raise ValueError(
                f"input_features should have length equal to number of features ({self.n_features_in_}),"
                f" got {len(given)}."
            )
