"""What a view refers to: the open data in `Context`, and the results of one method in a `MethodContext`."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from flask import g

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.preprocessing.axis_alignment import AxisAlignment
from spectral_pca.analysis.preprocessing.fitted import learn_after
from spectral_pca.analysis.preprocessing.pipeline import run_steps
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.components.figures.colouring import default_colour_column
from spectral_pca.components.framework import params
from spectral_pca.components.framework.new_spectra import Models, ids_in, new_spectra
from spectral_pca.components.framework.notices import progress
from spectral_pca.components.framework.view import Param, View
from spectral_pca.service import cache
from spectral_pca.service.access import DataSet, visitor

T = TypeVar("T")


def open_each_data_set_once() -> None:
    """Lets all the contexts of this request share their data sets. Only for a request that stores nothing."""
    g.opened_data_sets = {}


@dataclass(frozen=True, eq=False)
class Context:
    """A view, and the data that it opens: the data set, its recipe, the unknowns and the selected samples.

    Each is loaded when it is first needed. `changed` names the entries of the query that differ from the view on
    screen. It is None when the whole page is drawn anew.
    """

    view: View
    changed: frozenset[str] | None = None

    def is_unchanged(self, *followed: Param[Any]) -> bool:
        """Whether none of these entries has changed, so that what the page shows for them can stay."""
        return self.changed is not None and self.changed.isdisjoint(param.name for param in (*followed, *params.STYLE))

    @property
    def has_data(self) -> bool:
        return bool(self.view[params.DATA])

    @cached_property
    def dataset(self) -> DataSet:
        if not self.has_data:
            raise UserError("No data set is open. Upload spectra, or open an example.")
        id_, opened = self.view[params.DATA], g.get("opened_data_sets", {})
        if id_ not in opened:
            opened[id_] = visitor().open(id_)
        return opened[id_]

    @property
    def spectra(self) -> Spectra:
        return self.dataset.spectra

    @property
    def zoom_key(self) -> str:
        """Plots keep their zoom while this stays the same, as it does when labels are edited or a pool grows."""
        return f"{self.dataset.name} {self.spectra.span}"

    @cached_property
    def unknowns(self) -> DataSet | None:
        return self._open_new_spectra(params.UNKNOWNS)

    @cached_property
    def references(self) -> DataSet | None:
        return self._open_new_spectra(params.REFERENCES)

    @cached_property
    def models(self) -> Models:
        """The training spectra and the wavelengths that new spectra must cover.

        If the recipe can't be fitted, as with a single mixture, those are simply the selected wavelengths.
        """
        try:
            alignment = self.cached(("alignment", self.recipe), self._learn_alignment)
        except UserError:
            picked = self.recipe.wavelengths.split_by(self.spectra.x)[0].mask(self.spectra.x)
            alignment = AxisAlignment.learn(self.spectra, np.arange(len(self.spectra)), (), picked)
        return Models(self.dataset.id, [self.spectra], [alignment], visitor().lineage(self.dataset.id).edits)

    def rows_of_unknowns(self, spectra: Spectra) -> Indices:
        """The row numbers of these unknowns in the selection, which counts them after the data set's own samples."""
        if not (self.has_data and self.unknowns):
            return np.arange(len(spectra))
        row_of = {name: row for row, name in enumerate(dict.fromkeys([*self.unknowns.spectra.names, *spectra.names]))}
        return np.array([row_of[name] for name in spectra.names], dtype=np.intp) + len(self.spectra)

    def has_other_unknowns_than(self, shown: View) -> bool:
        """Whether a change of recipe has changed which unknowns are left out for lacking a needed wavelength."""
        changed = self.view.differences(shown)
        if not (self.has_data and self.view[params.UNKNOWNS]) or {params.DATA.name, params.UNKNOWNS.name} & changed:
            return False
        if changed.isdisjoint(param.name for param in params.RECIPE):
            return False
        now, before = self.unknowns, Context(shown).unknowns
        return bool(now and before and now.id != before.id)

    @cached_property
    def recipe(self) -> Recipe:
        view, names = self.view, self.spectra.names
        excluded, held_out = (
            self._checked_rows(param, len(names)).tolist() for param in (params.EXCLUDED, params.HELD_OUT)
        )
        return Recipe(
            view[params.STEPS],
            view[params.WAVELENGTHS],
            view[params.SCALE],
            exclude=tuple(names[row] for row in excluded),
            held_out=tuple(names[row] for row in held_out),
        )

    @cached_property
    def colour_column(self) -> str | None:
        """The metadata column that colours the samples: the user's choice, or else the default for this data set."""
        name = self.view[params.COLOUR]
        if name == params.NO_COLOUR:
            return None
        if name in self.spectra.metadata:
            return name
        return self.cached("default colour column", lambda: default_colour_column(self.spectra))

    @cached_property
    def selected(self) -> Indices:
        """The rows of the selected samples. A selected unknown that the recipe now leaves out is dropped."""
        rows, own = self.view[params.SELECTED], len(self.spectra)
        if len(rows) and rows[-1] >= own and self.unknowns:
            total = own + len(self.unknowns.spectra)
            return self._checked_rows(params.SELECTED, total + len(self.unknowns.refused))[rows < total]
        return self._checked_rows(params.SELECTED, own)

    def view_with_recipe(self, recipe: Recipe) -> View:
        """This view with another recipe."""
        held_out = self.spectra.rows_named(recipe.held_out)
        kept = np.union1d(recipe.training_rows(self.spectra), held_out)
        return (
            self.view.having(params.STEPS, recipe.steps)
            .having(params.WAVELENGTHS, recipe.wavelengths)
            .having(params.SCALE, recipe.scale)
            .having(params.EXCLUDED, np.setdiff1d(np.arange(len(self.spectra)), kept))
            .having(params.HELD_OUT, held_out)
        )

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes a result for this data set, or takes it from the cache.

        The key must hold everything else that the result depends on. Take any id in it from an item that has been
        opened, and not straight from the link, or a cached result would bypass the check of permissions.
        """

        def compute_and_keep_data_set() -> T:
            checkpoint()
            result = compute()
            cache.CACHE.mark_as_used(("data set", self.dataset.id))  # or its own results could push it out
            return result

        return cache.cached((self.dataset.id, key), compute_and_keep_data_set)

    def _learn_alignment(self) -> AxisAlignment:
        rows = self.recipe.training_rows(self.spectra)
        run = run_steps(self.spectra, rows, self.recipe, self.cached, progress)
        return learn_after(run, self.spectra, self.recipe, rows)[0].alignment

    def _open_new_spectra(self, param: Param[str]) -> DataSet | None:
        """The data sets that an entry lists, aligned to the open data set, or to the first of them if none is open."""
        if not (ids := ids_in(self.view[param])):
            return None
        models = self.models if self.has_data else Models(ids[0], [visitor().open(ids[0]).spectra], [])
        return new_spectra(self.view[param], models)

    def _checked_rows(self, param: Param[Indices], total: int) -> Indices:
        """The rows that an entry lists, which must all be below `total`."""
        rows = self.view[param]
        if len(rows) and rows[-1] >= total:
            raise UserError(f"This link is damaged: {param.name} has row {rows[-1] + 1:,}, and there are {total:,}.")
        return rows


@dataclass(frozen=True, eq=False)
class MethodContext:
    """The results of one method, such as PCA, for the open data. A subclass computes each in a cached property."""

    context: Context

    @classmethod
    def of(cls, context: Context) -> Self:
        """All the parts of a request get the same object, so each result is looked up or computed only once."""
        known = g.setdefault("method_contexts", {})
        if (cls, context) not in known:
            known[cls, context] = cls(context)
        return known[cls, context]

    @property
    def view(self) -> View:
        return self.context.view
