"""Which reference substances a set of mixtures holds, and how much of each."""

from analysis.mixtures.matching import Match, Verdict, match

__all__ = ["Match", "Verdict", "match"]
