"""How many components the data hold."""

from dataclasses import dataclass

import numpy as np

from analysis.pca import PcaModel
from analysis.wording import count


@dataclass(frozen=True)
class Suggestion:
    components: int
    reason: str


def suggest(model: PcaModel) -> Suggestion:
    """The components that stand above the noise (Gavish and Donoho) and are needed for 99.5 % of the variance."""
    aspect = len(model.eigenvalues) / max(len(model.scores) - 1, len(model.x))
    omega = 0.56 * aspect**3 - 0.95 * aspect**2 + 1.82 * aspect + 1.43
    above = int(np.sum(model.eigenvalues > omega**2 * np.median(model.eigenvalues)))
    k = min(above, int(np.searchsorted(np.cumsum(model.explained), 0.995)) + 1, model.components)
    return Suggestion(k, f"These spectra hold {count(k, 'component')} above the noise.")


def default_components(model: PcaModel) -> int:
    """The suggestion, but at least the two that a score plot needs, where the data hold two."""
    return min(max(suggest(model).components, 2), model.components)
