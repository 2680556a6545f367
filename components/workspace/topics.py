"""How a page adds its results to the Export menu, the report, the workbook, the notebook and the zip of everything."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.io.export.tables import Table, csv_bytes
from spectral_pca.components.framework.context import Context, MethodContext
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import download
from spectral_pca.components.framework.view import Param
from spectral_pca.components.report.notebook import Chapter
from spectral_pca.components.report.sections import Block, Section

_LONGEST_STEM = 40  # our choice, so that file names fit the menu


@dataclass(frozen=True)
class ExportTable:
    """A CSV file in the menu and in the zip, and a sheet of the workbook. `downloads(name)` saves it."""

    name: str
    title: str
    make: Callable[[Context], Table]


class _Tables(MethodContext):
    """Makes each table once, although the zip needs it for a CSV file, the workbook and the notebook."""

    @cached_property
    def _made(self) -> dict[ExportTable, Table]:
        return {}

    def __getitem__(self, table: ExportTable) -> Table:
        """The table or, if it can't be computed, one that holds the reason."""
        if table not in self._made:
            try:
                header, rows = table.make(self.context)
                self._made[table] = header, list(rows)
            except UserError as error:
                self._made[table] = ["These results could not be computed."], [[str(error)]]
        return self._made[table]


@dataclass(frozen=True)
class Topic:
    """One method's results.

    `applies` says, without fitting anything, whether the view asks for them, and `follows` lists the entries that it
    reads. `blocks` is the report's section, which comes first when the report is made on one of the `pages`. `files`
    are further entries of the menu: a label, and the name of a download. `subject` names the spectra in titles.
    `repeat` gives the notebook's chapter that computes the results again. Without it, the notebook reads the tables.
    """

    title: str
    applies: Callable[[Context], bool]
    follows: Sequence[Param[Any]]
    blocks: Callable[[Context], Sequence[Block]]
    tables: Sequence[ExportTable] = ()
    files: Sequence[tuple[str, str]] = ()
    pages: Sequence[str] = ()
    subject: Callable[[Context], str] = lambda context: context.dataset.name
    repeat: Callable[[Context], Chapter] | None = None

    def section(self, context: Context) -> Section:
        """If the results can't be computed, the section says why, and the rest of the report is still made."""
        try:
            blocks = self.blocks(context)
        except UserError as error:
            blocks = [f"These results could not be computed. {error}"]
        return Section(self.title, blocks, leads=context.view.path in self.pages)

    def chapter(self, context: Context) -> Chapter:
        if self.repeat:
            with suppress(UserError):  # the tables then say why
                return self.repeat(context)
        names = {f"{table.name}.csv": table.name.replace("-", "_") for table in self.tables}
        return Chapter(
            self.title,
            [f"{name} = pd.read_csv({file!r})\n{name}" for file, name in names.items()],
            "These are the page's results. They don't change if you change the cells above.",
            {f"{table.name}.csv": csv_bytes(*_Tables.of(context)[table]) for table in self.tables},
        )


TOPICS: list[Topic] = []


def add_topic(topic: Topic) -> None:
    """Call this once, in a module that the page imports."""
    TOPICS.append(topic)
    for table in topic.tables:
        _add_download(topic, table)


def topics_of(context: Context) -> list[Topic]:
    """The topics that apply to a view, with those of its own page first."""
    found = [topic for topic in TOPICS if topic.applies(context)]
    return sorted(found, key=lambda topic: (context.view.path not in topic.pages, topic.title))


def topic_tables(context: Context) -> dict[ExportTable, Table]:
    return {table: _Tables.of(context)[table] for topic in topics_of(context) for table in topic.tables}


def topic_chapters(context: Context) -> list[Chapter]:
    return [topic.chapter(context) for topic in topics_of(context) if topic.tables]


def file_name(subject: str, file: str) -> str:
    """Puts the subject in front, reduced to letters, digits and hyphens, which no browser or shell changes."""
    stem = re.sub(r"\W+", "-", subject)[:_LONGEST_STEM].strip("-")
    return f"{stem or 'spectra'}-{file}"


def _add_download(topic: Topic, table: ExportTable) -> None:
    @download(table.name)
    def as_csv(context: Context, fields: Fields) -> tuple[str, bytes]:
        content = csv_bytes(*table.make(context))
        return file_name(topic.subject(context), f"{table.name}.csv"), content
