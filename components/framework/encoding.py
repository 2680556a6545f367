"""Encodes replies as JSON.

Plotly's own encoder is slow here: it parses and writes the whole reply again whenever the letters "NaN" happen to occur
in a base64 array.
"""

from typing import Any

import numpy as np
import orjson
from dash.development.base_component import Component


def as_json(value: object) -> bytes:
    """Also encodes Dash components and NumPy arrays. NaN and the infinities become null."""
    return orjson.dumps(value, default=_plain, option=orjson.OPT_NON_STR_KEYS)


def _plain(value: Component | np.ndarray | np.generic) -> Any:
    return _component(value) if isinstance(value, Component) else value.tolist()


def _component(component: Any) -> dict[str, Any]:
    """The same as Dash's `to_plotly_json`, which is slow because it tries every prop that the component could have."""
    names, wildcards = component.available_properties, tuple(component.available_wildcard_properties)
    props = {name: value for name, value in vars(component).items() if name in names or name.startswith(wildcards)}
    return {"props": props, "type": component._type, "namespace": component._namespace}
