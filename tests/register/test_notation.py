from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.errors import InputError
from gridfolio.register import CostUnit
from gridfolio.register.notation.dates import parse_date
from gridfolio.register.notation.money import announced_unit, parse_amount, shown_unit, stated_unit
from gridfolio.register.notation.numerals import Ambiguous
from gridfolio.register.notation.quantities import (
    header_factor,
    parse_degrees,
    parse_quantity,
    parse_shares,
    parse_voltage,
)
from gridfolio.register.notation.statuses import header_legend, named_status, parse_status

EPOCH = date(1899, 12, 30)
WAN, DOLLARS, MILLIONS = CostUnit("CNY", 1e4), CostUnit("$", 1), CostUnit("$", 1e6)


@pytest.mark.parametrize(
    ("typed", "unit", "expected"),
    [
        ("1,234.5", WAN, 1234.5),
        ("1.234,5", WAN, 1234.5),
        ("1 234,5", WAN, 1234.5),
        ("1'234.50", WAN, 1234.5),
        ("12,34,567", DOLLARS, 1234567),
        ("１２３４", WAN, 1234),
        ("1.1亿元", WAN, 11000),
        ("5亿", WAN, 50000),
        ("3千万", WAN, 3000),
        ("约 800 万元", WAN, 800),
        ("5000元", WAN, 0.5),
        ("$3.4M", DOLLARS, 3_400_000),
        ("$3.4", MILLIONS, 3.4),
        ("USD 750k", MILLIONS, 0.75),
        ("3bn", MILLIONS, 3000),
        ("2.5 billion dollars", DOLLARS, 2.5e9),
        ("4e9", CostUnit(), 4e9),
        (1e-7, CostUnit(), 1e-7),
        ("120 (est.)", MILLIONS, 120),
    ],
)
def test_an_amount_is_converted_to_the_unit(typed, unit, expected):
    assert unit.amount(typed) == expected


@pytest.mark.parametrize(
    "typed",
    ["TBD", "10-15", "10~15", "<5", "1.2.3", "5 MW", "", "nan", "inf", "1e999", "-5", "(5)", "5万亿万", "€5M", "12%"],
)
def test_anything_but_one_amount_in_the_currency_is_refused(typed):
    with pytest.raises(InputError):
        MILLIONS.amount(typed)


def test_an_amount_too_large_under_either_mark_is_no_amount():
    with pytest.raises(ValueError):
        parse_amount("1.111e308", ",")


def test_a_scaled_amount_needs_a_known_unit():
    with pytest.raises(InputError, match="cost_unit"):
        CostUnit().amount("3bn")


@given(st.decimals(0, 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]))
def test_every_notation_of_an_amount_reads_back(amount, marks):
    typed = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_amount(typed, None)[0] == float(amount)


@given(st.integers(1, 10**7))
def test_conversion_leaves_no_binary_dust(units):
    assert WAN.amount(f"{Decimal(units) / 10_000:.4f}亿元") == units


@pytest.mark.parametrize("typed", ["1.234", "12,500"])
def test_one_group_of_three_takes_a_mark(typed):
    with pytest.raises(Ambiguous):
        parse_amount(typed, None)
    assert sorted(parse_amount(typed, mark)[0] for mark in ".,") in ([1.234, 1234], [12.5, 12500])


@pytest.mark.parametrize(
    ("header", "currency", "scale"),
    [
        ("总投资(万元)", "CNY", 1e4),
        ("投资/亿元", "CNY", 1e8),
        ("总投资万元", "CNY", 1e4),
        ("投资（千元）", "CNY", 1e3),
        ("投资（元）", "CNY", 1),
        ("投资（万美元）", "$", 1e4),
        ("Investment (10,000 yuan)", "CNY", 1e4),
        ("Investment (RMB 100 million)", "CNY", 1e8),
        ("CAPEX (MEUR)", "€", 1e6),
        ("Capex [M€]", "€", 1e6),
        ("Cost (EURm)", "€", 1e6),
        ("cost_musd", "$", 1e6),
        ("Cost ($2025, $ million)", "$", 1e6),
        ("Cost (2024$)", "$", 1),
        ("Cost (2024$M)", "$", 1e6),
        ("Cost ($000)", "$", 1e3),
        ("Cost ($000s)", "$", 1e3),
        ("Cost ($1,000s)", "$", 1e3),
        ("Cost ($000,000)", "$", 1e6),
        ("Cost £'000", "£", 1e3),
        ("Cost (£m, 2023/24 prices)", "£", 1e6),
        ("Cost ($B)", "$", 1e9),
        ("Cost (B USD)", "$", 1e9),
        ("Cost ($MM)", "$", 1e6),
        ("Cost (Rs. crore)", "₹", 1e7),
        ("Cost in thousands", "", 1e3),
        ("Cost (Appendix B)", "", None),
        ("Estimated Cost", "", None),
    ],
)
def test_a_header_states_its_unit(header, currency, scale):
    assert stated_unit(header) == CostUnit(currency, scale)


