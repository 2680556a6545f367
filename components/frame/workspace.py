"""The frame that Explore and Diagnose share: the recipe above, the inspector beside, and the samples below."""

from dash import html
from dash.development.base_component import Component

from components.frame import marks  # noqa: F401  (enters its marks)
from components.frame.hints import hints_card
from components.frame.inspector import inspector
from components.frame.pool import pool_badge
from components.frame.recipes import recipe_menu
from components.frame.roles import role_chips
from components.frame.sample_table import sample_table
from components.frame.step_form import step_form
from components.frame.summary import summary
from components.frame.toolbar import toolbar


def workspace(title: str, plots: Component) -> Component:
    status = html.Div(
        [
            html.Div([pool_badge(), summary()], className="row"),
            html.Div([role_chips(), recipe_menu()], className="chips"),
        ],
        className="status",
    )
    side = html.Div([step_form(), inspector(), hints_card()], className="side")
    first_screen = [html.H1(title, className="unseen"), toolbar(), status, html.Div([plots, side], className="views")]
    return html.Div([html.Div(first_screen, className="first-screen"), sample_table()], className="workspace")
