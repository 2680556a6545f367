"""One column of values, whose axis is given only by its ends."""

import re

import numpy as np

from analysis.readers.table.blocks import Block
from analysis.readers.table.part import Part, Reading

LONGEST_PREAMBLE = 10
_END = r"\W*(?:{})[ _]?(?:x|wave\w*|wl)\b[^\d-]*(-?[\d.,eE+]+)"


def read(block: Block) -> Reading | None:
    """None if the ends are given neither as settings nor as bare numbers after the count of points."""
    if len(block.numeric) != 1:
        return None
    numbers, rows = block.column(int(block.numeric[0])), block.rows
    first, last = _setting(block, "first|start"), _setting(block, "last|end|stop")
    if 3 <= len(numbers) - numbers[0] <= LONGEST_PREAMBLE < numbers[0] and numbers[0] % 1 == 0:
        first, last, points = numbers[1], numbers[2], int(numbers[0])
        numbers, rows = numbers[-points:], rows[-points:]
    if not np.isfinite(first - last) or first == last:
        return None
    part = Part(np.linspace(first, last, len(numbers)), numbers[None, :], [""])
    note = "The file gives only the ends of the axis, so the points were spaced evenly between them."
    return Reading("columns", [part], [note], [], rows, block.numeric)


def _setting(block: Block, words: str) -> float:
    for row in block.above(100):
        if match := re.match(_END.format(words), block.grid.line(row), re.IGNORECASE):
            return block.grid.text.marks.number(match[1])
    return np.nan
