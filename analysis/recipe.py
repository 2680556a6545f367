"""What to do to spectra before the PCA."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from analysis.arrays import Indices
from analysis.pick import Pick
from analysis.spectra import Spectra
from analysis.steps.step import Step

Scale: TypeAlias = Literal["none", "auto", "pareto"]
SCALES: tuple[Scale, ...] = ("none", "auto", "pareto")


@dataclass(frozen=True)
class Recipe:
    """Steps in order, then the pick of wavelengths, then centring and scaling.

    The training set is `samples` (all, if it is empty) less `exclude`.
    """

    steps: tuple[Step, ...] = ()
    pick: Pick = field(default_factory=Pick)
    scale: Scale = "none"
    samples: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def training_rows(self, spectra: Spectra) -> Indices:
        """The rows to fit, in file order."""
        wanted = spectra.rows_named(self.samples) if self.samples else np.arange(len(spectra))
        return np.setdiff1d(wanted, spectra.rows_named(self.exclude)) if self.exclude else np.unique(wanted)
