"""Whole documents, in each format."""

import io
import zipfile
from random import Random

import pypdfium2 as pdfium
import pytest
from documents.made_up_studies import made_up_document, made_up_projects, values_read
from documents.printing import BREAK, PRINTERS, Grid, as_docx, as_pdf, as_xlsx
from hypothesis import given, settings
from hypothesis import strategies as st

from gridfolio.documents.findings import Stage
from gridfolio.documents.formats import content
from gridfolio.documents.study import read_study
from gridfolio.errors import InputError
from gridfolio.register import Glossary

NAME = "岚溪220千伏输变电工程"
HEADER = ["序号", "工程或费用名称", "变电", "架空线", "电缆", "光缆", "设备购置费", "静态投资", "动态投资"]
UNITS = "单位：兆伏安/个/公里/万元"
NESTED = [
    ["一", NAME, "", "", "", "", "", "", ""],
    ["1", "变电工程", "", "", "", "", "", "", ""],
    ["1)", "岚溪220千伏变电站新建工程", "2×240", "", "", "", 4000, 9000, 9200],
    ["2)", "桐坪220千伏变电站间隔扩建工程", "", "", "", "", 100, 300, 305],
    ["2", "线路工程", "", "2×2.3+40.7", 1.2, 50, "", 5000, 5100],
    ["1)", "桐坪—岚溪220千伏线路工程", "", "2×2.3+40.7", 1.2, 50, "", 5000, 5100],
]
NESTED_VALUES = {
    "name": NAME,
    "cost": 14605e4,
    "static_investment": 14300e4,
    "dynamic_investment": 14605e4,
    "equipment_cost": 4100e4,
    "capacity_mva": 480,
    "length_km": 46.5,
}


def read(blocks, suffix="docx", stem="document"):
    return values_read(f"{stem}.{suffix}", PRINTERS[suffix](blocks))


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize(
    ("kind", "suffix"),
    [("study", "pdf"), ("study", "docx"), ("review", "pdf"), ("estimate", "xlsx"), ("estimate", "pdf")],
)
def test_made_up_documents_give_what_they_state_and_nothing_else(language, kind, suffix):
    for number, project in enumerate(made_up_projects(4, language, seed=0)):
        data, stated = made_up_document(project, language, kind, suffix, Random(number), int(kind == "study"))
        expected = {field: project.answers[field] for field in stated}
        assert values_read(f"document.{suffix}", data) == pytest.approx(expected)


@pytest.mark.parametrize("suffix", PRINTERS)
def test_a_nested_estimate_counts_each_cost_once(suffix):
    assert read([f"{NAME}投资估算表", UNITS, Grid([HEADER, *NESTED])], suffix) == pytest.approx(NESTED_VALUES)


@pytest.mark.parametrize("suffix", ["pdf", "docx"])
@pytest.mark.parametrize("repeated", [[], [HEADER]])
def test_an_estimate_goes_on_overleaf(suffix, repeated):
    blocks = [f"{NAME}投资估算表", UNITS, Grid([HEADER, *NESTED[:3]]), BREAK, Grid([*repeated, *NESTED[3:]])]
    assert read(blocks, suffix) == pytest.approx(NESTED_VALUES)


def test_a_table_printed_sideways_is_read():
    upright, turned = pdfium.PdfDocument(as_pdf([f"{NAME}投资估算表", UNITS, Grid([HEADER, *NESTED])])), io.BytesIO()
    for drawn in upright[0].get_objects():
        drawn.transform(pdfium.PdfMatrix().rotate(90, ccw=True).translate(842, 0))
        drawn.page.set_mediabox(0, 0, 842, 595)
    drawn.page.set_rotation(90)
    drawn.page.gen_content()
    upright.save(turned)
    upright.close()
    assert values_read("document.pdf", turned.getvalue()) == pytest.approx(NESTED_VALUES)


def test_a_table_typed_with_spaces_gives_only_the_cells_that_are_sure():
    rows = [HEADER, ["一", NAME, 480, 45.3, 4100, 14300, 14605], ["1", "变电工程", 480, 4100, 9300, 9505]]
    values = read([f"{NAME}投资估算表", UNITS, *(" ".join(map(str, row)) for row in rows)], "pdf")
    assert values == {key: NESTED_VALUES[key] for key in ("name", "cost", "static_investment", "dynamic_investment")}


