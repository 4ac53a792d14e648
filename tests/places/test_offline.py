import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.places import chinese_division_names
from gridfolio.places.datums import distance_km, to_wgs84
from gridfolio.places.gazetteer import table
from gridfolio.register import read_register
from gridfolio.settings import ReadingSettings


def read(*rows, **settings):
    return read_register(pl.DataFrame(rows), ReadingSettings(**settings))


def places(*rows):
    return read(*rows).projects["place"].to_list()


@pytest.mark.parametrize(
    ("row", "path"),
    [
        ({"name": "河北保定涞水青岭220千伏输变电工程"}, "河北省 / 保定市 / 涞水县"),
        ({"name": "220千伏韶关青岭输变电工程"}, "广东省 / 韶关市"),
        ({"name": "涞水青岭110千伏输变电工程", "region": "河北"}, "河北省 / 保定市 / 涞水县"),
        ({"name": "青岭工程", "place": "黔南州 都匀市"}, "贵州省 / 黔南布依族苗族自治州 / 都匀市"),
        ({"name": "青岭工程", "owner": "国网浙江省电力有限公司丽水供电公司"}, "浙江省 / 丽水市"),
        ({"name": "青岭间隔扩建工程", "parent": "河北保定青岭输变电工程"}, "河北省 / 保定市"),
        ({"name": "青岭工程", "region": "北京", "place": "朝阳区"}, "北京市 / 朝阳区"),
        ({"name": "吉林吉林青岭工程"}, "吉林省 / 吉林市"),
        ({"name": "湖南株洲青岭工程"}, "湖南省 / 株洲市"),
        ({"name": "青岭220千伏变电站新建工程", "region": "江西"}, "江西省"),
        ({"name": "洛阳110千伏变电站工程", "region": "福建"}, "福建省"),
        ({"name": "涞水110千伏变电站工程", "owner": "国网河北邯郸供电公司"}, "河北省 / 邯郸市"),
        ({"name": "涞水110千伏变电站工程"}, None),
        ({"name": "南京路电缆改造工程"}, None),
    ],
)
def test_chinese_divisions(row, path):
    assert places(row) == [path]


def test_the_rest_of_the_register_points_to_the_province():
    known = [
        {"name": f"河北{city}青岭{n}号工程"} for n, city in enumerate(["保定", "邯郸", "唐山", "承德", "衡水"] * 2)
    ]
    doubtful = [{"name": "涞水110千伏线路工程"}, {"name": "洛阳110千伏变电站工程"}, {"name": "河南洛阳白沙湾工程"}]
    assert places(*known, *doubtful)[-3:] == ["河北省 / 保定市 / 涞水县", None, "河南省 / 洛阳市"]


def test_a_shared_station_gives_the_prefecture():
    names = ["保定青岭220千伏变电站新建工程", "青岭-白沙湾220千伏线路工程"]
    projects = read(*({"name": name, "region": "河北"} for name in names)).projects
    assert projects.select("place", "place_source").row(1) == ("河北省 / 保定市", "shared station")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"name": "青岭工程", "place": "朝阳区"}, "北京市 / 朝阳区, 吉林省 / 长春市 / 朝阳区"),
        ({"name": "青岭工程", "place": "洛阳市", "region": "福建"}, "outside"),
        ({"name": "Relay", "place": "Springfield"}, "ambiguous"),
    ],
)
def test_a_doubtful_place_is_reported_and_not_chosen(row, words):
    register = read(row)
    assert register.projects.select("place", "latitude").row(0) == (row["place"], None)
    assert [(problem.row, problem.column) for problem in register.problems] == [(2, "place")]
    assert words in register.problems[0].message.en


@given(st.lists(st.sampled_from(chinese_division_names()["short"].to_list()), min_size=1, max_size=4))
def test_no_name_leads_out_of_the_stated_province(words):
    from gridfolio.places.china import place_in_china

    clues = dict.fromkeys(("name", "place", "owner", "parent"), "".join(words)) | {
        "region": "贵州",
        "stations": [words],
    }
    assert place_in_china(pl.DataFrame(clues))["province"].to_list() == ["贵州省"]


@pytest.mark.parametrize(
    ("row", "precision", "point"),
    [
        ({"name": "青岭工程", "place": "杭州"}, "prefecture", (30.25, 120.17)),
        ({"name": "Relay", "County": "Polk", "State": "IA"}, "county", (41.68, -93.57)),
        ({"name": "Relay", "place": "St Louis County", "region": "Minnesota"}, "county", (47.2, -92.4)),
        ({"name": "Relay", "place": "Springfield, IL"}, "city", (39.80, -89.65)),
        ({"name": "Relay", "place": "München"}, "city", (48.14, 11.58)),
        ({"name": "Relay", "place": "Paris"}, "city", (48.86, 2.35)),
        ({"name": "Relay", "place": "Paris", "region": "TX"}, "city", (33.66, -95.56)),
        ({"name": "Hamburg grid reinforcement"}, "city", (53.55, 10.0)),
        ({"name": "Decorah - Elm 69 kV rebuild", "region": "IA"}, "city", (43.30, -91.79)),
        ({"name": "Upgrade", "from_station": "Evora (PT)"}, "city", (38.57, -7.91)),
        ({"name": "Dubbo 330 kV substation", "region": "NSW"}, "city", (-32.25, 148.60)),
    ],
)
def test_places_lie_where_an_atlas_has_them(row, precision, point):
    found = read(row).projects.row(0, named=True)
    assert found["place_precision"] == precision
    assert distance_km(found["latitude"], found["longitude"], *point) < (60 if precision == "county" else 15)


