"""`Classifier`: the Identify page's library of classes, as a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_consistent_length, check_is_fitted, column_or_1d

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.library_file.document import library_from_bytes, library_to_bytes
from spectral_pca.analysis.classification.performance.cross_validated import library_performance
from spectral_pca.analysis.classification.training.labels import chosen_or_guessed_replicates
from spectral_pca.analysis.classification.training.training_set import from_column
from spectral_pca.analysis.classification.verdict.classify import Verdicts, classify
from spectral_pca.analysis.core.names import unused_name
from spectral_pca.analysis.core.spectra import Spectra, as_text
from spectral_pca.analysis.core.threads import one_blas_thread
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.io.disk import file_at, write
from spectral_pca.analysis.pca.hotelling_t2_and_q import LEVEL, check_level
from spectral_pca.analysis.preprocessing.recipe import Scale
from spectral_pca.api.arguments import FilePath, as_path
from spectral_pca.api.conversion import SpectraLike, as_column
from spectral_pca.api.estimator import SpectraEstimator
from spectral_pca.api.messages import as_value_error, warn
from spectral_pca.service.settings import personal_limits


class Classifier(ClassifierMixin, SpectraEstimator):
    """Identifies spectra as the Identify page does, with a SIMCA model of each class and a discriminant between them.

    A spectrum may be accepted by one class, by several or by none. `verdicts` reports which, and `predict` gives one
    label for each spectrum. Every class needs at least 4 specimens, and chooses its own number of components.

    Parameters
    ----------
    steps : str or list of str, optional
        The preprocessing steps in order, such as ["savgol:window=11,derivative=1", "snv"].
    wavelengths : str, optional
        The wavelengths to use, such as "400-550, 735.5". By default all are used.
    scale : {"none", "auto", "pareto"}, default="none"
        "auto" divides each wavelength by its standard deviation, and "pareto" by the square root of that.
    level : float, default=0.95
        The fraction of its own new spectra that a class should accept, from 0.5 to below 1.
    outlier_label : label, optional
        What `predict` gives for a spectrum that no class accepts. By default it gives the nearest class, with a note.
    replicate_column : str, optional
        The metadata column that names each spectrum's specimen, or "-" if there are no replicates. By default it is
        detected, with a note.
    x : array-like of shape (n_features,), optional
        The axis, for spectra that are given as a plain array.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted. Labels that differ only in spaces or letter case count as one class, as on the page.
    notes_ : list of str
        What was decided or changed during `fit`. Each is also issued as a `Note` warning.
    n_features_in_ : int
        The number of points in a training spectrum.
    feature_names_in_ : ndarray of shape (n_features,)
        The names of those columns, if the spectra were a DataFrame whose column names are strings.
    """

    def __init__(
        self,
        steps: str | Sequence[str] | None = None,
        *,
        wavelengths: str | None = None,
        scale: Scale = "none",
        level: float = LEVEL,
        outlier_label: object = None,
        replicate_column: str | None = None,
        x: ArrayLike | None = None,
    ) -> None:
        self.steps = steps
        self.wavelengths = wavelengths
        self.scale = scale
        self.level = level
        self.outlier_label = outlier_label
        self.replicate_column = replicate_column
        self.x = x

    def fit(self, X: SpectraLike, y: ArrayLike | str) -> Self:
        """Trains a model of each class, and cross-validates the verdicts.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            One spectrum in each row. A DataFrame's column names are the axis, in any order.
        y : array-like of shape (n_samples,), or str
            Each spectrum's class, or the name of the metadata column that holds it.

        Returns
        -------
        self
        """
        with as_value_error():
            spectra, recipe, notes = self._start_fit(X)
            level = self._checked_level()
            labels = _checked_labels(spectra, y)
            column = y if isinstance(y, str) else unused_name("y", spectra.metadata)
            spectra = replace(spectra, metadata={**spectra.metadata, column: as_column(pd.Series(labels))})
            replicates, on_replicates = chosen_or_guessed_replicates(
                spectra, column, self.replicate_column, "replicate_column"
            )
            classes, on_labels = from_column(spectra, column, recipe, replicates)
            with one_blas_thread():
                library = Library("Library").trained(classes, limits=personal_limits())
            validation = library_performance(library, level)
        label_of = {" ".join(name.split()): row for row, name in enumerate(as_text(spectra.column(column)))}
        self._use(library, labels[[label_of[name] for name in library.names]])
        self._finish_fit(
            [*notes, *on_replicates, *on_labels, *library.notes, *validation.overlaps, *validation.cautions]
        )
        return self

    def predict(self, X: SpectraLike) -> NDArray[Any]:
        """The class that accepts each spectrum. Of several it gives the nearest, and for none see `outlier_label`.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)
            Spectra on another axis are interpolated. An array needs the training spectra's columns, in their order.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        verdicts = self._classify(X)
        labels, rejected = self._labels[verdicts.best], ~verdicts.accepted.any(axis=1)
        if self.outlier_label is not None:
            # NumPy alone would turn numbers into text beside a label such as "unknown".
            common_type = pd.Series([*self.classes_.tolist(), self.outlier_label]).to_numpy().dtype
            labels = labels.astype(common_type)
            labels[rejected] = self.outlier_label
            return labels
        if names := [verdicts.samples[row] for row in np.flatnonzero(rejected)]:
            warn([f"No class accepts {listed(names)}, so the nearest is predicted. See verdicts() and outlier_label."])
        return labels

    def verdicts(self, X: SpectraLike) -> pd.DataFrame:
        """The Identify page's table of verdicts.

        Parameters
        ----------
        X : Spectra, DataFrame or array-like of shape (n_samples, n_features)

        Returns
        -------
        DataFrame
            A row for each spectrum. "Accepted by" is "none", "one" or "several". The other columns hold the accepting
            classes, the nearest class, each class's SIMCA distances and p-value, and the p-value of the verdict.
        """
        header, rows = self._classify(X).table()
        return pd.DataFrame(list(rows), columns=header).set_index(header[0])

    def validation_table(self) -> pd.DataFrame:
        """The cross-validated performance at `level`, measured on training spectra that were held out in turn.

        Returns
        -------
        DataFrame
            A row for each class, with its sensitivity, its false acceptance, and how often it is the nearest class to
            its own spectra, as fractions. NaN where there is nothing to test.
        """
        check_is_fitted(self)
        with as_value_error():
            found = library_performance(self._library, self._checked_level())
        rates = [[share.rate for share in found.card.shares(name)] for name in self._library.names]
        first, *measures = found.table()[0]
        return pd.DataFrame(rates, pd.Index(self._labels, name=first), measures, dtype=float).sort_index()

    def save(self, path: FilePath) -> None:
        """Writes a library file, which `load`, the Identify page and `spectral-pca classify` can open.

        The file contains the training spectra, but not `level` or `outlier_label`.

        Parameters
        ----------
        path : path
            An earlier library there is replaced. Any other file is refused.
        """
        check_is_fitted(self)
        target = as_path(path)
        with as_value_error():
            if target.exists() and target.stat().st_size:
                _read_library(target)
            write({target: library_to_bytes(replace(self._library, name=target.stem))})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Opens a library file from `save`, the Identify page or `spectral-pca train`.

        Parameters
        ----------
        path : path

        Returns
        -------
        Classifier
            Fitted, with the classes' names as labels. Its parameters, and the columns that it expects of an array, are
            those of the library's first class, with the axis ascending.
        """
        with as_value_error():
            library = _read_library(path)
        if not library.classes:
            raise ValueError(f"The library {path} is empty. Train a class first.")
        first = library.classes[0].training
        steps, wavelengths = [str(step) for step in first.recipe.steps], str(first.recipe.wavelengths)
        loaded = cls(steps or None, wavelengths=wavelengths or None, scale=first.recipe.scale)
        loaded._remember_columns(len(first.spectra.x), first.spectra.x, None)
        loaded._use(library, np.array(library.names, dtype=object))
        loaded._finish_fit(library.notes)
        return loaded

    def _use(self, library: Library, labels: NDArray[Any]) -> None:
        """`labels` are the user's own, in the order of the library's classes."""
        self._library, self._labels, self.classes_ = library, labels, np.sort(labels)

    def _classify(self, X: SpectraLike) -> Verdicts:
        with as_value_error():
            spectra = self._new_spectra(X)
            verdicts = classify(self._library, spectra, self._checked_level())
        warn(verdicts.notes)
        return verdicts

    def _checked_level(self) -> float:
        if not isinstance(self.level, int | float | np.floating):
            raise ValueError(f"level has to be a number such as 0.95, and it is {self.level!r}.")
        check_level(self.level)
        return float(self.level)


def _checked_labels(spectra: Spectra, y: ArrayLike | str | None) -> NDArray[Any]:
    if y is None:
        raise ValueError("Classifier requires y to be passed, but the target y is None. Give each spectrum's class.")
    labels = column_or_1d(spectra.column(y) if isinstance(y, str) else y, warn=True)
    check_consistent_length(spectra.names, labels)
    if missing := [spectra.names[row] for row in np.flatnonzero(pd.isna(labels))]:
        raise ValueError(f"y is NaN or None for {listed(missing)}. Give these spectra a class, or leave them out.")
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return labels


def _read_library(path: FilePath) -> Library:
    limits = personal_limits()
    file = file_at(as_path(path), limits)
    return library_from_bytes(file.content, file.name, limits)
