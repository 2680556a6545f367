"""The uploaded files behind a data set. Whoever may not edit it sees none, here or anywhere."""

from itertools import islice
from typing import NamedTuple

from analysis.readers.contract import File
from analysis.readers.correcting import file_key, format_of, is_table, members, refused_file
from components.scene import Scene
from components.view import whole_number
from service.access import visitor

FILE = whole_number("file", 1, 1_000_000)
"""The file whose cells are shown."""


class Member(NamedTuple):
    """A file, or a member of an archive. One that is `foreign`, such as an image, can't be corrected."""

    place: int
    name: str
    key: str
    foreign: bool
    is_table: bool


def files_of(scene: Scene) -> list[Member]:
    if not visitor().may_edit(scene.dataset.id):
        return []

    def listing() -> list[Member]:
        files = members(visitor().originals(scene.dataset.id), visitor().instance.settings.limits)
        return [
            Member(place, file.name, file_key(file), not format_of(file), is_table(file))
            for place, file in enumerate(files)
        ]

    return scene.remember("files", listing)


def shown_file(scene: Scene) -> Member | None:
    """Unless one was chosen, the first that is worth a look."""
    files = files_of(scene)
    if files and (number := scene.view[FILE]):
        return files[min(number, len(files)) - 1]
    unwanted = set(left_out(scene, scene.dataset.refused).values())
    return min(files, key=lambda file: file in unwanted, default=None)


def left_out(scene: Scene, reasons: tuple[str, ...]) -> dict[str, Member]:
    """The file that each of these refusals is about."""
    by_name = {file.name: file for file in files_of(scene)} if reasons else {}
    return {reason: by_name[name] for reason in reasons if (name := refused_file(reason, by_name))}


def content_of(scene: Scene, member: Member) -> File:
    files = members(visitor().originals(scene.dataset.id), visitor().instance.settings.limits)
    return next(islice(files, member.place, None))
