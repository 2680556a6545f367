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
_BREAKS = ("=", "≈", "+", "±")


def mathml(tex: str) -> Element:
    """Symbols are typed as they are, such as λ and ×, and `@name` is a slot. docs/lessons.md lists the commands."""
    tokens = deque(_TOKEN.findall(tex))
    row = _row(tokens)
    if tokens:
        raise ValueError(f"{tokens[0]} is out of place in {tex}")
    return row


def display(tex: str) -> Node:
    """A formula on a line of its own. Browsers don't wrap MathML, so it is cut where a narrow screen may break it."""
    row = mathml(tex)
    pieces: list[list[Element]] = [[]]
    depth = 0
    for node in row[2:] if row[:2] == ["mrow", {}] else [row]:
        depth += (node[-1] == "(") - (node[-1] == ")" or (node[0] == "msup" and node[2][-1] == ")"))
        if depth == 0 and node[-1] in _BREAKS:
            pieces.append([["mo", {"form": "infix"}, node[-1]]])
        elif depth == 0 and node[0] == "mtext":
            pieces.append([node])
        else:
            pieces[-1].append(node)
    return ["div", {"className": "formula"}, *(["math", {"displaystyle": "true"}, *piece] for piece in pieces if piece)]


def _row(tokens: deque[str]) -> Element:
    nodes: list[Element] = []
    while tokens and tokens[0] not in ("}", "&", "\\\\"):
        base, scripts = _atom(tokens), {}
        inner = base[2] if base[1].get("className") in _STYLES else base
        if "data-slot" in inner[1] and nodes and nodes[-1][-1] in ("+", "−", "×"):
            inner[1]["className"] = "operand"  # which is bracketed when it is negative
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
