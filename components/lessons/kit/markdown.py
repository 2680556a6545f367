"""Reads a lesson's Markdown into trees of elements, with slots for the data's words.

The slots are filled after the text is read, so nothing in a user's names can turn into markup.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from components.lessons.kit.formula import Node, display, mathml

_STEP = re.compile(r"^## (.+) \{#([\w-]+)\}$", re.MULTILINE)
_SECTION = re.compile(r"^### (\w+)$", re.MULTILINE)
_CONDITION = re.compile(r"\{(if|unless) (\w+)\}\s(.+)", re.DOTALL)
_INLINE = re.compile(r"(?P<math>\$.+?\$[.,:;?]?)|\*\*(?P<strong>.+?)\*\*|\*(?P<em>.+?)\*|@(?P<slot>\w+)")


@dataclass(frozen=True)
class StepText:
    title: str
    prose: list[Node]
    formula: list[Node]
    question: list[Node]
    answer: list[Node]


@dataclass(frozen=True)
class Text:
    title: str
    summary: str
    steps: Mapping[str, StepText]


def read_lesson(markdown: str) -> Text:
    """`# Title`, a summary, and for each step `## Title {#name}` with `### Formula`, `Question` and `Answer`."""
    head, *rest = _STEP.split(markdown)
    title, _, summary = head.removeprefix("# ").partition("\n")
    steps = {}
    for heading, name, body in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        prose, *named = _SECTION.split(body)
        sections = dict(zip(named[::2], named[1::2], strict=True))
        others = (_blocks(sections.get(section, "")) for section in ("Formula", "Question", "Answer"))
        steps[name] = StepText(heading, _blocks(prose), *others)
    return Text(title, " ".join(summary.split()), steps)


def filled(nodes: list[Node], words: Mapping[str, str]) -> list[Node]:
    """A slot that has no word here is left for the step's script."""

    def fill(node: Node) -> Node:
        if isinstance(node, str):
            return node
        tag, attributes, *children = node
        if (slot := attributes.get("data-slot")) in words:
            bracketed = attributes.get("className") == "operand" and words[slot].startswith("−")
            return [tag, {"className": "given"}, f"({words[slot]})" if bracketed else words[slot]]
        return [tag, attributes, *map(fill, children)]

    return [fill(node) for node in nodes]


def holding(blocks: list[Node], facts: Mapping[str, bool]) -> list[Node]:
    """Without the blocks whose `{if fact}` or `{unless fact}` is untrue of these data."""
    kept = []
    for block in blocks:
        if isinstance(block, str) or block[0] not in ("if", "unless"):
            kept.append(block)
        elif facts[block[1]["fact"]] == (block[0] == "if"):
            kept.append(block[2])
    return kept


def _blocks(markdown: str) -> list[Node]:
    return [_block(block) for block in markdown.strip().split("\n\n") if block]


def _block(block: str) -> Node:
    if found := _CONDITION.fullmatch(block):
        return [found[1], {"fact": found[2]}, _block(found[3])]
    if block.startswith("$$"):
        return display(block.strip("$"))
    if block.startswith("- "):
        return ["ul", {}, *(["li", {}, *_inline(item)] for item in block[2:].split("\n- "))]
    if block.startswith("> "):
        return ["p", {"className": "try"}, *_inline(block[2:].replace("\n> ", " "))]
    return ["p", {}, *_inline(block)]


def _inline(markdown: str) -> list[Node]:
    text, at = " ".join(markdown.split()), 0
    nodes: list[Node] = []
    for found in _INLINE.finditer(text):
        kind = str(found.lastgroup)
        nodes.append(text[at : found.start()])
        if kind == "math":
            _, tex, stop = found[kind].split("$")
            nodes.append(["span", {"className": "unbroken"}, ["math", {}, mathml(tex)], stop])
        elif kind == "slot":
            nodes.append(["span", {"data-slot": found[kind]}])
        else:
            nodes.append([kind, {}, *_inline(found[kind])])
        at = found.end()
    return [*nodes, text[at:]]
