"""Long names, cut to fit a plot."""

import re
from collections.abc import Sequence

LONGEST = 18
_BROKEN_WORD = re.compile(r"^…[^\W_]{0,4}[\W_]+(?=\w)")


def shortened(name: str, most: int = LONGEST) -> str:
    tail = (most + 1) // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"


def told_apart(names: Sequence[str], most: int = LONGEST) -> list[str]:
    """Instruments' file names share most of their letters, so the cut is the one that leaves most names distinct."""
    long = [name for name in names if len(name) > most]
    shared = next((at for at, letters in enumerate(zip(*long, strict=False)) if len(set(letters)) > 1), 0)
    cuts = [
        [shortened(name, most) for name in names],
        [_BROKEN_WORD.sub("…", _from(name, len(name), most)) for name in names],
        [_from(name, len(name), most) for name in names],
        [_from(name, 0, most) for name in names],
        [_from(name, max(shared - 3, 0), most) for name in names],
    ]
    if shared >= most:
        cuts.append(cuts.pop(0))  # it would spend its room on what all of them share
    return max(cuts, key=lambda cut: len(set(cut)))


def _from(name: str, start: int, most: int) -> str:
    if len(name) <= most:
        return name
    rest = f"…{name[min(start, len(name) - most + 1) :]}" if start else name
    return rest if len(rest) <= most else f"{rest[: most - 1]}…"
