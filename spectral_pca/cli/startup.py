"""Imports a subcommand as quickly as Python allows. On a small file, the imports are most of a command's time."""

import gc
import sys
from importlib import import_module
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType

# Importing any part of SciPy looks up every name in NumPy, which would load its Fortran wrapper and its test tools.
_UNUSED_IN_NUMPY = ("f2py", "testing")


def import_subcommand(name: str) -> ModuleType:
    if "numpy" in sys.modules:  # the command was called from another program, whose settings we leave alone
        return import_module(name)
    # Modules last until the process ends, so searching them for garbage, now and at the exit, would find nothing.
    gc.disable()
    try:
        numpy = import_module("numpy")
        for part in _UNUSED_IN_NUMPY:
            setattr(numpy, part, _loaded_on_first_use(f"numpy.{part}"))
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _loaded_on_first_use(name: str) -> ModuleType:
    """The recipe "Implementing lazy imports" in the documentation of importlib."""
    spec = find_spec(name)
    assert spec is not None
    assert spec.loader is not None
    spec.loader = LazyLoader(spec.loader)
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
