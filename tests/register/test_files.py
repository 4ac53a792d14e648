"""Formats, encodings, sheets, ids and limits."""

import io
import random
import zipfile
from datetime import date

import pandas as pd
import polars as pl
import pytest
import xlwt

from gridfolio.errors import InputError
from gridfolio.register import survey, write_template
from gridfolio.register.schema import FIELDS
from gridfolio.register.sheets import limits
from gridfolio.register.sheets.files import open_sheets
from gridfolio.settings import ReadingSettings

ROWS = [
    ["项目编号", "项目名称", "地区", "总投资(万元)", "是否必建"],
    ["00123", "青岭220千伏输变电工程", "河北", 1.234, "是"],
    ["00124", "白沙湾110千伏线路工程; 一期, 东段", "河北", 3400.55, "否"],
]
EXPECTED = [(*row[:4], row[4] == "是") for row in ROWS[1:]]


def projects(register):
    return register.projects.select("id", "name", "region", "cost", "mandatory").rows()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_encodings_and_separators(text_file, read, encoding, delimiter):
    register = read(text_file(ROWS, encoding=encoding, delimiter=delimiter))
    assert (projects(register), register.language) == (EXPECTED, "zh")


def test_a_western_windows_file_with_a_separator_line(text_file, read):
    register = read(text_file("sep=;\r\nName;Cost (M€)\r\nMühlbach Süd;1,5\r\n", encoding="cp1252"))
    assert (register.projects["name"][0], register.projects["cost"][0], register.cost_unit.currency) == (
        "Mühlbach Süd",
        1.5,
        "€",
    )


def test_xls_with_merged_cells(tmp_path, read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("项目")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            if row == 0 or column != 2:
                sheet.write(row, column, cell)
    sheet.write_merge(1, 2, 2, 2, "河北")
    book.save(tmp_path / "old.xls")
    assert projects(read(tmp_path / "old.xls")) == EXPECTED


def test_ods_with_merged_cells(tmp_path, read):
    def cell(value, more=""):
        kind = f'"float" office:value="{value}"' if isinstance(value, float) else '"string"'
        return f"<table:table-cell office:value-type={kind} {more}><text:p>{value}</text:p></table:table-cell>"

    cells = [[cell(value) for value in row] for row in ROWS]
    cells[1][2], cells[2][2] = cell("河北", 'table:number-rows-spanned="2"'), "<table:covered-table-cell/>"
    blank = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    rows = blank + "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in cells)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(tmp_path / "open.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert projects(read(tmp_path / "open.ods")) == EXPECTED


def test_parquet_polars_and_pandas(tmp_path, read):
    table = pl.DataFrame(ROWS[1:], schema=ROWS[0], orient="row")
    table.write_parquet(tmp_path / "table.parquet")
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    for source in (tmp_path / "table.parquet", table, frame, frame.set_index("项目编号")):
        assert projects(read(source)) == EXPECTED


def test_typed_tables_keep_their_values(read):
    frame = pd.DataFrame(
        {
            "id": [7, None],
            "name": ["Elm", "Oak"],
            "cost": [0.1 + 0.2, float("nan")],
            "in_service": pd.to_datetime(["2027-06-15", None]),
            "ready": [True, False],
            "spending_profile": [[1, 3], None],
        }
    )
    first, second = read(frame).projects.select(frame.columns.to_list()).rows()
    assert first == ("7", "Elm", 0.1 + 0.2, date(2027, 6, 15), True, [0.25, 0.75])
    assert second[1:] == ("Oak", None, None, False, None)


def test_a_files_content_says_what_it_is(xlsx, text_file, read):
    assert projects(read(xlsx(ROWS, name="book.csv"))) == projects(read(text_file(ROWS, name="text.xls"))) == EXPECTED


def test_a_zip_header_that_disagrees_with_its_directory_is_tolerated(xlsx, read):
    path = xlsx(ROWS)
    content = bytearray(path.read_bytes())
    for part in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[part.header_offset + 10] ^= 1
    path.write_bytes(content)
    assert projects(read(path)) == EXPECTED


def test_ids_stay_as_typed_or_as_shown(xlsx, text_file, read):
    assert read(xlsx([["id", "name"], [(123, "00000"), "Elm"], ["A7", "Oak"]])).projects["id"].to_list() == [
        "00123",
        "A7",
    ]
    assert read(text_file('id,name\n="00123",Elm\n,Oak\n')).projects["id"][0] == "00123"


def test_derived_ids_survive_shuffling_and_new_costs(text_file, read):
    def ids(rows):
        table = read(text_file([["name", "cost"], *rows])).projects
        assert table["id"].is_unique().all()
        return sorted(table.select("name", "cost", "id").rows())

    rows = [["Elm", 1], ["Oak", 2], ["Oak", 3], ["Oak", 3], ["Ash", 4]]
    assert ids(rows) == ids(rows[::-1])
    assert ids([["Elm", 9]])[0][2] == ids(rows)[1][2]


def test_a_publishers_repeated_number_keeps_both_rows(text_file, read):
    register = read(
        text_file([["Facility ID", "Project ID", "Description"], [4, 4, "Elm bay"], [4, 4, "Oak bay"], [5, 4, "Ash"]])
    )
    assert register.projects["id"].n_unique() == 3
    assert register.projects["parent"].to_list() == ["Project 4"] * 3
    assert [(problem.row, problem.severity) for problem in register.problems] == [(3, "warning")]


def test_the_sheet_that_is_clearly_the_register_is_chosen(xlsx, read):
    sheets = {
        "Cover": [["Capital plan"]],
        "Facilities": [["Description", "Cost"], ["Bay", 1]],
        "Plan": ROWS,
        "Old": ROWS,
        "Legend": [["Name", "Cost"], ["What it is called", "What it costs"]],
    }
    register = read(xlsx(sheets, hidden=["Old"]))
    assert [source.sheet for source in register.sources] == ["Plan"]
    assert "Facilities" in register.problems[0].message.en


def test_equal_sheets_are_named_as_choices(xlsx, read, refusal):
    path = xlsx({"North": ROWS[:2], "South": [ROWS[0], ROWS[2]]})
    assert "'North', 'South'" in refusal(path)[0].message.en
    assert projects(read(path, sheets=["north", "South "])) == EXPECTED
    assert "'South', 'North'" in refusal(path, sheets=["Sout"])[0].message.en
    assert [(sheet.name, sheet.rows, sheet.columns["cost"]) for sheet in survey(path, ReadingSettings())] == [
        ("North", 1, "总投资(万元)"),
        ("South", 1, "总投资(万元)"),
    ]


def test_history_comes_from_sheets_or_files_named_for_it(xlsx, text_file, read):
    parts = {
        "Planned": [["Name", "Cost ($M)"], ["Elm", 1.1]],
        "Completed projects": [["Cost ($k)", "Project"], [500, "Oak"]],
        "Cancelled": [["Name"], ["Ash"]],
    }
    for source in (xlsx(parts), [text_file(rows, f"{name}.csv") for name, rows in parts.items()]):
        register = read(source)
        assert register.projects.select("status", "cost").rows() == [
            ("candidate", 1100),
            ("built", 500),
            ("cancelled", None),
        ]
        assert register.cost_unit.label.en == "$k"


def test_files_that_cannot_be_added_up_are_refused(text_file, refusal):
    millions = text_file([["Name", "Cost ($M)"], ["Elm", 1]])
    for header in ("Cost", "Cost (€M)"):
        assert "cannot be converted" in refusal([millions, text_file([["Name", header], ["Oak", 2]])])[0].message.en
    assert "twice" in refusal([millions, millions])[0].message.en


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"name,cost\n", "no projects"),
        (b'name,cost\n"Elm,5\nOak,6\n', "quotation mark"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (b"<html><table><tr><td>name</td></tr></table></html>", "web page"),
        (b"PAR1 and no more", "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither a workbook"),
    ],
)
def test_files_that_hold_no_register(tmp_path, refusal, content, cause):
    (tmp_path / "file").write_bytes(content)
    (problem,) = refusal(tmp_path / "file")
    assert cause in problem.message.en
    assert problem.file == "file"


