"""Walks a tree without recursion, as mail can nest deeper than Python's stack."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

TEXT = "#text"


def walk(root: LexborNode) -> Iterator[tuple[LexborNode, str, bool]]:
    """Each node with its tag, in order: an element on entering (True) and leaving, and text once."""
    ancestors: list[tuple[LexborNode, str]] = []
    node: LexborNode | None = root
    while True:
        if node is None:
            node, tag = ancestors.pop()
            yield node, tag, False
            if not ancestors:
                return
        elif node.is_element_node:
            tag = node.tag or ""
            yield node, tag, True
            ancestors.append((node, tag))
            node = node.first_child
            continue
        elif node.is_text_node:
            yield node, TEXT, True
        node = node.next
