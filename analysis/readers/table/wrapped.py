"""One spectrum whose points run on from line to line, several X,Y pairs in each."""

import numpy as np

from analysis.readers.table.header import Header
from analysis.readers.table.part import Part, Reading
from analysis.readers.table.settings import stated_number

MOST_PAIRS = 10
_COUNT = r"n(?:um(?:ber)?|o)?\.? ?(?:of )?(?:points|peaks)"


def read(header: Header) -> Reading | None:
    """None unless the positions are in order as one reads, and as many as stated or, with no labels, evenly spaced."""
    block, columns = header.block, header.block.numeric
    if len(columns) % 2 or not 2 <= len(columns) // 2 <= MOST_PAIRS or len(block.textual):
        return None
    x, values = block.values(columns).reshape(-1, 2).T
    points = int(np.isfinite(x).sum())
    steps = np.diff(x[:points])
    if points < 2 or not ((steps > 0).all() or (steps < 0).all()):
        return None
    is_even = np.allclose(steps, np.median(steps), rtol=0.3) and not header.label_rows
    if not is_even and stated_number(block, _COUNT) != points:
        return None
    note = f"Took each line as {len(columns) // 2} points of one spectrum."
    part = Part(x[:points], values[None, :points], [""])
    return Reading("pairs", [part], [note], [], block.rows, columns[1::2], columns[::2].tolist())