def test_every_missing_file_is_named(tmp_path, refusal):
    assert len(refusal([tmp_path / "a.csv", tmp_path / "b.csv", tmp_path])) == 3


def test_a_damaged_workbook_is_read_or_refused(xlsx, read):
    path, chance = xlsx(ROWS), random.Random(0)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    outcomes = set()
    for name in [name for name in parts if name.startswith("xl/")] * 4:
        at = chance.randrange(len(parts[name]))
        with zipfile.ZipFile(path, "w") as archive:
            for other, content in (parts | {name: parts[name][:at] + parts[name][at + 9 :]}).items():
                archive.writestr(other, content)
        try:
            outcomes.add(read(path).language)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"zh", "refused"}


@pytest.mark.parametrize(("limit", "value"), [("FILE_BYTES", 50), ("ROWS", 2), ("COLUMNS", 3), ("CELLS", 10)])
def test_limits(saved, refusal, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert f"the limit is {value}" in refusal(saved(ROWS))[0].message.en


def test_the_unpacked_size_is_limited(xlsx, refusal, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    assert "unpacked" in refusal(xlsx(ROWS))[0].message.en


def test_sheets_that_are_not_wanted_stay_packed(xlsx, monkeypatch):
    path = xlsx({"Large": [[row] * 20 for row in range(200)], "Small": ROWS})
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 30_000)
    opened = open_sheets(path, only=["Small"])
    assert (opened.names, opened.sheet("Small").row(1)[0]) == (["Small"], "00123")


def test_a_stray_value_in_the_last_cell_is_refused_but_a_stray_format_is_not(xlsx, read, refusal):
    def with_last_cell(value):
        return xlsx([*ROWS, *[[]] * 60_000, [*[None] * 16_383, (value, "0.0")]])

    assert "cells" in refusal(with_last_cell(1))[0].message.en
    assert projects(read(with_last_cell(""))) == EXPECTED


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_template_explains_every_field_and_reads_back(tmp_path, read, refusal, language):
    import openpyxl

    path = tmp_path / "新 folder" / "register.xlsx"
    write_template(path, language)
    assert "no projects" in refusal(path)[0].message.en
    book = openpyxl.load_workbook(path)
    assert [row[2] for row in book.worksheets[1].values][1:] == [field.meaning[language] for field in FIELDS.values()]
    book.worksheets[0]["B2"] = "Elm"
    book.save(path)
    with pytest.raises(InputError, match="exists"):
        write_template(path, language)
    assert list(read(path).sources[0].columns) == list(FIELDS)
