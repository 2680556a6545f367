"""A view is a page's path and its query. Together they describe everything that is on screen."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlencode

from spectral_pca.analysis.core.errors import UserError

T = TypeVar("T")
LONGEST_QUERY = 100_000  # characters; our choice, to limit the work that one link can cause


@dataclass(frozen=True, eq=False)
class Param(Generic[T]):
    """One entry of the query, with the functions that read and write its text.

    Empty text means the default, and is left out of the link. `read` raises ValueError or UserError if the text is
    invalid.
    """

    name: str
    read: Callable[[str], T]
    write: Callable[[T], str] = str


@dataclass(frozen=True)
class View:
    """`texts` holds the query's entries by name. `view[param]` reads one, and each edit returns a new view."""

    path: str = "/"
    texts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, link: str) -> "View":
        """Reads a path with its query, such as '/?data=example-ions&scale=auto'."""
        if len(link) > LONGEST_QUERY:
            raise UserError(f"This link has {len(link):,} characters, and the limit is {LONGEST_QUERY:,}.")
        path, _, query = link.partition("?")
        return cls("/" + path.strip("/"), dict(parse_qsl(query)))

    @property
    def query(self) -> str:
        return urlencode(self.texts, safe=",:=/")

    @property
    def link(self) -> str:
        return f"{self.path}?{self.query}" if self.texts else self.path

    def text(self, param: Param[Any]) -> str:
        return self.texts.get(param.name, "")

    def __getitem__(self, param: Param[T]) -> T:
        try:
            return param.read(self.text(param))
        except ValueError:
            raise UserError(f"This link is damaged: {param.name} can't be “{self.text(param)[:40]}”.") from None

    def having(self, param: Param[T], value: T) -> "View":
        """This view with one entry set to a value."""
        return self.edited({param.name: param.write(value)})

    def without(self, *params: Param[Any]) -> "View":
        return self.edited({param.name: "" for param in params})

    def only(self, *params: Param[Any]) -> "View":
        """This view without any other entries."""
        return View(self.path).with_entries_of(self, *params)

    def with_entries_of(self, other: "View", *params: Param[Any]) -> "View":
        """This view with those entries as they are in the other."""
        return self.edited({param.name: other.text(param) for param in params})

    def edited(self, texts: Mapping[str, str]) -> "View":
        """This view with entries set from their text. Empty text removes an entry."""
        return View(self.path, {name: text for name, text in {**self.texts, **texts}.items() if text})

    def tidied(self, params: Iterable[Param[Any]]) -> "View":
        """This view with those entries in their shortest form. Raises UserError if one of them is damaged."""
        return self.edited({param.name: param.write(self[param]) for param in params if self.text(param)})

    def at(self, path: str) -> "View":
        """The same query on another page."""
        return View(path, self.texts)

    def differences(self, other: "View") -> set[str]:
        """The names of the entries in which two views differ."""
        return {name for name, _ in self.texts.items() ^ other.texts.items()}


def text(name: str) -> Param[str]:
    return Param(name, str)


def flag(name: str) -> Param[bool]:
    return Param(name, lambda text: bool(("", "1").index(text)), lambda on: "1" if on else "")


def choice(name: str, options: tuple[T, ...]) -> Param[T]:
    """An entry that holds one of the options. The first is the default."""
    words = [str(option) for option in options]
    return Param(
        name,
        lambda text: options[words.index(text)] if text else options[0],
        lambda option: "" if option == options[0] else str(option),
    )


def whole_number(name: str, least: int, most: int) -> Param[int | None]:
    def read(text: str) -> int | None:
        if text and not least <= int(text) <= most:
            raise ValueError(text)
        return int(text) if text else None

    return Param(name, read, lambda value: "" if value is None else str(value))
