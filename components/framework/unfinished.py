"""Lets a part show what is quick at once, and add its one slow piece in a later request."""

from flask import g

from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Part, Props


def finishes_later() -> bool:
    """If this returns True, the part leaves its slow piece out, and is then drawn again like a `later` part.

    It returns False in that second request, and in an export.
    """
    if is_first_draw := "unfinished" in g:
        g.unfinished = True
    return is_first_draw


def draw_at_once(part: Part, context: Context) -> tuple[Props, bool]:
    """A part's props, and whether it `finishes_later`."""
    g.unfinished = False
    try:
        return part.draw(context), g.unfinished
    finally:
        del g.unfinished
