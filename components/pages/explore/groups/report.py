"""The groups in the report and the Export menu."""

from spectral_pca.analysis.io.export.tables import Table
from spectral_pca.components.figures.dendrogram import dendrogram_figure
from spectral_pca.components.framework.context import Context
from spectral_pca.components.pages.explore.groups.comparing import agreement, shown_comparison
from spectral_pca.components.report.sections import Block, Plot, excerpt, excerpts
from spectral_pca.components.workspace.groups import METHOD, GroupsContext
from spectral_pca.components.workspace.topics import ExportTable, Topic, add_topic

_MOST_COLUMNS = 7  # of a table that fits the page


def _blocks(context: Context) -> list[Block]:
    groups = GroupsContext.of(context)
    grouping, suggestion = groups.grouping, groups.grouping.suggestion
    caption = "Ward's dendrogram of the kept scores. The dashed line is the cut, and colours show the groups."
    blocks: list[Block] = [
        f"{grouping.description} Suggestion: {suggestion.reason}",
        Plot(dendrogram_figure(grouping, groups.names, groups.colours), caption),
        excerpt((["Group", "Spectra"], zip(groups.names, grouping.sizes.tolist(), strict=True))),
    ]
    if groups.comparisons and grouping.n_groups > 1:
        shown = shown_comparison(groups)
        table = [shown.column, *groups.names], [[a, *b] for a, b in zip(shown.labels, shown.counts, strict=True)]
        blocks.append(f"The groups were compared with the labels in “{shown.column}”. {agreement(shown)}")
        blocks += excerpts(table, grouping.n_groups, _MOST_COLUMNS)
    return blocks


def _table(context: Context) -> Table:
    groups = GroupsContext.of(context)
    samples = groups.grouping.samples
    rows = zip(samples.names, map(str, samples.roles), groups.grouping.column(groups.names), strict=True)
    return ["sample", "role", "group"], rows


add_topic(
    Topic(
        "Groups",
        applies=lambda context: bool(context.has_data and context.view[METHOD]),
        follows=[METHOD],
        blocks=_blocks,
        tables=[ExportTable("groups", "Groups", _table)],
    )
)
