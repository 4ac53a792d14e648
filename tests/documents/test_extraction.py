"""From a folder to a register."""

import os
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from random import Random

import openpyxl
import pytest
from distributed import LocalCluster
from documents.made_up_studies import made_up_document, made_up_projects
from documents.printing import as_docx, as_pdf
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from gridfolio import extract, workers
from gridfolio.cli import app
from gridfolio.documents import batch
from gridfolio.errors import InputError
from gridfolio.register import read_register

LANXI, LUWAN = "湖南长沙岚溪220千伏输变电工程", "湖南长沙鹿湾110千伏输变电工程"


@pytest.fixture(autouse=True)
def threads(monkeypatch):
    """Starting processes takes a second, so only the tests of workers do."""
    monkeypatch.setattr(batch, "executor", lambda scheduler: ThreadPoolExecutor(2))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "可研 报告").mkdir()
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def write_study(file, name, text="本工程静态投资9600万元，动态投资9800万元，新建线路45.3公里。", kind="可行性研究报告"):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes((as_pdf if file.suffix == ".pdf" else as_docx)([name + kind, text]))


def write_register(file, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file


def rows_of(file, sheet=0):
    return list(openpyxl.load_workbook(file).worksheets[sheet].values)


def outcomes(done, field):
    return [(entry.outcome, entry.value) for entry in done.entries if entry.field == field]


@pytest.mark.parametrize(("language", "unit", "scale"), [("zh", "万元", 1e4), ("en", "$M", 1e6)])
def test_a_new_register_reads_back_with_one_row_for_each_project(folder, out, language, unit, scale):
    projects = made_up_projects(3, language, seed=2)
    for number, project in enumerate(projects):
        for kind, suffix in [("study", "pdf"), ("review", "docx"), ("estimate", "xlsx")]:
            data, _ = made_up_document(project, language, kind, suffix, Random(number))
            (folder / f"{kind}{number}.{suffix}").write_bytes(data)
    done = extract(folder, out)
    register = read_register(done.file)
    assert (done.problems, register.language, register.cost_unit.label[language]) == ((), language, unit)
    assert [problem for problem in register.problems if problem.column is None] == []
    assert register.projects.height == len(projects)
    for project in projects:
        row, answers = register.projects.filter(name=project.name).row(0, named=True), project.answers
        assert project.place[-3:] in row["place"] or project.place in row["place"]
        assert (row["cost"], row["equipment_cost"]) == pytest.approx(
            (answers["cost"] / scale, answers["equipment_cost"] / scale)
        )
        for field in ("category", "capacity_mva", "length_km", "added_supply_mwh", "loss_reduction_mwh"):
            assert row[field] == pytest.approx(answers[field])


def test_each_value_has_its_file_page_and_phrase(folder, out, tmp_path):
    write_study(folder / "a" / "可研.pdf", LANXI, "为促进新能源消纳，本工程动态投资9800万元。")
    (glossary := tmp_path / "词表.txt").write_text("新能源消纳\n乡村振兴\n", encoding="utf-8")
    done = extract(folder, out, strategy=glossary)
    cost = next(row for row in rows_of(done.file, 1) if row[1] == "总投资")
    assert cost[:4] + cost[5:8] == (LANXI, "总投资", 9800, "万元", "已填入", "a/可研.pdf", 1)
    assert "本工程动态投资9800万元" in cost[8]
    assert read_register(done.file).projects["strategy_terms"].to_list() == ["新能源消纳"]


def test_typed_cells_are_kept_and_blank_ones_filled_in_their_columns_unit(folder, out, tmp_path):
    names = [LANXI, LUWAN, "湖南长沙松岗110千伏输变电工程", "湖南长沙桐坪110千伏输变电工程"]
    for number, name in enumerate(names):
        write_study(folder / f"{number}.docx", name)
    header = ["项目名称", "总投资（亿元）", "线路长度（米）", "备注"]
    typed = [[names[0], None, None, "=1+1 is text"], [names[1], 1.2, 45300], [names[2], "待定"], [names[3], 0.98]]
    register = write_register(tmp_path / "库.xlsx", ["2027年储备库"], header, *typed)
    book = openpyxl.load_workbook(register)
    book.active["D3"].data_type, book.active["A3"].number_format = "s", "@"
    book.save(register)
    before = register.read_bytes()

    done = extract(folder, out, register=register)
    rows = rows_of(done.file)
    assert [row[1:3] for row in rows[2:]] == [(0.98, 45300), (1.2, 45300), ("待定", 45300), (0.98, 45300)]
    assert [outcome for outcome, _ in outcomes(done, "cost")] == ["filled", "typed_differs", "typed_differs", "agrees"]
    assert [row[4] for row in rows_of(done.file, 2)[1:]] == ["1.2", "待定"]
    sheet = openpyxl.load_workbook(done.file).active
    assert (sheet["D3"].data_type, sheet["A3"].number_format, register.read_bytes()) == ("s", "@", before)
    assert read_register(done.file).projects["cost"].to_list() == [0.98, 1.2, None, 0.98]


@pytest.mark.parametrize(
    ("lines", "costs"),
    [
        (f"name,cost\n{LANXI},\n{LUWAN},\n", [9800, None]),
        (f"name,cost\n{LANXI},\n{LUWAN},7100\n", [9800, 7100]),
        (f"name,cost\n{LANXI},\n{LUWAN},0.71\n", [0.98, 0.71]),
        (f"name,cost\n{LANXI},\n{LUWAN},0.71亿元\n", [9800, 7100]),
        (f"name,cost ($M)\n{LANXI},\n{LUWAN},10\n", [None, 10]),
        (f"name,静态投资（万元）\n{LANXI},\n{LUWAN},7000\n", [9600, 7000]),
        (f"name;cost (万元)\n{LANXI};\n{LUWAN};7100,5\n", [9800, 7100.5]),
        (f"name,预算（万元）\n{LANXI},\n{LUWAN},7000\n", [9800, 7000]),
        (f"name\n{LANXI}\n{LUWAN}\n", [9800, None]),
    ],
)
def test_a_cost_is_written_in_the_registers_own_terms_or_not_at_all(folder, out, tmp_path, lines, costs):
    write_study(folder / "a.docx", LANXI)
    (register := tmp_path / "register.csv").write_text(lines, encoding="gb18030")
    assert read_register(extract(folder, out, register=register).file).projects["cost"].to_list() == costs


@pytest.mark.parametrize(
    ("file", "title", "project"),
    [
        ("a", "岚溪220kV输变电工程", "P-12"),
        ("a", "长沙220千伏岚溪送变电工程", "P-12"),
        ("a", "岚溪220千伏输变电工程二期", "P-12-1"),
        ("P-12-1 可研", "", "P-12-1"),
        ("P-12/估算", "", "P-12"),
        ("a", "岚汐220千伏输变电工程", None),
        ("a", "岚溪110千伏输变电工程", None),
        ("a", "湖南株洲岚溪220千伏输变电工程", None),
        ("a", "永泉110千伏变电站保护改造工程", None),
        ("P-14", "永泉110千伏变电站保护改造工程", "P-14"),
        ("P-13", "岚溪220千伏输变电工程", None),
    ],
)
def test_a_document_goes_to_its_own_project_or_to_none(folder, out, tmp_path, file, title, project):
    twice = "永泉110千伏变电站保护改造工程"
    rows = [["P-12", LANXI], ["P-12-1", LANXI + "（二期）"], ["P-13", twice], ["P-14", twice]]
    write_study(folder / f"{file}.docx", title)
    done = extract(folder, out, register=write_register(tmp_path / "r.xlsx", ["项目编号", "项目名称"], *rows))
    filled = read_register(done.file).projects.drop_nulls("cost")["id"].to_list()
    assert filled == ([project] if project else [])
    assert any(problem.file == f"{file}.docx" for problem in done.problems) == (project is None)


def test_a_review_replaces_its_study_and_two_studies_that_differ_leave_a_blank(folder, out):
    write_study(folder / "1.docx", LANXI, "本工程动态投资10200万元。")
    write_study(folder / "2.docx", "岚溪220kV输变电工程", "本工程动态投资9800万元。", "可行性研究报告评审意见")
    write_study(folder / "3.docx", LUWAN, "本工程动态投资7100万元。")
    write_study(folder / "4.docx", LUWAN, "本工程动态投资7400万元。")
    done = extract(folder, out)
    assert dict(read_register(done.file).projects.select("name", "cost").rows()) == {LANXI: 9800, LUWAN: None}
    assert outcomes(done, "dynamic_investment") == [("filled", 9800), ("in_doubt", 7100), ("in_doubt", 7400)]


def test_scans_and_damaged_files_are_listed_and_the_rest_is_read(folder, out):
    write_study(folder / "good.pdf", LANXI)
    write_study(folder / "vague.pdf", LANXI, "本工程动态投资9800。")
    scan = Canvas(str(folder / "scan.pdf"))
    scan.rect(50, 50, 400, 600, fill=1)
    scan.save()
    for name in ("broken.pdf", "broken.docx", "broken.xlsx", "old.doc", "~$open.docx", "notes.txt"):
        (folder / name).write_bytes(b"not what it says")
    done = extract(folder, out)
    said = {problem.file: problem.message.en for problem in done.problems}
    assert said.keys() == {"vague.pdf", "scan.pdf", "broken.pdf", "broken.docx", "broken.xlsx", "old.doc"}
    assert "OCR" in said["scan.pdf"] and "damaged" in said["broken.pdf"] and "DOCX" in said["old.doc"]
    assert [row[0] for row in rows_of(done.file, 3)[1:]] == sorted([*said, "good.pdf"])
    assert read_register(done.file).projects["cost"].to_list() == [9800]


def test_a_rerun_reads_only_what_changed(folder):
    write_study(folder / "a.pdf", LANXI)
    write_study(folder / "b.pdf", LUWAN)
    first, second = extract(folder, folder), extract(folder, folder)
    assert (first.unchanged, second.unchanged, second.entries, second.problems) == (0, 2, first.entries, ())
    times = (folder / "b.pdf").stat()
    write_study(folder / "b.pdf", LUWAN, "本工程动态投资7100万元。")
    os.utime(folder / "b.pdf", ns=(times.st_atime_ns, times.st_mtime_ns))
    third = extract(folder, folder)
    assert (third.unchanged, outcomes(third, "cost")) == (1, [("filled", 9800), ("filled", 7100)])
    assert len(list(folder.glob(".extract/*.json"))) == 2


def test_what_was_typed_into_an_earlier_result_is_not_lost(folder, out):
    write_study(folder / "a.docx", LANXI)
    result = extract(folder, out).file
    book = openpyxl.load_workbook(result)
    book.active["B2"] = 9999
    book.save(result)
    edited = result.read_bytes()
    done = extract(folder, out, register=result)
    assert (out / "register.earlier-1.xlsx").read_bytes() == edited
    assert rows_of(done.file) == rows_of(out / "register.earlier-1.xlsx")
    assert openpyxl.load_workbook(done.file).sheetnames == book.sheetnames


def test_a_name_that_looks_like_a_formula_stays_text(folder, out):
    (folder / "a.docx").write_bytes(as_docx(["Project name: =SUM(1) 230 kV Line", "The total cost is $4M."]))
    cell = openpyxl.load_workbook(extract(folder, out).file).active["A2"]
    assert (cell.value, cell.data_type) == ("=SUM(1) 230 kV Line", "s")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_in_another_encoding_is_read(folder, out):
    write_study(folder / os.fsdecode(f"{LANXI}.docx".encode("gbk")), LANXI)
    assert outcomes(extract(folder, out), "cost") == [("filled", 9800)]


def test_nothing_to_read_is_an_error_that_leaves_the_earlier_result(folder, out):
    with pytest.raises(InputError, match="no such folder"):
        extract(folder / "missing", out)
    with pytest.raises(InputError, match="holds no PDF"):
        extract(folder, out)
    write_study(folder / "a.pdf", LANXI)
    earlier = extract(folder, out).file.read_bytes()
    (folder / "a.pdf").write_bytes(b"")
    with pytest.raises(InputError, match=r"a\.pdf: It is damaged.*\n.*No project"):
        extract(folder, out)
    assert (out / "register.xlsx").read_bytes() == earlier


def test_a_cancelled_run_writes_nothing(folder, out):
    for number in range(3):
        write_study(folder / f"{number}.pdf", LANXI)
    stop, steps = threading.Event(), []
    (folder / "0.doc").touch()
    with pytest.raises(CancelledError):
        extract(folder, out, stop=stop, progress=lambda step: (steps.append(step), stop.set()))
    assert (steps, (out / "register.xlsx").exists()) == (["Read 1 of 4 documents"], False)


def test_a_file_that_crashes_its_process_is_listed_and_the_rest_is_read(folder, out, monkeypatch):
    read_study = batch.read_study
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(batch, "executor", workers.executor)
    monkeypatch.setattr(
        batch, "read_study", lambda name, *rest: os._exit(1) if name == "b.pdf" else read_study(name, *rest)
    )
    write_study(folder / "a.pdf", LANXI)
    write_study(folder / "b.pdf", LUWAN)
    done = extract(folder, out)
    assert ([problem.file for problem in done.problems], outcomes(done, "cost")) == (["b.pdf"], [("filled", 9800)])


def test_the_command_gives_the_same_register_on_dask(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "executor", lambda at: workers.executor(at) if at else ThreadPoolExecutor(1))
    for number, project in enumerate(made_up_projects(4, "zh", seed=3)):
        (folder / f"{number}.pdf").write_bytes(made_up_document(project, "zh", "study", "pdf", Random(number))[0])
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=2, processes=False, protocol="tcp", **loopback) as cluster:
        for name, options in {"local": [], "dask": ["--scheduler", cluster.scheduler_address]}.items():
            result = CliRunner().invoke(app, ["extract", str(folder), "--out", str(tmp_path / name), *options])
            assert (result.exit_code, "共 4 份文档" in result.output) == (0, True)
    for sheet in range(4):
        assert rows_of(tmp_path / "dask/register.xlsx", sheet) == rows_of(tmp_path / "local/register.xlsx", sheet)


def test_the_command_takes_its_language_and_settings(folder, out, tmp_path):
    write_study(folder / "岚溪.docx", LANXI)
    register = write_register(tmp_path / "own.xlsx", ("项目名称", "核定数（万元）"), (LANXI, None))
    (settings := tmp_path / "own.toml").write_text('[reading.columns]\ncost = "核定数（万元）"', encoding="utf-8")
    options = ["--register", register, "--settings", settings, "--lang", "en", "--out", out]
    done = CliRunner().invoke(app, ["extract", str(folder), *map(str, options)])
    assert done.exit_code == 0, done.output
    assert rows_of(out / "register.xlsx")[1][:2] == (LANXI, 9800)
    assert "Extracted values" in openpyxl.load_workbook(out / "register.xlsx").sheetnames
