"""What every preprocessing step is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from analysis.arrays import Mask, Vector
from analysis.spectra import Spectra


@dataclass(frozen=True)
class Step(ABC):
    """A step's parameters are its dataclass fields. It keeps the axis: what it removes becomes a gap.

    `picked` (p,) marks the points that a normalisation may take its statistics from.
    """

    name: ClassVar[str]
    keeps_linearity: ClassVar[bool] = True

    def learn(self, training: Spectra, picked: Mask) -> Vector | None:
        """What the step has to remember of the training set, if anything."""
        return None

    @abstractmethod
    def apply(self, spectra: Spectra, picked: Mask, learned: Vector | None) -> Spectra: ...
