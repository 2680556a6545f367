"""Shows dates, and times in the reader's own time zone."""

from datetime import datetime

from dash.development.base_component import Component

from spectral_pca.components.widgets.element import Element


def short_date(moment: datetime) -> str:
    """'3 Mar 2026'."""
    return f"{moment.day} {moment:%b %Y}"


def local_time(moment: datetime) -> Component:
    """Drawn by assets/widgets/local-time.js."""
    return Element("spectral_pca_lab", "LocalTime", moment=moment.isoformat(timespec="seconds"))


def full_time(moment: datetime | None = None) -> Component:
    """The whole date, the time and its zone. Without a `moment`, it is the time at which the browser draws it."""
    return Element("spectral_pca_lab", "FullTime", moment=moment and moment.isoformat(timespec="seconds"))