def test_a_state_is_no_site_and_everyday_words_are_no_towns():
    rows = [{"name": "Mobile transformer", "region": "AL"}, {"name": "Meter reading", "region": "MISO"}]
    found = read(*rows).projects.select("province", "place_precision", "latitude")
    assert found.rows() == [("Alabama", "province", None), (None, None, None)]


def test_two_letter_codes_are_read_like_their_neighbours():
    def province(*regions):
        return read(*({"name": "Relay", "region": region} for region in regions)).projects["province"][0]

    assert (province("DE", "NJ", "VA"), province("DE", "FR", "PL")) == ("Delaware", "Germany")
    assert (province("WA", "OR"), province("WA", "QLD", "VIC")) == ("Washington", "Western Australia")


def test_each_state_code_holds_its_capital():
    capitals = {
        "Sydney": "nsw",
        "Brisbane": "qld",
        "Adelaide": "sa",
        "Hobart": "tas",
        "Melbourne": "vic",
        "Perth": "wa",
    }
    capitals |= {"Edmonton": "ab", "Winnipeg": "mb", "Halifax": "ns", "Toronto": "on", "Regina": "sk", "Cardiff": "wls"}
    coded = table("towns").filter(pl.col("name").is_in(list(capitals))).join(table("regions"), on=["country", "state"])
    assert set(capitals.items()) <= set(coded.select("name", "key").rows())


@pytest.mark.parametrize(
    ("datum", "given_point", "wgs84"),
    [
        # As the eviltransform library converts them.
        ("gcj02", (31.17530398364597, 121.531541859215), (31.1774276, 121.5272106)),
        ("gcj02", (39.91640428150164, 116.41024449916938), (39.915, 116.404)),
        ("bd09", (39.92133699351021, 116.41036949371029), (39.91359571849836, 116.39775550083061)),
        ("gcj02", (48.86, 2.35), (48.86, 2.35)),
    ],
)
def test_datums(datum, given_point, wgs84):
    assert distance_km(*to_wgs84(*given_point, datum), *wgs84) < 0.002


def test_given_coordinates_take_the_datum_of_their_header_or_the_settings():
    def point(north, east, **settings):
        row = {"name": "青岭工程", north: 39.91640428, east: 116.4102445}
        return read(row, **settings).projects.select("latitude", "longitude", "place_source").row(0)

    converted = (pytest.approx(39.915, abs=1e-5), pytest.approx(116.404, abs=1e-5), "coordinates")
    assert point("纬度(GCJ-02)", "经度(GCJ-02)") == point("lat", "lon", datum="gcj02") == converted
    assert point("latitude (WGS84)", "longitude", datum="bd09") == (39.91640428, 116.4102445, "coordinates")


def test_the_users_stations_come_before_the_gazetteer(tmp_path):
    path = tmp_path / "站点.csv"
    lines = ["站名,经度,纬度", "青岭220kV变电站,115.0,39.0", "白沙湾变,115.2,39.4", "石门坳,114,38", "石门坳,117,40"]
    path.write_text("\n".join(lines), encoding="gb18030")
    names = ["保定青岭220千伏变电站扩建工程", "青岭-白沙湾220千伏线路工程", "保定石门坳110千伏变电站工程"]
    register = read(*({"name": name} for name in names), stations=str(path))
    assert register.projects.select("latitude", "longitude").head(2).rows() == [(39, 115), (pytest.approx(39.2), 115.1)]
    assert register.projects["place_source"].to_list() == ["station table", "station table", "name"]
    assert [problem.row for problem in register.problems] == [4, 5]
    path.write_text("name\nElm", encoding="utf-8")
    with pytest.raises(InputError, match="latitude"):
        read({"name": "Elm"}, stations=str(path))


def test_real_chinese_names(real_data):
    names = pl.read_csv(real_data / "zh" / "names.csv")
    placed = read_register(names.select("name", "province")).projects
    assert placed["latitude"].is_not_null().mean() >= 0.65
    assert placed["province"].str.starts_with(names["province"]).all()
    cases = pl.read_csv(real_data / "zh" / "name-cases.csv").drop_nulls("prefecture")
    paths = read_register(cases.select("name", "province")).projects["place"]
    assert paths.str.contains(cases["prefecture"], literal=True).mean() >= 0.9
