import polars as pl
import pytest

from gridfolio.links.mandatory import inferred_mandatory
from gridfolio.register import read_register
from gridfolio.settings.links import LinkSettings

PROJECTS = [
    ("plant", "青枫电厂500千伏送出工程", None, None),
    ("unit", "白鹭电厂2×600兆瓦机组送出工程", None, None),
    ("rail", "云岚铁路雁塘牵引站供电工程", None, None),
    ("uhv", "松岭特高压变电站500千伏配套工程", None, None),
    ("hub", "柳湾220千伏新能源汇集站工程", None, None),
    ("small", "桐坪光伏电站35千伏送出工程", None, None),
    ("outlet", "梅岗220千伏变电站110千伏送出工程", None, None),
    ("declined", "荷塘风电场220千伏送出工程", None, False),
    ("safety", "Replace a breaker", "Safety-critical", None),
    ("routine", "Replace a fence", "Not safety-critical", None),
    ("aged", "Replace poles", "Age and condition", None),
]
REGISTER = read_register(pl.DataFrame(PROJECTS, ["id", "name", "driver", "mandatory"], orient="row"))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "hub plant rail safety uhv unit"),
        ({"mandatory_from_kv": 35}, "hub plant rail safety small uhv unit"),
        ({"mandatory_from_kv": 330}, "plant safety uhv"),
        ({"mandatory_classes": ["railway"], "safety_drivers": ["age and condition"]}, "aged rail"),
        ({"mandatory_classes": [], "safety_drivers": []}, ""),
    ],
)
def test_classes_follow_the_settings(changes, expected):
    assert sorted(inferred_mandatory(REGISTER, LinkSettings(**changes))["id"]) == expected.split()


def test_each_has_its_reason():
    reasons = inferred_mandatory(REGISTER, LinkSettings()).filter(id="plant").select("reason", "reason_zh")
    assert reasons.rows() == [("delivers a power plant's output at 500 kV", "500 千伏电源送出工程")]


def test_real_chinese_classes(real_data):
    cases = pl.read_csv(real_data / "zh" / "name-cases.csv").drop_nulls("mandatory")
    register = read_register(cases.select("name", id="name"))
    assert set(inferred_mandatory(register, LinkSettings())["id"]) == set(cases.filter(mandatory="yes")["name"])
