"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fsalgos.corpus.files import check_archive
from fsalgos.corpus.formats.blocks import Block, cell_text
from fsalgos.corpus.formats.cell_rows import HEAD_ROWS, Row, grid_blocks
from fsalgos.corpus.formats.headers import named_header
from fsalgos.corpus.notes import Notes, place_in, quoted
from fsalgos.corpus.request import Request
from fsalgos.corpus.splits import split_named
from fsalgos.errors import InputError

_LONGEST_EXCEL_CELL = 32_767


def workbook_blocks(stream: IO[bytes], options: Request, notes: Notes, *, labelled: bool) -> Iterator[Block]:
    notes.name_format("workbook")
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            check_archive(archive)
    stream.seek(0)
    try:
        sheets = _chosen_sheets(CalamineWorkbook.from_filelike(stream), options, notes)
    except CalamineError as error:
        raise InputError(f"It is damaged, has a password or is not a workbook ({error}).") from None
    for name, sheet in sheets.items():
        part = name if len(sheets) > 1 else ""
        rows = _noting_full_cells(_rows(sheet), notes, part)
        for block in grid_blocks(rows, options, notes, labelled=labelled, part=part):
            yield replace(block, part=part, split=split_named(part))


def _chosen_sheets(workbook: CalamineWorkbook, options: Request, notes: Notes) -> dict[str, Any]:
    if options.sheet:
        name = _named_sheet(workbook.sheet_names, options.sheet)
        return {name: _sheet(workbook, name)}
    shown = [
        about.name
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    sheets = {name: sheet for name in shown if (sheet := _sheet(workbook, name)).height}
    if len(sheets) < 2:
        return sheets
    roles = {name: _roles_named(sheet, options) for name, sheet in sheets.items()}
    chosen = [name for name in sheets if roles[name] >= min(2, max(roles.values()))]
    splits = set(map(split_named, chosen))
    if len(chosen) > 1 and ("" in splits or len(splits) < 2):
        raise InputError(f"Several sheets could hold the corpus: {quoted(chosen)}. Choose one with --sheet.")
    if others := [name for name in sheets if name not in chosen]:
        notes.warn(f"The sheet {quoted(chosen)} was read, and not {quoted(others)} (see --sheet).")
    return {name: sheets[name] for name in chosen}


def _sheet(workbook: CalamineWorkbook, name: str) -> Any:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _named_sheet(names: list[str], wanted: str) -> str:
    for name in names:
        if name.strip().casefold() == wanted.casefold():
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"--sheet names {wanted!r}, but the sheets are {quoted(names)}.")


def _roles_named(sheet: Any, options: Request) -> int:
    rows = [cells for _, cells in islice(_rows(sheet), HEAD_ROWS) if any(cells)]
    return named_header(rows, options)[0]


def _rows(sheet: Any) -> Iterator[Row]:
    """Rows as the user sees them: a cell merged down several rows belongs to each."""
    if not sheet.height:
        return
    merged = {start: end[0] for start, end in sheet.merged_cell_ranges or () if end[0] > start[0]}
    first_column = sheet.start[1]
    spreading: dict[int, tuple[int, str]] = {}
    # Calamine keeps the empty rows above the table, but not the empty columns to its left.
    for row, values in enumerate(sheet.iter_rows()):
        cells = list(map(cell_text, values))
        if merged:
            for column, cell in enumerate(cells):
                if (row, first_column + column) in merged:
                    spreading[column] = (merged[row, first_column + column], cell)
                elif column in spreading and row <= spreading[column][0]:
                    cells[column] = spreading[column][1]
        yield row + 1, cells


def _noting_full_cells(rows: Iterator[Row], notes: Notes, part: str) -> Iterator[Row]:
    for number, cells in rows:
        if _LONGEST_EXCEL_CELL in map(len, cells):
            notes.remark(
                "Texts that Excel's limit on a cell seems to have cut", place_in(part, "row", number)
            )
        yield number, cells
