"""Diagnose: whether the model can be trusted. It has three views, each a page."""

from components.diagnose import evidence, outliers, structure
from components.diagnose.frame import VIEWS
from components.parts import Page

PAGES = tuple(
    Page(path, f"Diagnose: {title.lower()}", view.layout)
    for (path, title), view in zip(VIEWS.items(), (outliers, evidence, structure), strict=True)
)
