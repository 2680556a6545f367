"""The files of the Export menu, and the link that Share copies."""

from pathlib import PurePath

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.io.export.aligned import aligned_csv, aligned_workbook
from spectral_pca.analysis.io.export.tables import csv_bytes, workbook_bytes
from spectral_pca.analysis.pca.results.result import PcaResult
from spectral_pca.analysis.pca.results.tables import results_sheets
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import UNEXPECTED_REQUEST, Fields
from spectral_pca.components.framework.parts import DOWNLOADS, download
from spectral_pca.components.framework.variables import kind_and_which, variable
from spectral_pca.components.framework.view import View
from spectral_pca.components.report import files
from spectral_pca.components.report.document import report, report_without_pca
from spectral_pca.components.report.notebook import ALIGNED, UNKNOWNS, notebook_files
from spectral_pca.components.report.plots import PlotOptions
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.components.workspace.recipes import saved_corrections
from spectral_pca.components.workspace.topics import (
    file_name,
    topic_chapters,
    topic_tables,
    topics_of,
)
from spectral_pca.service.access import visitor

_PCA_TABLES = ("scores", "loadings", "variance", "preprocessed")
_REPORT, _WORKBOOK = "report.html", "results.xlsx"


def _add_pca_table(name: str) -> None:
    @download(name)
    def table(context: Context, fields: Fields) -> tuple[str, bytes]:
        content = files.RESULTS[f"{name}.csv"](PcaContext.of(context).result, _looks(context))
        return file_name(context.dataset.name, f"{name}.csv"), content


for _name in _PCA_TABLES:
    _add_pca_table(_name)


@download("report")
def as_report(context: Context, fields: Fields) -> tuple[str, bytes]:
    result, sections = _pca_result(context), [topic.section(context) for topic in topics_of(context)]
    name = _subject(context)
    if result is None:
        return file_name(name, _REPORT), report_without_pca(name, sections, context.view[params.TITLES])
    return file_name(name, _REPORT), report(result, _looks(context), sections, name)


@download("workbook")
def as_workbook(context: Context, fields: Fields) -> tuple[str, bytes]:
    sheets = results_sheets(result) if (result := _pca_result(context)) else {}
    others = topic_tables(context)
    titles = distinct([*sheets, *(table.title for table in others)])
    content = workbook_bytes(dict(zip(titles, [*sheets.values(), *others.values()], strict=True)))
    return file_name(_subject(context), _WORKBOOK), content


@download("everything")
def everything(context: Context, fields: Fields) -> tuple[str, bytes]:
    contents = {_REPORT: as_report(context, fields)[1], _WORKBOOK: as_workbook(context, fields)[1]}
    contents |= {f"{each.name}.csv": csv_bytes(*table) for each, table in topic_tables(context).items()}
    for _, name in (file for topic in topics_of(context) for file in topic.files):
        suggested, content = DOWNLOADS[name](context, fields)
        contents[f"{name}{PurePath(suggested).suffix}"] = content  # the suggested name is the user's text
    if not (result := _pca_result(context)):
        return file_name(_subject(context), "results.zip"), files.zipped(contents)
    contents = files.every_file(result, _looks(context), saved_corrections(context), contents, topic_chapters(context))
    return file_name(context.dataset.name, "pca.zip"), files.zipped(contents)


def _pca_result(context: Context) -> PcaResult | None:
    """Other methods' results are exported without a PCA if there is none, as for a single spectrum."""
    try:
        return PcaContext.of(context).result
    except UserError:
        if topics_of(context):
            return None
        raise


def _subject(context: Context) -> str:
    """The name of the spectra that the page on screen is about."""
    topics = [each for each in topics_of(context) if context.view.path in each.pages or not context.has_data]
    return topics[0].subject(context) if topics else context.dataset.name


@download("notebook")
def as_notebook(context: Context, fields: Fields) -> tuple[str, bytes]:
    contents = notebook_files(PcaContext.of(context).result, _looks(context), topic_chapters(context))
    return file_name(context.dataset.name, "notebook.zip"), files.zipped(contents)


@download("aligned-csv")
def aligned_as_csv(context: Context, fields: Fields) -> tuple[str, bytes]:
    return file_name(context.dataset.name, ALIGNED), aligned_csv(context.spectra)


@download("aligned-workbook")
def aligned_as_workbook(context: Context, fields: Fields) -> tuple[str, bytes]:
    return file_name(context.dataset.name, "aligned.xlsx"), aligned_workbook(context.spectra)


@download("unknowns-csv")
def unknowns_as_csv(context: Context, fields: Fields) -> tuple[str, bytes]:
    if not context.unknowns:
        raise UserError(UNEXPECTED_REQUEST)
    return file_name(context.dataset.name, UNKNOWNS), aligned_csv(context.unknowns.spectra)


@download("short-link")
def short_link(context: Context, fields: Fields) -> tuple[str, bytes]:
    """A short link for a view whose address is too long to share. The store keeps the full query."""
    stored = visitor().keep_link(context.view.query)
    return "link", View(context.view.path).having(params.STORED_LINK, stored).link.encode()


def _looks(context: Context) -> PlotOptions:
    view, axes = context.view, PcaContext.of(context).axes
    computed = variable(context, view[params.COLOUR]) if kind_and_which(view[params.COLOUR])[0] else None
    return PlotOptions(
        context.colour_column, axes, view[params.LABELS], view[params.CLASS_COLOURS], view[params.TITLES], computed
    )
