"""Curve resolution of the open data set: its entries in the link, the species, their names and their bands."""

from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.mixtures.curve_resolution import MOST_SPECIES, Resolved, Settings, resolve
from spectral_pca.analysis.mixtures.curve_resolution.ambiguity import Ambiguity
from spectral_pca.analysis.mixtures.curve_resolution.naming import species_names
from spectral_pca.analysis.mixtures.curve_resolution.references import Likeness, closest_references
from spectral_pca.analysis.mixtures.curve_resolution.series import series_column
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import MethodContext
from spectral_pca.components.framework.unfinished import finishes_later
from spectral_pca.components.framework.variables import name_of, numeric_variable, variable_entry
from spectral_pca.components.framework.view import Param, choice, flag, text, whole_number
from spectral_pca.components.workspace.named_spectra import NamedSpectra, chosen_references
from spectral_pca.components.workspace.variable_kinds import ORDER

NUMBER = whole_number("species", 1, MOST_SPECIES)
NON_NEGATIVE = choice("non-negative", ("", "yes", "no"))  # by default, the data decide
CLOSURE, UNIMODAL = flag("closure"), flag("unimodal")
SERIES = text("series")  # the column that orders the samples, or FILE_ORDER; by default it is guessed
FIXED = Param("fixed", lambda text: tuple(text.splitlines()), "\n".join)  # the references that are known species
NAMES: Param[dict[str, str]] = Param("species-names", lambda text: dict(parse_qsl(text)), urlencode)
"""The user's name for a species, by the name of a sample that is typical of it."""
ALONG = variable_entry("along")  # what the amounts are drawn against
MAPPED = whole_number("species-map", 1, MOST_SPECIES)  # the species whose image is shown; by default, all at once

AMOUNT = "amount"  # the kind of variable that a species' amounts are
FILE_ORDER = "-"
MOST_AWAITED = 4  # species whose bands the page waits for; our choice, as they take 0.1 s for four and 4 s for ten
SETTINGS: tuple[Param[Any], ...] = (NUMBER, NON_NEGATIVE, CLOSURE, UNIMODAL, SERIES, FIXED)
_REFERENCES = (params.REFERENCES, params.REFERENCE_ROWS)
SPECIES_PARAMS: tuple[Param[Any], ...] = (params.DATA, *params.RECIPE, *_REFERENCES, *SETTINGS, NAMES)


class SpeciesContext(MethodContext):
    @cached_property
    def references(self) -> NamedSpectra | None:
        return chosen_references(self.context)

    @cached_property
    def fixed(self) -> tuple[str, ...]:
        """The references that are held fixed. A name that is no longer among them is ignored."""
        asked = self.view[FIXED]
        references = self.references if asked else None
        return tuple(name for name in references.spectra.names if name in asked) if references else ()

    @cached_property
    def series(self) -> str:
        """The column that orders the samples, or "" for the file's order."""
        name, spectra = self.view[SERIES], self.context.spectra
        if name == FILE_ORDER:
            return ""
        return name if name in spectra.metadata else series_column(spectra) or ""

    @cached_property
    def settings(self) -> Settings:
        view = self.view
        non_negative = view[NON_NEGATIVE] == "yes" if view[NON_NEGATIVE] else None
        return Settings(view[NUMBER], non_negative, view[CLOSURE], view[UNIMODAL], self.series)

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return self.context.recipe, self.settings, self.fixed and self.references and self.references.key, self.fixed

    @cached_property
    def found(self) -> Resolved:
        context, references = self.context, self.references.spectra if self.fixed and self.references else None
        known = references and references.take(references.rows_named(self.fixed))
        return context.cached(
            ("species", *self._key),
            lambda: resolve(context.spectra, context.recipe, self.settings, known, context.cached),
        )

    @cached_property
    def bands(self) -> Ambiguity | None:
        return self.context.cached(("ambiguity", *self._key), self.found.ambiguity)

    def bands_come_later(self) -> bool:
        """Whether the part that is being drawn should do without the bands for now."""
        return len(self.names) > MOST_AWAITED and finishes_later()

    def bands_for_now(self) -> Ambiguity | None:
        return None if self.bands_come_later() else self.bands

    @cached_property
    def names(self) -> tuple[str, ...]:
        return species_names(self.found, self.view[NAMES])

    @cached_property
    def likenesses(self) -> dict[int, Likeness]:
        """The closest reference of each species that has one."""
        return closest_references(self.found, self.references.spectra) if self.references else {}

    def amounts_of(self, index: int) -> Variable:
        """One species' amounts for all the data set's samples, with NaN for those that were left out."""
        values: Vector = np.full(len(self.context.spectra), np.nan)
        values[self.found.rows] = self.found.amounts[:, index]
        return Variable(self.names[index], values)

    @cached_property
    def along(self) -> str:
        """The name of the variable that the amounts are drawn against: the user's choice, or else the series."""
        asked = self.view[ALONG]
        return asked if asked and numeric_variable(self.context, asked) else self.series or name_of(ORDER)
