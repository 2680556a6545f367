"""Taking a recipe from one data set to another."""

from dataclasses import replace

from analysis.pick import Pick
from analysis.recipe import Recipe
from analysis.spectra import Spectra
from analysis.steps.crop import Crop
from analysis.steps.step import Step


def carried_over(recipe: Recipe, spectra: Spectra) -> tuple[Recipe, list[str]]:
    """The recipe as far as it applies to those spectra, and notes on what doesn't.

    Sample names never carry over: “s1” in another data set is another sample.
    """
    notes = []
    if recipe.samples or recipe.exclude or recipe.held_out:
        notes.append("The recipe's choice of samples belongs to its own data set, so all samples are used here.")
    pick, off = recipe.pick.split_by(spectra.x)
    if off != Pick():
        outcome = "the rest of the pick is used" if pick.ranges or pick.points else "the whole axis is used"
        notes.append(f"These spectra cover {spectra.span} and have no points at {off.in_words()}, so {outcome}.")
    steps: list[Step] = []
    for step in recipe.steps:
        if isinstance(step, Crop):
            bands, off = step.remove.split_by(spectra.x)
            step = replace(step, remove=bands)
            if off != Pick():
                notes.append(f"These spectra cover {spectra.span}, so there is nothing to crop at {off.in_words()}.")
        steps.append(step)
    return Recipe(tuple(steps), pick, recipe.scale), notes
