"""The dendrogram of found groups. Its cut is dragged, and its branches clicked, in dendrogram.mjs."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from spectral_pca.analysis.clustering.grouping import Grouping
from spectral_pca.analysis.clustering.tree import Tree
from spectral_pca.analysis.core.wording import count
from spectral_pca.components.figures.base import ACCENT, GREY, MARGIN, Figure, Trace, axis, escaped, faded, figure, line
from spectral_pca.components.figures.legend import line_entry
from spectral_pca.components.figures.names import shortened_names

# Both are our choice, for a plot about 500 pixels wide. Lower merges are left out, so a tip may hold several spectra.
MOST_TIPS = 100
MOST_NAMED = 40
_HEADROOM = 1.12  # room for the cut above the root, and for its handle beside the tips
_NO_HOVER = {"hoverinfo": "skip", "hovertemplate": None}


def dendrogram_figure(
    grouping: Grouping, names: Sequence[str], colours: Sequence[str], selected: Sequence[int] = ()
) -> Figure:
    """Branches below the cut have their group's colour. For k-means only the tips have, by most of their spectra."""
    tree, labels, samples = grouping.tree, grouping.fitted_labels, grouping.samples.model.samples
    tips, place, parent = _arranged(tree)
    height = np.r_[np.zeros(tree.leaves), tree.heights]
    is_selected = np.isin(grouping.samples.model.rows, selected)
    group = {node: int(np.bincount(labels[tree.members(node)]).argmax()) for node in place}
    top, level = _HEADROOM * height[-1], _cut_level(tree, grouping.n_groups)

    paths: dict[str, list[float]] = defaultdict(list)
    halo: list[float] = []
    branches = []
    for node, x in place.items():
        is_cut_off = grouping.method == "ward" and node < len(height) - grouping.n_groups + 1
        colour = colours[group[node]] if is_cut_off else GREY
        ends = [(place[child], height[child]) for child in tree.branches(node)] if node not in tips else []
        (left, low), (right, other_low) = ends or [(x, 0), (x, height[node])]
        path = [left, low, left, height[node], right, height[node], right, other_low, np.nan, np.nan]
        paths[colour] += path
        halo += path if is_selected[tree.members(node)].all() else []
        branches.append([node, x, height[node], height[parent[node]] if node in parent else top, left, right])

    def curve(path: list[float], colour: str, width: float) -> Trace:
        return line(np.array(path[::2]), np.array(path[1::2]), "", colour, width) | _NO_HOVER

    titles = [
        samples[tree.members(tip)[0]] if tree.sizes[tip] == 1 else count(tree.sizes[tip], "spectrum") for tip in tips
    ]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [place[tip] for tip in tips],
        "y": [0] * len(tips),
        "marker": {
            "color": [colours[group[tip]] for tip in tips],
            "size": [10 if is_selected[tree.members(tip)].any() else 5 for tip in tips],
            "opacity": 1,
            "line": {"width": 0},
        },
        "customdata": [
            f"<b>{escaped(t)}</b><br>{escaped(names[group[tip]])}" for t, tip in zip(titles, tips, strict=True)
        ],
        "hovertemplate": "%{customdata}<extra></extra>",
    }
    is_named = len(samples) <= MOST_NAMED
    ticks = {"tickvals": dots["x"], "ticktext": shortened_names(titles), "tickangle": -90, "automargin": True}
    cut = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
    legend = [
        line_entry(name, colour) | {"meta": {"class": escaped(name)}}
        for name, colour in zip(names, colours, strict=True)
    ]
    return figure(
        [curve(halo, faded(ACCENT, 0.3), 7), *(curve(path, colour, 1.5) for colour, path in paths.items()), dots],
        # Without a stated type, the browser's sketch, which knows no named ticks, leaves this plot to Plotly.
        xaxis=axis(type="-", range=[-1, _HEADROOM * len(tips)], showgrid=False, zeroline=False, fixedrange=True)
        | (ticks if is_named else {"showticklabels": False})
        | {"tickfont": {"size": 9.5}},
        yaxis=axis(
            "Ward's distance",
            exponentformat="SI",
            range=[-0.04 * top, top],
            showgrid=False,
            zeroline=False,
            fixedrange=True,
        ),
        shapes=[cut | {"line": {"color": GREY, "width": 1.5, "dash": "dash"}}],
        margin=MARGIN | {"b": 10},
        meta={
            "key": {"data": legend},  # for a saved figure; on the page, the score plot's legend serves
            "dendrogram": {
                "level": level,
                "groups": grouping.n_groups,
                "heights": tree.heights[::-1][: grouping.most - 1].tolist(),
                "branches": branches,  # each is its node, x, height, its parent's height, and the ends of its bar
            },
        },
    )


def _arranged(tree: Tree) -> tuple[list[int], dict[int, float], dict[int, int]]:
    """The tips from left to right, the x of every node that is shown, and the parent of each but the root."""
    merges = range(len(tree.sizes) - min(MOST_TIPS, tree.leaves) + 1, len(tree.sizes))
    parent = {child: node for node in merges for child in tree.branches(node)}
    tips = sorted((node for node in parent if node not in merges), key=lambda node: tree.starts[node])
    place = {tip: float(x) for x, tip in enumerate(tips)}
    for node in merges:
        place[node] = sum(place[child] for child in tree.branches(node)) / 2
    return tips, place, parent


def _cut_level(tree: Tree, groups: int) -> float:
    """Halfway between the last merge that is made and the first that is not."""
    levels = np.r_[_HEADROOM * tree.heights[-1], tree.heights[::-1], 0]
    return float(levels[groups - 1 : groups + 1].mean())