@pytest.mark.parametrize(
    ("line", "unit"),
    [
        ("单位：万元", WAN),
        ("单位：兆伏安/个/公里/万元", WAN),
        ("金额单位:亿元", CostUnit("CNY", 1e8)),
        ("注：投资均以万元计。", WAN),
        ("All costs in 2025 $ millions", MILLIONS),
        ("Capital plan ($000)", CostUnit("$", 1e3)),
        ("Figures in thousands of dollars", CostUnit("$", 1e3)),
        ("A $3.5 billion plan", CostUnit()),
        ("总投资 3.5 亿元", CostUnit()),
        ("填报单位：国网广元供电公司", CostUnit()),
        ("万州区项目表", CostUnit()),
        ("Appendix M", CostUnit()),
    ],
)
def test_a_title_announces_a_unit_only_as_a_unit(line, unit):
    assert announced_unit([line]) == unit


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('"$"#,##0', (CostUnit("$"), 1)),
        ("[$€-407] #,##0.00", (CostUnit("€"), 1)),
        ("[$-409]#,##0", (CostUnit(), 1)),
        ('0.00"万元"', (WAN, 1)),
        ('\\$0.0,,"M"', (MILLIONS, 10**6)),
        ("General", (CostUnit(), 1)),
    ],
)
def test_a_number_format_shows_a_unit(code, shown):
    assert shown_unit(code) == shown


@pytest.mark.parametrize(
    ("unit", "amount", "en", "zh"),
    [
        (DOLLARS, 4e9, "$4.0 bn", "40.0 亿美元"),
        (MILLIONS, 12.84, "$12.8 M", "1,284 万美元"),
        (WAN, 32000, "CNY 320 M", "3.2 亿元"),
        (WAN, 850, "CNY 8.5 M", "850 万元"),
        (DOLLARS, 0, "$0", "0 美元"),
        (CostUnit(), 19052.42, "19,052", "19,052"),
    ],
)
def test_amounts_in_prose(unit, amount, en, zh):
    assert (unit.format(amount).en, unit.format(amount).zh) == (en, zh)


@given(st.sampled_from(["CNY", "$", "€", "£", "CHF", ""]), st.sampled_from([1e3, 1e4, 1e6, 1e8, 1e9]))
def test_a_units_label_reads_back_to_its_scale(currency, scale):
    label = CostUnit(currency, scale).label
    assert [stated_unit(f"Cost ({word})").scale for word in (label.en, label.zh)] == [scale, scale]


@pytest.mark.parametrize(
    ("typed", "unit", "expected"),
    [
        ("2×240", "MVA", 480),
        ("2 x 50 MVA + 63 MVA", "MVA", 163),
        ("2*31500kVA", "MVA", 63),
        ("2台×50", "MVA", 100),
        ("2×180/180/90", "MVA", 360),
        ("48万千伏安", "MVA", 480),
        ("2×2.3+40.7", "km", 45.3),
        ("800米", "km", 0.8),
        ("10 miles", "km", 16.09344),
        ("1200万kWh", "MWh", 12000),
        ("18个月", "years", 1.5),
        ("2.5%", "", 0.025),
    ],
)
def test_quantities(typed, unit, expected):
    assert parse_quantity(typed, unit, 1, ".") == expected


@pytest.mark.parametrize(
    ("header", "unit", "factor"),
    [
        ("Length (Circuit Miles)", "km", 1.609344),
        ("长度(米)", "km", 0.001),
        ("线路长度（千米）", "km", 1),
        ("容量(万千伏安)", "MVA", 10),
        ("capacity_kva", "MVA", 0.001),
        ("增供电量（万千瓦时）", "MWh", 10),
        ("增供电量（万千瓦时/年）", "MWh", 10),
        ("Duration (months)", "years", 1 / 12),
        ("电压等级(千伏)", "kV", 1),
        ("Voltage (K V)", "kV", 1),
    ],
)
def test_header_units(header, unit, factor):
    assert header_factor(header, unit) == factor


@pytest.mark.parametrize(
    ("typed", "kv"),
    [
        ("345/138", 345),
        ("±800kV", 800),
        ("110(66)千伏", 110),
        ("380V", 0.38),
        ("34,5", 34.5),
        ("交流220kV", 220),
        ("138kV/480V", 138),
    ],
)
def test_voltages(typed, kv):
    assert parse_voltage(typed, 1) == kv


