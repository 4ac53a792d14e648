"""The glossary, links and settings files."""

import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.register import Glossary, read_glossary, read_links, read_settings, review


def matched(terms, text):
    glossary = Glossary(tuple(terms), (1,) * len(terms), (False,) * len(terms))
    return [terms[column] for column in sorted(glossary.match([text]).nonzero()[1])]


def test_latin_terms_match_whole_words_and_chinese_ones_anywhere():
    terms = ["wind", "load growth", "HVDC", "风电", "海上风电", "5G"]
    assert matched(terms, "Windsor rewind, Load-Growth") == ["load growth"]
    assert matched(terms, "ＨＶＤＣ接入海上风电及5G基站") == ["HVDC", "风电", "海上风电", "5G"]
    assert matched(terms, "") == matched([], "wind") == []


@given(st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, unique=True), st.text("abAB ,.", max_size=20))
def test_matching_agrees_with_a_regular_expression(terms, text):
    assert matched(terms, text) == [term for term in terms if re.search(rf"\b{term}\b", text, re.IGNORECASE)]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_built_in_glossaries_claim_no_key_tasks_and_ignore_generic_names(language):
    glossary = read_glossary(None, language)
    assert glossary.terms and not any(glossary.key_tasks)
    assert (
        glossary.match(["New Elm - Oak 138 kV line and substation project", "青岭220千伏输变电线路新建工程"]).nnz == 0
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_a_list_of_terms(text_file, encoding):
    path = text_file("# 战略词\r\n新能源\r\n\r\n 储能 \r\nsmart grid\r\nSmart Grid\r\n", "terms.txt", encoding)
    assert read_glossary(path) == Glossary(("新能源", "储能", "smart grid"), (1, 1, 1), (False,) * 3)


@pytest.mark.parametrize("header", [[["term", "weight", "key_task"]], [["词表"], ["术语", "权重", "重点任务"]], []])
def test_a_table_of_terms(saved, header):
    path = saved([*header, ["新能源", "1,5", "是"], ["储能", None, None], ["hvdc", 2, "no"]])
    assert read_glossary(path) == Glossary(("新能源", "储能", "hvdc"), (1.5, 1, 2), (True, False, False))


def test_a_bad_glossary_lists_its_problems(saved):
    with pytest.raises(InputError) as caught:
        read_glossary(saved([["term", "weight", "key_task"], ["a", "high", "yes"], ["b", -1, "perhaps"]]))
    assert [(p.row, p.column) for p in caught.value.problems] == [(2, "weight"), (3, "weight"), (3, "key_task")]
    with pytest.raises(InputError, match="no terms"):
        read_glossary(saved([["term"]]))


@pytest.fixture(scope="module")
def register(read):
    return read(
        pl.DataFrame({"id": ["00123", "7", "a", "b"], "name": ["青岭工程", "白沙湾工程", "保护改造", "保护改造"]})
    )


def test_links_by_id_number_or_name(saved, register):
    rows = [
        ["已知关联"],
        ["Source", "Target", "Kind"],
        [123, "7.0", "Precedes"],
        ["青岭 工程", "A", "互斥"],
        ["a", "b", "requires"],
    ]
    assert read_links(saved(rows), register).rows() == [
        ("00123", "7", "precedes", "declared"),
        ("00123", "a", "excludes", "declared"),
        ("b", "a", "precedes", "declared"),
    ]


def test_a_links_file_may_be_empty_and_inferred_rows_are_not_the_users_word(register):
    table = pl.DataFrame({"source": "a", "target": ["b", "7"], "kind": "coexists", "status": ["suggested", "rejected"]})
    assert read_links(table, register).rows() == [("a", "7", "coexists", "rejected")]
    assert read_links(table.clear(), register).is_empty()


def test_bad_links_are_listed_together(saved, register):
    rows = [
        ["source", "target", "kind"],
        ["青岭工成", "7", "coexists"],
        ["保护改造", "7", "likes"],
        ["7", "7", "excludes"],
        ["7", None, "excludes"],
    ]
    with pytest.raises(InputError) as caught:
        read_links(saved(rows), register)
    found = sorted((problem.row, problem.column) for problem in caught.value.problems)
    assert found == [(2, "source"), (3, "kind"), (3, "source"), (4, "target"), (5, "target")]
    assert "青岭工程" in str(caught.value)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_only_marked_rows_of_a_review_count(xlsx, register, language):
    confirm, reject, kind = (
        review.MARKS["confirmed"][language],
        review.MARKS["rejected"][language],
        review.KINDS["precedes"][language],
    )
    rows = [
        [header[language] for header in review.HEADERS.values()],
        [confirm, "00123", "青岭工程", kind, "a", "保护改造"],
        [None, "7", "白沙湾工程", kind, "a", "保护改造"],
        [reject, "a", "白沙湾工程", kind, "b", "保护改造"],
        [confirm, "7", "改名前的工程", kind, "b", "保护改造"],
        [confirm, "gone", "已删除的工程", kind, "b", "保护改造"],
    ]
    path = xlsx({"Summary": [["Plan"]], review.SHEET[language]: rows})
    assert read_links(path, register).rows() == [
        ("00123", "a", "precedes", "confirmed"),
        ("7", "b", "precedes", "rejected"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_settings_as_typed_on_windows(text_file, tmp_path, encoding):
    text = (
        'mode = “cross”\r\n[reading]\r\nstations = "new\\towers.csv"\r\n[reading.statuses]\r\n已下达 = "committed"\r\n'
    )
    assert read_settings(text_file(text, "settings.toml", encoding)) == {
        "mode": "cross",
        "reading": {"stations": str(tmp_path / "new\\towers.csv"), "statuses": {"已下达": "committed"}},
    }


@pytest.mark.parametrize("line", ["mode = cross", "a = " + "[" * 5000])
def test_bad_settings_name_their_line(text_file, line):
    with pytest.raises(InputError) as caught:
        read_settings(text_file(f"# mine\n{line}", "settings.toml"))
    assert (caught.value.problems[0].file, caught.value.problems[0].row) == ("settings.toml", 2)
