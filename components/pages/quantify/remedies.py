"""Buttons that change the recipe when a mixture's spectrum is not the sum of its parts."""

from dash.development.base_component import Component

from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.preprocessing.steps.baseline import Baseline
from spectral_pca.components.framework import params
from spectral_pca.components.framework.view import View
from spectral_pca.components.widgets.controls import button, sets


def remove_nonlinear_steps(view: View) -> list[Component]:
    """A button that removes the steps at fault, if there are any."""
    steps = view[params.STEPS]
    if not (breaking := [step for step in steps if step.on and not step.keeps_linearity]):
        return []
    linear = tuple(step for step in steps if step not in breaking)
    return [button(f"Remove {listed(step.title for step in breaking)}", sets(params.STEPS, linear), "primary")]


def subtract_a_baseline(view: View, kind: str) -> Component | None:
    """A button that adds the step, unless the recipe has it."""
    steps = view[params.STEPS]
    if any(isinstance(step, Baseline) for step in steps):
        return None
    return button("Subtract a baseline", sets(params.STEPS, (*steps, Baseline())), kind)
