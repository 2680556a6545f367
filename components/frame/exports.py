"""The Export menu and its files, and the link that Share copies."""

from dash.development.base_component import Component

from analysis.exports import results
from analysis.exports.tables import Table, csv_bytes
from components import params
from components.controls import downloads, menu_heading, menu_item
from components.fields import Fields
from components.parts import download
from components.scene import Scene
from components.view import View
from service.access import visitor


def items() -> list[Component]:
    return [
        menu_heading("Tables, as CSV"),
        menu_item("Scores", downloads("scores")),
        menu_item("Loadings", downloads("loadings")),
        menu_item("Variance", downloads("variance")),
    ]


@download("scores")
def scores(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return _csv(scene, "scores", results.scores_table(scene.samples, scene.k))


@download("loadings")
def loadings(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return _csv(scene, "loadings", results.loadings_table(scene.model))


@download("variance")
def variance(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return _csv(scene, "variance", results.variance_table(scene.fit))


@download("short-link")
def short_link(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    """For a view that is too long to pass around: the store keeps its query, and the link names that."""
    return "link", View(scene.view.path).having(params.STORED_LINK, visitor().keep_link(scene.view.query)).link.encode()


def _csv(scene: Scene, what: str, table: Table) -> tuple[str, bytes]:
    return f"{scene.dataset.name} {what}.csv", csv_bytes(*table)
