"""A little TeX as the browser's own MathML, in which a number can change without typesetting anything again."""

import re
from collections import deque
from typing import Any, TypeAlias

Element: TypeAlias = list[Any]
"""[tag, attributes, *children]."""
Node: TypeAlias = str | Element

_TOKEN = re.compile(r"\\text\{[^}]*\}|\\\\|\\[A-Za-z]+|@\w+|\d+(?:\.\d+)?|\S")
_FUNCTIONS = ("cos", "sin", "tan", "det", "cov", "var")
_STYLES = ("bar", "bold", "one", "two", "three")


def mathml(tex: str) -> Node:
    """Symbols are typed as they are, such as λ and ×, and `@name` is a slot. docs/lessons.md lists the commands."""
    tokens = deque(_TOKEN.findall(tex))
    row = _row(tokens)
    if tokens:
        raise ValueError(f"{tokens[0]} is out of place in {tex}")
    return row


def _row(tokens: deque[str]) -> Element:
    nodes: list[Element] = []
    while tokens and tokens[0] not in ("}", "&", "\\\\"):
        base, scripts = _atom(tokens), {}
        if "data-slot" in base[1] and nodes and nodes[-1][-1] in ("+", "−", "×"):
            base[1]["className"] = "operand"  # which is bracketed when it is negative
        while tokens and tokens[0] in ("_", "^"):
            place = tokens.popleft()
            scripts[place] = _atom(tokens)
        tag = "m" + "sub" * ("_" in scripts) + "sup" * ("^" in scripts)
        nodes.append([tag, {}, base, *(scripts[place] for place in "_^" if place in scripts)] if scripts else base)
    return nodes[0] if len(nodes) == 1 else ["mrow", {}, *nodes]


def _atom(tokens: deque[str]) -> Element:
    token = tokens.popleft()
    if token == "{":
        row = _row(tokens)
        tokens.popleft()
        return row
    if token.startswith("\\text{"):
        return ["mtext", {}, token[6:-1].replace(" ", "\N{NO-BREAK SPACE}")]
    if token.startswith("\\"):
        return _command(token[1:], tokens)
    if token.startswith("@"):
        return ["mn", {"data-slot": token[1:]}]
    if token[0].isdigit():
        return ["mn", {}, token]
    if token.isalpha():
        return ["mi", {"mathvariant": "normal"} if token == "Σ" else {}, token]
    return ["mo", {"stretchy": "false"} | ({"lspace": "0", "rspace": "0"} if token in "|/!" else {}), token]


def _command(name: str, tokens: deque[str]) -> Element:
    if name in _FUNCTIONS:
        return ["mo", {"lspace": "0.1em", "rspace": "0.15em"}, name]
    if name in _STYLES:
        return ["mrow", {"className": name}, _atom(tokens)]
    if name == "frac":
        return ["mfrac", {}, _atom(tokens), _atom(tokens)]
    if name == "sqrt":
        return ["msqrt", {}, _atom(tokens)]
    if name == "under":
        return ["munder", {"className": "named"}, _atom(tokens), _atom(tokens)]
    if name == "T":
        return ["mtext", {}, "T"]
    if name in ("matrix", "determinant"):
        return ["mtable", {"className": name}, *_table_rows(tokens)]
    raise ValueError(f"\\{name} is no command")


def _table_rows(tokens: deque[str]) -> list[Node]:
    rows: list[list[Node]] = []
    while (separator := tokens.popleft()) != "}":
        if separator != "&":
            rows.append([])
        rows[-1].append(["mtd", {}, _row(tokens)])
    return [["mtr", {}, *cells] for cells in rows]
