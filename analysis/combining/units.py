"""Brings parts to one x quantity and one y quantity, and refuses those that can't be."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analysis.combining.part import Part, Remarks, total_weight
from analysis.conversion import with_x_quantity, with_y_quantity, x_converts, y_converts
from analysis.errors import UserError
from analysis.quantities import (
    ABSORBANCE,
    PERCENT_REFLECTANCE,
    PERCENT_TRANSMITTANCE,
    REFLECTANCE,
    TRANSMITTANCE,
    UNKNOWN_X,
    UNKNOWN_Y,
    Quantity,
)
from analysis.spectra import Spectra

_HIGHEST_ABSORBANCE = 10  # instruments clip there or below
_SPECTRA_SAMPLED = 50
_ADVICE = "Load it by itself, or correct its units."


class _Levels(NamedTuple):
    """The 2nd, 50th, 90th and 98th percentiles of the values: the noisy ends of a scan don't count."""

    low: float
    middle: float
    high: float
    top: float


def reconciled(parts: list[Part], remarks: Remarks) -> list[Part]:
    x_quantity = _commonest(parts, lambda spectra: spectra.x_quantity, UNKNOWN_X, x_converts)
    parts = _each(parts, remarks, lambda part: _with_x(part, x_quantity, remarks))
    parts = _with_transmittance_recognised(parts, remarks)
    y_quantity = _commonest(parts, lambda spectra: spectra.y_quantity, UNKNOWN_Y, y_converts)
    anchored = any(part.anchor and part.spectra.y_quantity != UNKNOWN_Y for part in parts)
    if not anchored and y_converts(y_quantity, ABSORBANCE) and any(_is(part, ABSORBANCE) for part in parts):
        y_quantity = ABSORBANCE
    parts = _in_one_scale(parts, y_quantity, remarks)
    if all(_is(part, UNKNOWN_Y) for part in parts):
        return parts
    return _each(parts, remarks, lambda part: _with_y(part, y_quantity, remarks))


def _each(parts: list[Part], remarks: Remarks, convert: Callable[[Part], Spectra]) -> list[Part]:
    kept = []
    for part in parts:
        try:
            kept.append(replace(part, spectra=convert(part)))
        except UserError as error:
            remarks.refuse(part.subject, f"It doesn't go with the other spectra. {error} {_ADVICE}")
    return kept


def _is(part: Part, y_quantity: Quantity) -> bool:
    return part.spectra.y_quantity == y_quantity


def _commonest(
    parts: list[Part],
    quantity_of: Callable[[Spectra], Quantity],
    unknown: Quantity,
    converts: Callable[[Quantity, Quantity], bool],
) -> Quantity:
    """The quantity that most spectra can be brought to, and of those the one that most have already."""
    stated: dict[Quantity, list[Part]] = {}
    for part in parts:
        if quantity_of(part.spectra) != unknown:
            stated.setdefault(quantity_of(part.spectra), []).append(part)
    votes = {quantity: total_weight(voters) for quantity, voters in stated.items()}

    def support(target: Quantity) -> tuple[float, float]:
        return sum(vote for other, vote in votes.items() if other == target or converts(other, target)), votes[target]

    return max(votes, key=support, default=unknown)


def _with_x(part: Part, target: Quantity, remarks: Remarks) -> Spectra:
    source = part.spectra.x_quantity
    spectra = with_x_quantity(part.spectra, target)
    if source != target and x_converts(source, target):
        remarks.note(part.source, f"Converted the axis from {source.unit} to {target.unit}, like the others.")
    elif source != target:
        remarks.note(part.subject, f"Took the axis for {target.label}, like the others.")
    return spectra


def _with_y(part: Part, target: Quantity, remarks: Remarks) -> Spectra:
    source = part.spectra.y_quantity
    if source == UNKNOWN_Y:
        remarks.note(
            part.subject, f"No quantity is stated, so the values were taken for {target.label}, like the others."
        )
    spectra = with_y_quantity(part.spectra, target)
    if source != target and y_converts(source, target):
        remarks.note(part.source, f"Converted {source.label} to {target.label}, like the others.")
        if target == ABSORBANCE and np.any(part.spectra.values <= 0):
            remarks.note(part.source, "A transmittance of 0 or less has no absorbance, so those points became gaps.")
    return spectra


