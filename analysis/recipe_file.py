"""The recipe file: all that is needed, beside the data, to repeat a view's numbers."""

import json
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from analysis.errors import UserError
from analysis.pick import Pick
from analysis.recipe import Recipe
from analysis.steps import parse_step
from analysis.wording import listed

FORMAT = "spectral-pca recipe"
VERSION = 1

_KINDS = {str: "text", int: "a whole number"}
T = TypeVar("T", str, int)


@dataclass(frozen=True)
class RecipeFile:
    """`components` is None for the suggested number. `flips` count from 0, as `PcaModel.flipped` takes them."""

    recipe: Recipe
    components: int | None = None
    flips: tuple[int, ...] = ()

    def to_bytes(self) -> bytes:
        document = {"format": FORMAT, "version": VERSION, **recipe_to_json(self.recipe)}
        document |= {"components": self.components, "flipped": [component + 1 for component in self.flips]}
        return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()

    @classmethod
    def read(cls, content: bytes, name: str) -> "RecipeFile":
        """`name` is the file's, for messages. An entry that is left out takes its default."""
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            raise UserError(f"{name} is damaged, or is no recipe file: line {error.lineno} is not JSON.") from error
        except (ValueError, RecursionError) as error:
            raise UserError(f"{name} is damaged, or is no recipe file: it is not JSON.") from error
        if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
            raise UserError(f"{name} is no recipe file. Save one from the page's Export menu.")
        version = document.pop("version", None)
        if type(version) is int and version > VERSION:
            raise UserError(
                f"{name} was saved by a newer Spectral PCA, as version {version}, and this one reads {VERSION}."
                " Update Spectral PCA."
            )
        try:
            if version != VERSION:
                raise UserError(f"“version” has to be {VERSION}.")
            components, flipped = document.pop("components", None), _list(document.pop("flipped", []), int, "flipped")
            if components is not None and _checked(components, int, "components") < 1:
                raise UserError("“components” has to be at least 1.")
            if min(flipped, default=1) < 1:
                raise UserError("“flipped” counts the components from 1.")
            return cls(recipe_from_json(document), components, tuple(component - 1 for component in flipped))
        except UserError as error:
            raise UserError(f"The recipe in {name} can't be used. {error}") from error


def recipe_to_json(recipe: Recipe) -> dict[str, Any]:
    return {
        "steps": [str(step) for step in recipe.steps],
        "wavelengths": str(recipe.pick),
        "scale": recipe.scale,
        "samples": list(recipe.samples),
        "exclude": list(recipe.exclude),
        "held_out": list(recipe.held_out),
    }


def recipe_from_json(document: Any) -> Recipe:
    defaults = recipe_to_json(Recipe())
    if not isinstance(document, dict):
        raise UserError("A recipe has to be a JSON object.")
    if unknown := [f"“{key[:40]}”" for key in document if key not in defaults]:
        raise UserError(f"A recipe has no entry {listed(unknown)}.")
    entries = defaults | document
    return Recipe(
        tuple(map(parse_step, _list(entries["steps"], str, "steps"))),
        Pick.parse(_checked(entries["wavelengths"], str, "wavelengths")),
        entries["scale"],
        *(_list(entries[key], str, key) for key in ("samples", "exclude", "held_out")),
    )


def command_line(data_files: Iterable[str], recipe_file: str, new_samples: Iterable[str] = ()) -> str:
    """The command that repeats a view, quoted for a POSIX shell."""
    words = ["spectral-pca", "pca", *map(_as_path, data_files), "--recipe", _as_path(recipe_file)]
    for name in new_samples:
        words += ["--project", _as_path(name)]
    return shlex.join(words)


def _as_path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name  # or it would be read as an option


def _checked(value: Any, kind: type[T], key: str) -> T:
    if type(value) is not kind:
        raise UserError(f"“{key}” holds {json.dumps(value)[:40]}, where {_KINDS[kind]} belongs.")
    return value


def _list(values: Any, kind: type[T], key: str) -> tuple[T, ...]:
    if not isinstance(values, list):
        raise UserError(f"“{key}” has to be a list.")
    return tuple(_checked(value, kind, key) for value in values)
