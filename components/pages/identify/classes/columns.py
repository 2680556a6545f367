"""The columns of the data set that give the classes and the replicates."""

from itertools import chain

from spectral_pca.analysis.classification.training.labels import (
    replicate_column,
    untrainable_rows,
)
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import FILE, Spectra, is_numeric
from spectral_pca.analysis.pca.specimens import NO_REPLICATES
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.workspace.pca_context import REPLICATES


def labels_to_train(context: Context) -> str:
    if (column := class_column(context)) is None:
        raise UserError(f"{context.dataset.name} has no column of labels. Add one, or train from the selection.")
    return column


def class_column(context: Context) -> str | None:
    """The column of class labels: the one that colours the plots, or a column of text, or one of class numbers."""
    metadata = context.spectra.metadata
    if context.view[params.COLOUR] in metadata:
        return context.view[params.COLOUR]
    labels = [name for name, column in metadata.items() if not is_numeric(column)]
    likeliest = [name for name in (context.colour_column,) if name in labels]
    codes = (name for name in metadata if _holds_class_codes(context.spectra, name))
    return next(chain(likeliest, sorted(labels, key=lambda name: name == FILE), codes), None)


def _holds_class_codes(spectra: Spectra, column: str) -> bool:
    """Our rule: numbers are class codes if most samples share theirs with enough others to form a class."""
    return 2 * len(untrainable_rows(spectra, column, Recipe())) < len(spectra)


def chosen_replicate_column(context: Context) -> str | None:
    chosen, column = context.view[REPLICATES], class_column(context)
    if chosen == NO_REPLICATES or column is None:
        return None
    if chosen in context.spectra.metadata and chosen != column:
        return chosen
    return context.cached(("replicates", column), lambda: replicate_column(context.spectra, column))
