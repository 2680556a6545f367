"""Makes the names of samples unique."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

_MOST_FOLDERS = 10


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Numbers the repeats of a name, and leaves its first use unchanged: 'a', 'a (2)', 'a (3)'."""
    taken = set(names)
    if len(taken) == len(names):
        return tuple(names)
    last: Counter[str] = Counter()
    unique = []
    for name in names:
        last[name] += 1
        if last[name] == 1:
            unique.append(name)
            continue
        while (numbered := f"{name} ({last[name]})") in taken:
            last[name] += 1
        taken.add(numbered)
        unique.append(numbered)
    return tuple(unique)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name, with a number if it is taken."""
    return distinct([*dict.fromkeys(taken), name])[-1]


def distinct_by_file(names: Sequence[str], paths: Sequence[str]) -> tuple[str, ...]:
    """Extends equal names with as much of their files' paths as makes them differ: 'day 1/run', 'day 2/run'."""
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows_of.setdefault(name, []).append(row)
    extended = list(names)
    for name, rows in rows_of.items():
        if len(rows) > 1:
            for row, longer in zip(rows, _names_with_paths(name, [paths[row] for row in rows]), strict=True):
                extended[row] = longer
    return distinct(extended)


def _names_with_paths(name: str, paths: list[str]) -> list[str]:
    files = [PurePosixPath(path) for path in paths]
    if len(set(files)) == 1:
        return [name] * len(files)
    # Extensions matter only where nothing else differs, as in OPUS's soil.0 and soil.1.
    by_stem = len({(file.parent, file.stem) for file in files}) == len(set(files))
    trails = []
    for file in files:
        label = file.stem if by_stem else file.name
        trails.append((*file.parent.parts[-_MOST_FOLDERS:], label, *([] if file.stem == name else [name])))
    depths = range(1, max(map(len, trails)) + 1)
    wanted = len(set(trails))
    depth = next(depth for depth in depths if len({trail[-depth:] for trail in trails}) == wanted)
    return ["/".join(trail[-depth:]) for trail in trails]
