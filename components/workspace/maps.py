"""The open data set as a map, for any page that shows one."""

from functools import cached_property

import numpy as np

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.maps.positions import Map, map_of
from spectral_pca.components.figures.maps import Pixels
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import MethodContext
from spectral_pca.components.framework.variables import variable_entry
from spectral_pca.components.workspace.named_spectra import NamedSpectra
from spectral_pca.service import cache

MAP_VARIABLE = variable_entry("map")  # what Explore's map shows, if not the variable that colours the samples
MAP_X, MAP_Y = variable_entry("map-x"), variable_entry("map-y")  # the columns that the user has chosen as positions
POSITIONS = (params.DATA, MAP_X, MAP_Y)
"""The entries that the map depends on. `pixels` depends on `params.EXCLUDED` too."""


class MapContext(MethodContext):
    @cached_property
    def map(self) -> Map | None:
        """The map of the columns that the link names, or else of those that hold positions, if there are any."""
        spectra, named = self.context.spectra, (self.view[MAP_X], self.view[MAP_Y])
        columns = named if all(name in spectra.metadata for name in named) else None
        return self.context.cached(("map", columns), lambda: map_of(spectra, columns))

    @cached_property
    def pixels(self) -> Pixels | None:
        """What the functions in figures/maps.py draw on."""
        names = self.context.spectra.names
        excluded = np.isin(np.arange(len(names)), self.view[params.EXCLUDED])
        return Pixels(self.map, names, excluded) if self.map else None

    def pixels_of(self, unknowns: NamedSpectra, rows: Indices) -> Pixels | None:
        """The map that unknowns form by their own headings. `rows` are their numbers in the selection."""
        found, names = cache.cached(("map", unknowns.key), lambda: map_of(unknowns.spectra)), unknowns.spectra.names
        return Pixels(found, names, np.zeros(len(names), bool), rows) if found else None
