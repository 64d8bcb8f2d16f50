"""The folders that a query names."""

from collections.abc import Sequence

from helper.search import tree
from helper.search.tree import Node, leaves
from helper.search.words import fold
from helper.store.records import Folder


def folders_called(name: str, folders: Sequence[Folder]) -> list[Folder]:
    """By role, else by path, else by name."""
    wanted = fold(name).split()
    for fits in (
        lambda folder: folder.role == name.lower(),
        lambda folder: fold(folder.path).split() == wanted,
        lambda folder: fold(folder.name).split() == wanted,
    ):
        if found := list(filter(fits, folders)):
            return found
    return []


def junk_asked_for(query: Node, folders: Sequence[Folder]) -> list[Folder]:
    """Those of Spam, Trash and their subfolders that the query reaches into."""
    asked = folders if (tree.InFolder(None), True) in leaves(query) else folders_asked_for(query, folders)
    return [folder for folder in asked if folder.junk]


def folders_asked_for(query: Node, folders: Sequence[Folder]) -> list[Folder]:
    return [
        folder
        for node, wanted in leaves(query)
        if wanted and isinstance(node, tree.InFolder | tree.Label) and node.name
        for folder in folders_called(node.name, folders)
    ]
