"""An XLSX's values, a row a line."""

import re
from io import BytesIO
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from helper.extraction.model import HIDDEN_TEXT, UNCALCULATED
from helper.extraction.tables import table_row

# A formula with no value after it. A cell of type "str" may rightly hold an empty one.
_UNCALCULATED = re.compile(rb'<c (?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>')


def workbook_text(content: bytes, warnings: list[str]) -> str:
    lines = []
    with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                warnings.append(HIDDEN_TEXT)
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                lines.append(f"\n## {sheet.name}")
                for row in workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python():
                    if line := table_row(list(map(_cell, row))):
                        lines.append(line)
    if _has_uncalculated_formula(content):
        warnings.append(UNCALCULATED)
    return "\n".join(lines).strip()


def _has_uncalculated_formula(content: bytes) -> bool:
    """The library gives such a cell as an empty one."""
    with ZipFile(BytesIO(content)) as archive:
        sheets = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        return any(b"</f>" in sheet and _UNCALCULATED.search(sheet) for sheet in sheets)


def _cell(value: object) -> str:
    # Every number is a float, of which a spreadsheet shows 15 digits.
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
