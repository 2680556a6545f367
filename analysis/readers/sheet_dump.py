"""Writes a workbook's sheets as tab-separated text. `workbook` runs this file as a program of its own.

Calamine lays a sheet out as a full rectangle, so two cells far apart can ask for 3 GB, and it ends the process when
memory runs out. Here that costs only this process, which is given a ceiling on memory where the system has them.

Arguments: bytes of memory, cells in a sheet, and a JSON list of the sheets to write, empty for all.
Standard input: the workbook.
Standard output: a line with the sheets' names as JSON, then for each sheet a line with its length, and its text.
"""

import contextlib
import csv
import datetime
import io
import json
import sys

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

DAMAGED, LOCKED, TOO_LARGE = 3, 4, 5
CPU_SECONDS = 300


def main(memory: int, cells: int, wanted: list[str]) -> int:
    content = sys.stdin.buffer.read()
    _restrain(memory)
    output = sys.stdout.buffer
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)]
    output.write(json.dumps(names).encode() + b"\n")
    output.flush()
    for name in names:
        if wanted and name not in wanted:
            continue
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end and (sheet.end[0] + 1) * sheet.width > cells:
            return TOO_LARGE
        text = io.BytesIO()
        lines = io.TextIOWrapper(text, "utf_8", "replace", newline="", write_through=True)
        if sheet.end:
            rows = sheet.iter_rows(preserve_errors=True)
            csv.writer(lines, delimiter="\t", lineterminator="\n").writerows(map(_text, row) for row in rows)
        output.write(b"%d\n" % text.tell())
        output.write(text.getbuffer())
        output.flush()
    return 0


def _text(cell: object) -> str:
    """As a spreadsheet shows it, but with every digit: 4 and not 4.0."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return cell.value if isinstance(cell, CellError) else str(cell)


def _restrain(memory: int) -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, CPU_SECONDS), (resource.RLIMIT_AS, memory)):
            with contextlib.suppress(ValueError, OSError):  # the system's own ceiling is lower, or it has none
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    try:
        sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])))
    except PasswordError:
        sys.exit(LOCKED)
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:
        sys.exit(TOO_LARGE if "limit" in str(error) else DAMAGED)
