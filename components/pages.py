"""Every page. A package under components/ is found by its `PAGES`."""

import importlib
import pkgutil

import components
from components.parts import Page

_PACKAGES = [each.name for each in pkgutil.iter_modules(components.__path__, "components.") if each.ispkg]
BY_PATH: dict[str, Page] = {
    page.path: page for name in _PACKAGES for page in getattr(importlib.import_module(name), "PAGES", ())
}
