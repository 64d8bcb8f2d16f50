"""An XLSX's values, a row a line."""

from io import BytesIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from helper.extraction.model import HIDDEN_TEXT


def workbook_text(content: bytes, warnings: list[str]) -> str:
    lines = []
    with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                warnings.append(HIDDEN_TEXT)
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                lines.append(f"\n## {sheet.name}")
                for row in workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python():
                    cells = list(map(_cell, row))
                    while cells and not cells[-1]:
                        cells.pop()
                    if cells:
                        lines.append(" | ".join(cells))
    return "\n".join(lines).strip()


def _cell(value: object) -> str:
    # Every number is a float, of which a spreadsheet shows 15 digits.
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
