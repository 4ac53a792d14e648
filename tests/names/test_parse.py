import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gridfolio.names import parse_names

COLUMNS = ("name", "description", "from_station", "to_station")


def parsed(*names, **cells):
    table = {column: [cells.get(column)] * len(names) for column in COLUMNS} | {"name": names}
    return parse_names(pl.DataFrame(table, dict.fromkeys(COLUMNS, pl.String)))


def check(cases, column):
    assert dict(zip(cases, parsed(*cases)[column].to_list(), strict=True)) == cases


def test_a_projects_own_voltage():
    cases = {
        "青枫220kV变电站110kV送出工程": 110,
        "220千伏青枫站配套110千伏线路工程": 110,
        "110千伏白鹭线接入220千伏青枫站工程": 110,
        "青枫２２０ＫＶ 输变电工程": 220,
        "青枫电厂~白鹭500kV变220kV线路工程": 220,
        "青枫—白鹭±660千伏直流输电工程": 660,
        "青枫联网工程(青枫-白鹭750千伏线路)": 750,
        "青枫22万伏变电站": 220,
        "青枫台区380V线路改造": 0.4,
        "青枫电厂2×1000兆瓦机组送出工程": None,
        "青枫5741线#19塔迁改": None,
        "青枫变电站扩建500千伏安配变": None,
        "Alderby 345/138 kV transformer": 345,
        "Add 2nd 345-161 kV transformer at Alderby": 345,
        "Alderby 34.5-kV feeder": 34.5,
        "Install 500 kVA transformer and 600 kvar capacitor": None,
    }
    check(cases, "voltage_kv")


@pytest.mark.parametrize("dash", ["-", "—", "——", "~", "～", "至", "到", "送", "一", " - "])
def test_every_way_to_join_line_ends(dash):
    assert parsed(f"青枫{dash}白鹭湾220千伏线路工程")["ends"].to_list() == [["青枫", "白鹭湾"]]


def test_chinese_stations():
    cases = {
        "河北保定涞水青枫110kV输变电工程": ["青枫"],
        "河北保定110千伏青枫送变电工程": ["青枫"],
        "河北保定西500千伏变电站220千伏送出工程": ["保定西"],
        "青枫一白鹭湾一线改接雁塘110kV线路工程": ["青枫", "白鹭湾", "雁塘"],
        "青枫、白鹭、雁塘变电站二次完善工程": ["青枫", "白鹭", "雁塘"],
        "220kV青枫(雁塘)变110kV配套工程": ["青枫", "雁塘"],
        "110kV青(枫岭)雁(塘)线路工程": ["青枫岭", "雁塘"],
        "云岚高铁保定青枫牵引站220千伏供电工程": ["青枫"],
        "保定燃气电站二期220千伏送出工程": ["保定电厂"],
        "保定110kV青雁一二线迁改工程": [],
        "国网保定供电公司-2027年营销系统-开发实施项目": [],
    }
    check(cases, "stations")


@pytest.mark.parametrize("loop", ["π入", "Π入", "π进", "π接入", "开断接入", "改接"])
def test_a_loop_is_work_at_the_station_it_enters(loop):
    row = parsed(f"青枫-白鹭{loop}雁塘变220千伏线路工程").row(0, named=True)
    assert (row["work"], row["site"], row["ends"]) == ("loop", "雁塘", ["青枫", "白鹭"])


def test_the_locality_is_kept_apart_from_the_station():
    names = parsed("河北保定涞水新城110kV输变电工程", "保定定兴新城110千伏输变电项目")
    assert names["stem"].to_list() == ["新城输变电"] * 2
    assert names.select("prefecture", "county").rows() == [("保定", "涞水"), ("保定", "定兴")]


def test_english_stations():
    cases = {
        "Rebuild the Alderby - Finch Creek 138 kV line": ["alderby", "finch creek"],
        "Reconductor 4 miles from Alderby to St. Brannock Jct": ["alderby", "st brannock junction"],
        "Replace two breakers at N Alderby substation": ["north alderby"],
        "ALDERBY-FINCHAM 69KV REBUILD": ["alderby", "fincham"],
        "alderby to fincham 69kv rebuild": ["alderby", "fincham"],
        "New 400 kV line Ålderby – Fincham": ["alderby", "fincham"],
        "Replace Aging Relay Panels": [],
    }
    check(cases, "stations")


@pytest.mark.parametrize(
    ("cell", "stations"),
    [
        ("Alderby SS", ["alderby"]),
        ("Alderby 345", ["alderby"]),
        ("Alderby-Finch Creek, Dunmoor--(38.39,-81.64)-new", ["alderby", "finch creek", "dunmoor"]),
        ("Alderby (Dunmoor) 138kV", ["alderby", "dunmoor"]),
        ("Finch Creek, WY", ["finch creek"]),
        ("Various", []),
        ("Substation", []),
        ("220kV青枫变", ["青枫"]),
        ("青枫、白鹭变电站", ["青枫", "白鹭"]),
    ],
)
def test_station_cells(cell, stations):
    assert parsed("Relay work", from_station=cell)["stations"].to_list() == [stations]


