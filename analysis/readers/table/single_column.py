"""One column of numbers: positions and values in turn, or values whose axis is given only by settings."""

import numpy as np

from analysis.arrays import Vector
from analysis.readers.table.blocks import Block
from analysis.readers.table.part import Part, Reading
from analysis.readers.table.settings import stated_number
from analysis.readers.table.trend import Trend

LONGEST_PREAMBLE = 10
FEWEST_CHANNELS = 256
_AXIS = r"[ _]?(?:x|wave\w*|wl)\b"


def read(block: Block) -> Reading | None:
    """None if nothing tells where the values lie."""
    if len(block.numeric) != 1:
        return None
    rows = block.rows[int((block.grid.number_counts[block.rows] == 1).argmax()) :]
    numbers = block.grid.numbers[rows, block.numeric[0]]

    def reading(x: Vector, values: Vector, note: str) -> Reading:
        return Reading("columns", [Part(x, values[None, :], [""])], [note], [], rows, block.numeric)

    first, last = (
        stated_number(block, f"(?:first|start){_AXIS}|offset"),
        stated_number(block, f"(?:last|end|stop){_AXIS}"),
    )
    if 3 <= len(numbers) - numbers[0] <= LONGEST_PREAMBLE < numbers[0] and numbers[0] % 1 == 0:
        first, last, points = numbers[1], numbers[2], int(numbers[0])
        numbers, rows = numbers[-points:], rows[-points:]
    if np.isfinite(first - last) and first != last:
        note = "The file gives only the ends of the axis, so the points were spaced evenly between them."
        return reading(np.linspace(first, last, len(numbers)), numbers, note)
    step = stated_number(block, r"delta ?x|x ?(?:step|per ?chan\w*)|step(?: ?size)?")
    if np.isfinite(first + step) and step:
        note = "The file gives only the start and the step of the axis, from which the positions were worked out."
        return reading(first + step * np.arange(len(numbers)), numbers, note)
    if _alternates(numbers):
        return reading(numbers[::2], numbers[1::2], "Took the lines as positions and values in turn.")
    if _are_counts_by_channel(numbers):
        note = "The file gives counts and no axis, so the positions are the channels, numbered from 0."
        return reading(np.arange(float(len(numbers))), numbers, note)
    return None


def _alternates(numbers: Vector) -> bool:
    positions = Trend.of(numbers[::2])
    is_axis = positions.points >= 10 and positions.even and positions.onward == 1
    return len(numbers) % 2 == 0 and is_axis and Trend.of(numbers).backward > 0.4


def _are_counts_by_channel(numbers: Vector) -> bool:
    """A multichannel analyser has 2ⁿ channels."""
    is_power_of_two = len(numbers) >= FEWEST_CHANNELS and len(numbers).bit_count() == 1
    return is_power_of_two and bool(((numbers >= 0) & (numbers % 1 == 0)).all()) and not Trend.of(numbers).even