@pytest.mark.parametrize("suffix", PRINTERS)
@pytest.mark.parametrize(
    "blocks",
    [
        [f"项目名称：{NAME}", "建设地点：长沙县", "动态投资（万元）：9,800"],
        [Grid([["项目名称", NAME, "建设地点", "长沙县"], ["电压等级", "220kV", "动态投资", "0.98亿元"]])],
        [
            Grid(
                [
                    ["项目编号", "项目名称", "建设地点", "建设性质", "动态投资/万元"],
                    ["A-17", NAME, "长沙县", "新建", 9800],
                ]
            )
        ],
    ],
    ids=["lines", "form", "one row"],
)
def test_labels_may_stand_before_or_above_their_values(blocks, suffix):
    assert read(blocks, suffix) == {"name": NAME, "place": "长沙县", "cost": 9800e4, "dynamic_investment": 9800e4}


def test_a_sum_with_a_cell_that_cannot_be_read_is_left_blank():
    rows = [HEADER, ["一", NAME, "", "9.6（双回）", 0.7, "", "", 9600, 9800]]
    assert "length_km" not in read([UNITS, Grid(rows)])


def test_amounts_with_no_unit_are_not_guessed():
    assert read([f"{NAME}投资估算表", Grid([HEADER, *NESTED])]) == {"name": NAME}


@pytest.mark.parametrize(
    ("caption", "rows"),
    [
        ("表3 同类工程造价", [["一", "鹿湾220千伏变电站新建工程", 9000, 9200]]),
        (
            "表3 在建项目",
            [
                ["1", "鹿湾220千伏输变电工程", 9000, 9200],
                ["2", "松岗110千伏输变电工程", 7000, 7100],
                ["", "合计", 16000, 16300],
            ],
        ),
        ("表3 投资比较", [["1", "方案一", 9000, 9200], ["2", "方案二", 9500, 9700]]),
        ("表3 线路工程估算表", [["", "合计", 5000, 5100]]),
    ],
)
def test_other_projects_options_and_parts_are_not_the_project(caption, rows):
    table = Grid([["序号", "名称", "静态投资（万元）", "动态投资（万元）"], *rows])
    assert read([f"{NAME}可行性研究报告", BREAK, caption, table]) == {"name": NAME}


def test_an_approval_of_several_projects_gives_each_its_own_row():
    rows = [["一", NAME, 14300, 14605], ["1", "变电工程", 14300, 14605], ["二", "鹿湾110千伏输变电工程", 7000, 7100]]
    blocks = ["关于岚溪220千伏输变电等2项工程可行性研究报告的批复", "上述工程动态投资21705万元。", "单位：万元"]
    blocks.append(Grid([["序号", "工程名称", "静态投资", "动态投资"], *rows, ["", "合计", 21300, 21705]]))
    study = read_study("批复.docx", as_docx(blocks))
    dynamic = {one.project: one.value.amount for one in study.findings if one.field == "dynamic_investment"}
    assert (study.stage, dynamic) == (Stage.APPROVAL, {NAME: 14605e4, "鹿湾110千伏输变电工程": 7100e4})


@pytest.mark.parametrize(
    ("opening", "stem", "name"),
    [
        (
            ["内部资料 注意保密", "云衡电力有限公司", "湖南长沙岚溪", "220千伏输变电工程", "可行性研究报告"],
            "1",
            "湖南长沙" + NAME,
        ),
        ([f"关于{NAME}可行性研", "究报告的评审意见"], "1", NAME),
        ([f"《{NAME}可行性研究报告》评审意见"], "1", NAME),
        (
            ["生产技术改造项目", "可行性研究报告", "项目名称：岚溪220千伏变电站", "断路器改造", "项目单位：云衡公司"],
            "1",
            "岚溪220千伏变电站断路器改造",
        ),
        (
            ["云衡供电公司2027年配电自动化主站建设项目", "可行性研究报告"],
            "1",
            "云衡供电公司2027年配电自动化主站建设项目",
        ),
        (["投资估算汇总表"], f"03-（可研）{NAME}估算", NAME),
        (["可行性研究报告", "第一卷 总报告"], "扫描件", None),
        (
            ["Larkmoor - Wrenfold 230 kV", "Line Rebuild", "Feasibility Study"],
            "1",
            "Larkmoor - Wrenfold 230 kV Line Rebuild",
        ),
        (["Feasibility Study", "Outage Management System", "March 2027"], "1", "Outage Management System"),
        (["Larkmoor Breaker Replacement – Final Feasibility Report"], "1", "Larkmoor Breaker Replacement"),
        (["Summary"], "P0012_Larkmoor_230_kV_Substation_cost_estimate", "Larkmoor 230 kV Substation"),
    ],
)
def test_the_name_is_found(opening, stem, name):
    assert read(opening, stem=stem).get("name") == name


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("建设地点：湖南省长沙市长沙县黄花镇，距县城12km", "湖南省长沙市长沙县黄花镇"),
        ("拟建岚溪变电站位于长沙市岳麓区莲花镇西侧。", "长沙市岳麓区莲花镇"),
        ("备选站址位于宁乡市。推荐站址位于浏阳市境内。", "浏阳市"),
        ("本工程位于内江市市中区内。", "内江市市中区"),
        ("建设地点：河南省新乡市", "河南省新乡市"),
        ("站址位于负荷中心。", None),
        ("Location: Story County, Iowa", "Story County, Iowa"),
        ("The project is located in St. Louis County, Minnesota. It is flat.", "St. Louis County, Minnesota"),
    ],
)
def test_the_place_is_found(line, place):
    assert read([line]).get("place") == place


