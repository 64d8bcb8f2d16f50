"""Zeroes the unused middle of each b-tree page, as only VACUUM would, which holds the whole file throughout.

The layout is that of https://sqlite.org/fileformat2.html#b_tree_pages. SQLite never reads these bytes.
"""

import os
import struct
from pathlib import Path
from typing import Final, Self

from helper.store.database import PAGE_BYTES

# By a page's first byte. Any other page starts with a page number, whose first byte is below 2 in a file
# of fewer than this many pages.
_HEADER_BYTES: Final = {2: 12, 5: 12, 10: 8, 13: 8}
_MOST_PAGES: Final = 2 << 24
_CELLS_AND_CONTENT: Final = struct.Struct(">3xHH")


class PageGaps:
    """Closing any descriptor of a file drops the process's locks on it, so this must outlive connections."""

    def __init__(self, file: Path) -> None:
        self._descriptor = os.open(file, os.O_RDWR)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def wipe(self, first: int, count: int) -> bool:
        """Within a write transaction, with an empty log. Pages count from 0. Returns whether none is left."""
        pages = os.fstat(self._descriptor).st_size // PAGE_BYTES
        if not self._is_plain(pages):
            return True
        for offset in range(first * PAGE_BYTES, min(first + count, pages) * PAGE_BYTES, PAGE_BYTES):
            page = os.pread(self._descriptor, PAGE_BYTES, offset)
            if header_bytes := _HEADER_BYTES.get(page[0]):
                cells, content = _CELLS_AND_CONTENT.unpack_from(page)
                start = header_bytes + 2 * cells
                if start < content <= PAGE_BYTES and page.count(0, start, content) < content - start:
                    os.pwrite(self._descriptor, bytes(content - start), offset + start)
        os.fsync(self._descriptor)
        return first + count >= pages

    def _is_plain(self, pages: int) -> bool:
        """As Maho makes it. With auto_vacuum there are pages of another kind, which could pass for these."""
        page_bytes, auto_vacuum = struct.unpack(">16xH34xI", os.pread(self._descriptor, 56, 0))
        return page_bytes == PAGE_BYTES and not auto_vacuum and pages < _MOST_PAGES
