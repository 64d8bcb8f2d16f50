"""How a table's row is written, in a document and in a sheet alike."""


def table_row(cells: list[str]) -> str:
    """Empty cells hold their columns, up to the last that has a value."""
    width = max((column for column, cell in enumerate(cells, 1) if cell), default=0)
    return " | ".join(cells[:width])