def test_glossary_terms_are_whole_words_with_their_first_page():
    glossary = Glossary(("wind", "Grid resilience", "storage"), (1, 1, 1), (False,) * 3)
    study = read_study("a.pdf", as_pdf(["The window is open.", BREAK, "It adds grid", "resilience."]), glossary)
    assert [(one.value, one.page) for one in study.findings] == [("Grid resilience", "2")]


def test_a_page_number_does_not_get_into_a_sentence():
    blocks = [NAME, BREAK, "前文。", BREAK, "本工程动态投资为", BREAK, "9800万元。"]
    assert values_read("a.pdf", as_pdf(blocks, running_head=f"{NAME}可行性研究报告"))["cost"] == 9800e4


def word_file(body):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>')
    return file.getvalue()


def test_text_deleted_with_tracked_changes_is_not_read():
    runs = "<w:r><w:t>动态投资</w:t></w:r><w:del><w:r><w:delText>1</w:delText></w:r></w:del>"
    runs += "<w:ins><w:r><w:lastRenderedPageBreak/><w:t>9800万元。</w:t></w:r></w:ins>"
    [finding] = read_study("a.docx", word_file(f"<w:p>{runs}</w:p>")).findings
    assert (finding.value.amount, finding.page) == (9800e4, "2")


@pytest.mark.parametrize(
    ("name", "data", "limit"),
    [("a.pdf", as_pdf(["a", BREAK, "b"]), "MOST_PAGES"), ("a.docx", word_file(" " * 2**21), "MOST_XML_MEGABYTES")],
    ids=["pages", "unpacked"],
)
def test_a_document_past_a_limit_is_refused(monkeypatch, name, data, limit):
    monkeypatch.setattr(content, limit, 1)
    with pytest.raises(InputError, match="over the limit"):
        read_study(name, data)


def test_endless_nesting_is_refused():
    with pytest.raises(InputError, match="damaged"):
        read_study("a.docx", word_file("<w:sdt>" * 5000 + "</w:sdt>" * 5000))


FILES = {suffix: printer([NAME, UNITS, Grid([HEADER, *NESTED])]) for suffix, printer in PRINTERS.items()}


@pytest.mark.parametrize("suffix", FILES)
@settings(max_examples=25)
@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_gives_a_study_or_a_clear_error(suffix, share, noise, cut):
    data = FILES[suffix]
    at = int(share * len(data))
    try:
        study = read_study(f"a.{suffix}", data[:at] + noise + (b"" if cut else data[at + len(noise) :]))
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert all(finding.phrase for finding in study.findings)


CELLS = st.sampled_from(
    [*HEADER, *map(str, NESTED[2]), NAME, UNITS, "合计", "审定", "送审", "1.1", "(", "-5", "0", "$3M", "万元"]
)


@settings(max_examples=25)
@given(st.lists(st.lists(CELLS, min_size=4, max_size=4), min_size=1, max_size=6))
def test_any_table_gives_only_positive_amounts(rows):
    values = values_read("a.xlsx", as_xlsx([UNITS, Grid(rows)]))
    assert all(value > 0 for value in values.values() if not isinstance(value, str))
