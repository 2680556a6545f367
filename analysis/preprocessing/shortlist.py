"""The short, fixed list of recipes that "Find a better recipe" tries, for calibrations and for class libraries.

The list is ours: the usual remedies for scatter and baselines. A longer one would more often win by chance.
"""

from dataclasses import replace

from spectral_pca.analysis.preprocessing.recipe import MOST_STEPS, Recipe
from spectral_pca.analysis.preprocessing.steps.savgol import SavitzkyGolay
from spectral_pca.analysis.preprocessing.steps.snv import Snv
from spectral_pca.analysis.preprocessing.steps.step import Step

_WINDOWS = (21, 11)  # points; the wider first, since it lets less noise through
_DERIVATIVES = [SavitzkyGolay(window, derivative=order) for order in (1, 2) for window in _WINDOWS]
_SHORTLIST: list[tuple[Step, ...]] = [
    (),
    (Snv(),),
    *((step,) for step in _DERIVATIVES),
    *((Snv(), step) for step in _DERIVATIVES),
]
_REPLACED = ("snv", "msc", "emsc", "savgol")  # the steps that do the same job as those of the list


def shortlist(recipe: Recipe) -> list[Recipe]:
    """The recipes to try in place of this one, the simplest first. Some may not suit the data, as on a short axis.

    Each keeps the wavelengths, the scaling, the samples, and steps such as Crop or Absorbance. The recipe itself is
    among them, so that a search never loses what the user has found.
    """
    kept = tuple(step for step in recipe.active_steps if step.name not in _REPLACED)
    tried = dict.fromkeys([*((*kept, *steps) for steps in _SHORTLIST), recipe.active_steps])
    return [replace(recipe, steps=steps) for steps in sorted(tried, key=len) if len(steps) <= MOST_STEPS]


def steps_in_words(recipe: Recipe) -> str:
    """A recipe's name in a ranking, such as 'SNV, 1st derivative (11 points)'."""
    return ", ".join(map(_step_in_words, recipe.active_steps)) or "No preprocessing"


def steps_in_a_sentence(recipe: Recipe) -> str:
    return steps_in_words(recipe) if recipe.active_steps else "no preprocessing"


def _step_in_words(step: Step) -> str:
    if not isinstance(step, SavitzkyGolay):
        return step.title
    action = ("Smoothing", "1st derivative", "2nd derivative", "3rd derivative", "4th derivative")[step.derivative]
    return f"{action} ({step.window} points)"