def _in_one_scale(parts: list[Part], target: Quantity, remarks: Remarks) -> list[Part]:
    """Where values without a quantity can't well be in the one that others state, the smaller side is refused."""
    stated = [part for part in parts if not _is(part, UNKNOWN_Y)]
    if len(stated) in (0, len(parts)):
        return parts
    level = float(np.median([_levels(part.spectra).high for part in stated if _is(part, target)]))
    highs = {part: _levels(part.spectra).high for part in parts if _is(part, UNKNOWN_Y)}
    misfits = [part for part, high in highs.items() if _is_out_of_scale(high, target, level)]
    if total_weight(misfits) > total_weight(stated):
        reasons = {
            part: f"It holds {part.spectra.y_quantity.label}, which the others don't look like." for part in stated
        }
    else:
        reasons = {
            part: f"It states no quantity, and values around {highs[part]:.3g} don't look like {target.label}."
            for part in misfits
        }
    for part, reason in reasons.items():
        remarks.refuse(part.subject, f"{reason} {_ADVICE}")
    return [part for part in parts if part not in reasons]


def _is_out_of_scale(high: float, target: Quantity, level: float) -> bool:
    """level is how high the spectra that state the target quantity typically reach."""
    if target in (PERCENT_TRANSMITTANCE, PERCENT_REFLECTANCE):
        return high < min(level / 10, 5) or high > max(200, 10 * level)
    return target in (ABSORBANCE, TRANSMITTANCE, REFLECTANCE) and high > max(_HIGHEST_ABSORBANCE, 10 * level)


def _with_transmittance_recognised(parts: list[Part], remarks: Remarks) -> list[Part]:
    """Labels the parts that state no quantity, where some are plainly %T and others absorbance.

    Files without a header are common, and so is a spectrometer that someone left in the other mode.
    """
    unstated = [part for part in parts if _is(part, UNKNOWN_Y)]
    if len(parts) < 2 or not unstated:
        return parts
    levels = {part: _levels(part.spectra) for part in unstated}
    percent = {part for part in unstated if _could_be_percent(levels[part])}
    labels = {}
    if any(_is(part, ABSORBANCE) and _levels(part.spectra).high <= _HIGHEST_ABSORBANCE for part in parts):
        labels = dict.fromkeys(percent, PERCENT_TRANSMITTANCE)
    elif len(unstated) == len(parts) and 0 < len(percent) < len(parts):
        if any(levels[part].high > _HIGHEST_ABSORBANCE / 2 for part in parts if part not in percent):
            return parts
        if all(_bands_point_down(levels[part]) != (part not in percent) for part in parts):
            labels = {part: PERCENT_TRANSMITTANCE if part in percent else ABSORBANCE for part in parts}
        else:
            for part in (part for part in parts if part in percent):
                remarks.note(part.subject, "The values are far above the others'. If they are %T, correct the units.")
    for part in (part for part in parts if labels.get(part) == PERCENT_TRANSMITTANCE):
        remarks.note(part.subject, "No quantity is stated, and the values were taken for %T, as they look like it.")
    return [
        replace(part, spectra=replace(part.spectra, y_quantity=labels[part])) if part in labels else part
        for part in parts
    ]


def _levels(spectra: Spectra) -> _Levels:
    some = spectra.values[:: max(1, len(spectra) // _SPECTRA_SAMPLED)]
    values = np.sort(some[~np.isnan(some)])
    return _Levels(
        *(float(values[int(share * len(values))]) if len(values) else 0.0 for share in (0.02, 0.5, 0.9, 0.98))
    )


def _could_be_percent(levels: _Levels) -> bool:
    low, _, high, top = levels
    return bool(low > -2 and high > 2 * _HIGHEST_ABSORBANCE and top < 115)


def _bands_point_down(levels: _Levels) -> bool:
    """Most of a spectrum is baseline, which in transmittance lies at the top."""
    low, middle, _, top = levels
    return bool(middle > np.sqrt(max(low, 1.0) * max(top, 1.0)) and middle > _HIGHEST_ABSORBANCE)