def test_a_name_may_hold_a_small_word():
    assert parsed("Alderby - Fond du Finch 69kV rebuild")["ends"].to_list() == [["alderby", "fond du finch"]]


def test_a_station_has_one_key_in_a_cell_and_in_a_name():
    for station in ("Sub 39", "Finch Street Sub", "Mt Alder Substation"):
        in_name = parsed(f"Replace breakers at {station}")["stations"].to_list()
        assert in_name == parsed("Replace breakers", from_station=station)["stations"].to_list() != [[]]


def test_phases_circuits_lots_and_options():
    check(
        {
            "青枫扩建二期工程": 2,
            "青枫工程（Ⅲ期）": 3,
            "Alderby Phase II": 2,
            "Alderby stage one": 1,
            "Three phase line": None,
        },
        "phase",
    )
    check(
        {
            "青枫-白鹭Ⅱ回线路": 2,
            "青枫-白鹭II线": 2,
            "青枫-白鹭第二回": 2,
            "Alderby 2nd circuit": 2,
            "double circuit 69 kV": None,
        },
        "circuit",
    )
    check({"青枫线路工程(二标段)": 2, "Alderby line, Lot 3": 3}, "lot")
    check(
        {"青枫线路（湖南段）": "湖南段", "Alderby line, Iowa portion": "iowa portion", "青枫II段母线": None}, "portion"
    )
    check({"青枫线路（方案二）": "二", "North link Option 2b": "2b", "Alderby optional works": None}, "option")
    assert parsed("青枫风电场220千伏送出工程", "青枫风电场二期220kV送出项目")["stem"].n_unique() == 1


def test_whom_a_project_serves():
    cases = {
        "青枫电厂500千伏送出工程": "plant",
        "青枫风电场110千伏上网线路工程": "renewable",
        "云岚铁路青枫牵引站220千伏外部供电工程": "railway",
        "青枫1000千伏变电站500千伏配套工程": "uhv",
        "青枫220千伏新能源汇集站工程": "collection",
        "Alderby Wind Farm 138 kV Interconnection": "renewable",
        "J1234 generator interconnection at Alderby": "plant",
        "青枫220千伏变电站110千伏送出工程": None,
        "青枫新能源汽车产业园110千伏配套工程": None,
        "青枫110千伏变电站第二电源接入工程": None,
        "云岚铁路220千伏青白线迁改工程": None,
        "青枫电厂一期-白鹭π入雁塘220千伏线路工程": None,
        "Alderby new load interconnection": None,
        "Relocate 138 kV line at railway crossing": None,
    }
    check(cases, "serves")


def test_kinds_of_work():
    cases = {
        "青枫220千伏送变电工程": "package",
        "青枫220千伏变电站新建工程": "station",
        "青枫220千伏变电站110千伏配出工程": "outlet",
        "青枫220千伏变电站间隔扩建工程": "bay",
        "青枫—白鹭110千伏线路改造工程": "line_upgrade",
        "New Alderby 138 kV Substation": "station",
        "Rebuild Alderby - Fincham 69 kV": "line_upgrade",
        "Install OPGW": "communication",
    }
    check(cases, "work")


def test_no_rows_and_no_text():
    assert parsed().schema == parsed("青枫输变电", "Alderby").schema == parsed(None).schema
    assert parsed(None)["stations"].to_list() == [[]]


PIECES = [
    *"一-~()（）、#±π站变线期回¤§@=| \n0123456789",
    "kV",
    "千伏",
    "青枫",
    "保定",
    "电厂",
    "Alder",
    " to ",
    "Phase ",
    "II",
    "MW",
    "×",
]
texts = st.none() | st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(st.lists(st.tuples(texts, texts, texts, texts), min_size=1, max_size=30))
@example([("(" * 5000 + "青枫一" * 5000, "A - " * 5000, "9" * 5000 + "kV", "9" * 400 + "期")])
def test_any_text_is_parsed_and_rows_are_independent(rows):
    table = pl.DataFrame(rows, dict.fromkeys(COLUMNS, pl.String), orient="row")
    names = parse_names(table)
    assert names.tail(1).equals(parse_names(table.tail(1)))
    assert names["voltage_kv"].drop_nulls().is_between(0.1, 1200).all()
    assert all(key and key == key.strip() for keys in names["stations"].to_list() for key in keys)


def test_real_chinese_voltages(real_data):
    cases = pl.read_csv(real_data / "zh" / "name-cases.csv").drop_nulls("voltage_kv")
    assert parsed(*cases["name"])["voltage_kv"].to_list() == cases["voltage_kv"].to_list()
