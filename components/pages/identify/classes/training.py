"""Trains classes into the open library, and says beforehand what stands in the way or would be replaced."""

from collections.abc import Container, Sequence
from dataclasses import replace

from spectral_pca.analysis.classification.library import Library, incompatibility
from spectral_pca.analysis.classification.training.training_set import (
    TrainingSet,
)
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.notices import notify, progress
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.identify.context import ClassificationContext
from spectral_pca.components.pages.identify.libraries import store_library
from spectral_pca.service.access import visitor


def why_incompatible(context: Context) -> str | None:
    """Why the open data set can't be trained into the open library."""
    return incompatibility(context.spectra, (model.training for model in ClassificationContext.of(context).models))


def may_train(context: Context) -> bool:
    return visitor().may_upload and not why_incompatible(context)


def replacement_warning(context: Context, names: Container[str]) -> str:
    """A sentence that lists the classes which new classes of those names would replace, or "" if there are none."""
    models = [model for model in ClassificationContext.of(context).models if model.name in names]
    classes = listed((f"{model.name} ({count(len(model.d2), 'spectrum')})" for model in models), 3)
    return f"Training replaces the library's {classes}." if models else ""


def train_and_store(context: Context, classes: Sequence[TrainingSet], notes: Sequence[str] = ()) -> View:
    visitor().check_space_for(0)
    before = (
        ClassificationContext.of(context).library if context.view[params.LIBRARY] else Library(context.dataset.name)
    )
    library = before.trained(classes, progress, visitor().instance.settings.limits)
    library, names = replace(library, notes=(*notes, *library.notes)), [each.name for each in classes]
    replaced = listed(name for name in names if name in before.names)
    change = f"Trained {listed(names)}" + (f", in place of the earlier {replaced}." if replaced else ".")
    view = store_library(context.view, library, trained_on=context.dataset.id, change=change)
    notify(change + (" Back undoes it." if replaced else " The library is saved, and the first page lists it."))
    return view