@pytest.mark.parametrize(
    ("typed", "degrees"), [("36°30′36″N", 36.51), ("97.5 W", -97.5), ("-33,86", -33.86), ("东经112度30分", 112.5)]
)
def test_degrees(typed, degrees):
    assert parse_degrees(typed) == pytest.approx(degrees)


@pytest.mark.parametrize("typed", ["30;70", "30%/70%", "0.3, 0.7", "3：7", "[0.3, 0.7]"])
def test_shares(typed):
    assert parse_shares(typed, ".") == pytest.approx([0.3, 0.7])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *[(text, "2027-01-01") for text in ("2027", "2027.0", "2027年", "FY27", "2025-2027", ">2027", "2026/27")],
        *[
            (text, "2027-06-01")
            for text in ("2027年6月", "2027.6", "202706", "6/2027", "Jun-27", "June 2027", "2027-06")
        ],
        *[
            (text, "2027-06-15")
            for text in ("46553", "20270615", "15.06.2027", "6/15/27", "2027/6/15 8:00", "15-Jun-27")
        ],
        *[(text, "2027-06-15") for text in ("June 15th, 2027", "２０２７年６月１５日", "2027-06-15T00:00:00Z")],
        ("Q3 2027", "2027-07-01"),
        ("2027年四季度", "2027-10-01"),
        ("2027年底", "2027-12-01"),
        ("二〇二七年六月", "2027-06-01"),
    ],
)
def test_dates(typed, expected):
    assert parse_date(typed, None, EPOCH).isoformat() == expected


@given(st.dates(date(1980, 1, 1), date(2079, 12, 31)), st.data())
def test_every_spelling_of_a_date_reads_back(day, data):
    spellings = {
        "%Y-%m-%d": None,
        "%d/%m/%Y": "dmy",
        "%m/%d/%y": "mdy",
        "%d.%m.%Y": None,
        "%d %B %Y": None,
        "%Y%m%d": None,
    }
    spelling, order = data.draw(st.sampled_from(list(spellings.items())))
    assert parse_date(day.strftime(spelling), order, EPOCH) == day


@pytest.mark.parametrize("typed", ["long term", "2027-02-30", "1900-01-01", "12", "may"])
def test_what_is_no_date(typed):
    with pytest.raises(ValueError):
        parse_date(typed, None, EPOCH)


@pytest.mark.parametrize(
    ("status", "words"),
    [
        ("built", ["In-Service", "M4_In Service", "COMPLETED (2021)", "已投运", "IS"]),
        ("committed", ["under_construction", "Under construction - delayed", "续建", "UC"]),
        ("cancelled", ["Canceled", "Cancelled - Load Growth", "Withdrawn", "已终止"]),
        ("stalled", ["On Hold", "Delayed - Other", "暂缓"]),
        (
            "candidate",
            ["Approved", "Design & Permitting", "Planned; under construction", "可研完成", "已核准", "未开工"],
        ),
    ],
)
def test_status_words(status, words):
    assert {parse_status(word, {}) for word in words} == {status}


@pytest.mark.parametrize(
    "typed",
    [
        "Not in service",
        "Study complete",
        "Complete - design only",
        "Incomplete",
        "In progress",
        "未完工",
        "计划投产",
        "4",
    ],
)
def test_a_doubtful_word_is_never_built_or_committed(typed):
    with pytest.raises(ValueError):
        parse_status(typed, {})


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("Completed Projects", "built"),
        ("2024年已取消项目", "cancelled"),
        ("Complete list", None),
        ("2027年投产项目", None),
    ],
)
def test_statuses_in_sheet_names(name, status):
    assert named_status(name, {}) == status


def test_a_run_of_digits_in_a_header_is_no_status_code():
    assert header_legend(f"Status ({'9' * 30_000}: Built, 2: Under construction)") == {"2": "committed"}


@given(st.text("0123456789.,-+/ e×%$()万亿元mk年月°'２٣²", max_size=14))
def test_parsers_fail_only_with_value_error_and_return_only_finite_numbers(text):
    parsers = [
        lambda: parse_amount(text, ".")[0],
        lambda: parse_quantity(text, "km", 1, ","),
        lambda: parse_voltage(text, 1),
        lambda: parse_degrees(text),
        lambda: sum(parse_shares(text, ".")),
        lambda: parse_date(text, "dmy", EPOCH).year,
    ]
    for parse in parsers:
        with suppress(ValueError):
            assert abs(parse()) < float("inf")
