"""The rival: the same five plots, built the usual way with dcc.Upload, dcc.Store, scikit-learn and plotly.express.

It is as good as that way allows: one fit serves all the plots, and a refit doesn't redraw the spectra, of which
it draws at most 200.
"""

import base64
import io
import sys

import numpy as np
import pandas as pd
import plotly.express as px
from dash import Dash, Input, Output, dcc, html
from sklearn.decomposition import PCA

REFITTED = ["loadings", "scree", "scores", "biplot"]

app = Dash(__name__, include_assets_files=False)
graphs = [dcc.Graph(id=f"{name}-graph", style={"height": 380}) for name in ["spectra", *REFITTED]]
app.layout = [
    dcc.Upload(html.Button("Upload"), id="upload"),
    dcc.Input(id="wavelengths-input", value="400-800", debounce=True),
    dcc.Store(id="table"),
    html.Div(graphs, style={"display": "grid", "gridTemplateColumns": "repeat(3, 1fr)"}),
]


@app.callback(
    Output("table", "data"), Output("spectra-graph", "figure"), Input("upload", "contents"), prevent_initial_call=True
)
def upload(contents):
    table = pd.read_csv(io.BytesIO(base64.b64decode(contents.partition(",")[2])), index_col=0)
    lines = table.iloc[:200].T.rename(index=float)
    return table.to_json(orient="split"), px.line(lines).update_layout(showlegend=False)


@app.callback(
    [Output(f"{name}-graph", "figure") for name in REFITTED],
    Input("table", "data"),
    Input("wavelengths-input", "value"),
    prevent_initial_call=True,
)
def refit(stored, pick):
    table = pd.read_json(io.StringIO(stored), orient="split", convert_axes=False, convert_dates=False)
    x = table.columns.astype(float)
    low, high = map(float, pick.split("-"))
    picked = (x >= low) & (x <= high)
    model, names = PCA(10), [f"PC{number}" for number in range(1, 11)]
    scores = pd.DataFrame(model.fit_transform(table.loc[:, picked]), columns=names, index=table.index)
    loadings = pd.DataFrame(model.components_.T, columns=names, index=x[picked])
    shares = 100 * model.explained_variance_ratio_
    scree = px.bar(x=names, y=shares).add_scatter(x=names, y=np.cumsum(shares))
    biplot = px.scatter(scores / scores.std(), x="PC1", y="PC2", hover_name=scores.index)
    biplot.add_scatter(x=20 * loadings.PC1, y=20 * loadings.PC2)
    return px.line(loadings.iloc[:, :3]), scree, px.scatter(scores, x="PC1", y="PC2", hover_name=scores.index), biplot


if __name__ == "__main__":
    app.run(port=int(sys.argv[1]))
