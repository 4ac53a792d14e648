"""What a careful reader takes from a sentence. An empty answer means that nothing may be filled in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridfolio.documents.choosing import Evidence, choose
from gridfolio.documents.facts.sentences import read_sentences
from gridfolio.documents.findings import Stage
from gridfolio.documents.formats.content import Page

SHORT = {
    "cost": "cost",
    "static_investment": "static",
    "dynamic_investment": "dynamic",
    "equipment_cost": "equipment",
    "capacity_mva": "mva",
    "length_km": "km",
    "added_supply_mwh": "supply",
    "loss_reduction_mwh": "loss",
}


def values_in(text, title, money_unit):
    findings = read_sentences([Page("1", text)], title)
    choices = choose([Evidence("study", Stage.STUDY, finding) for finding in findings])
    values = {SHORT[field]: one.figure.amount for field, choice in choices.items() for one in choice.chosen}
    if values.keys() & {"static", "dynamic"}:
        values.pop("cost", None)
    return {
        key: value / money_unit if key in ("cost", "static", "dynamic", "equipment") else value
        for key, value in values.items()
    }


CHINESE = [
    ("本工程静态投资12,345万元，动态投资１２６００万元。", {"static": 12345, "dynamic": 12600}),
    ("工程静态投\n资 1.2345 亿元，动态总投资为 126\n00 万元。", {"static": 12345, "dynamic": 12600}),
    ("项目估算总投资约为人民币9800万元，其中资本金2450万元。", {"cost": 9800}),
    ("总投资（动态）：9800万元；总投资（静态）：9600万元", {"static": 9600, "dynamic": 9800}),
    (
        "按2026年价格水平，本工程静态投资估算为9600万元，计入建设期利息后的动态投资为9800万元。",
        {"static": 9600, "dynamic": 9800},
    ),
    ("静态、动态投资分别为9600、9800万元。", {"static": 9600, "dynamic": 9800}),
    ("动态投资约1.5亿元。经计算，工程动态投资15230万元。", {"dynamic": 15230}),
    ("动态投资98000000元。", {"dynamic": 9800}),
    (
        "工程静态投资9600万元（其中建筑工程费1800万元，设备购置费4100万元，安装工程费900万元）。",
        {"static": 9600, "equipment": 4100},
    ),
    ("设备及工器具购置费4100万元，占静态投资的42.7%。", {"equipment": 4100}),
    ("单位静态投资320元/kVA，线路单位投资186万元/km。", {}),
    ("环保投资120万元，占总投资9800万元的1.2%。", {}),
    ("总投资控制在8000-9000万元。", {}),
    ("静态投资回收期为9.8年，年运行费用210万元。", {}),
    ("本工程动态投资9800万元，其中变电工程动态投资7000万元，线路工程动态投资2800万元。", {"dynamic": 9800}),
    ("动态投资9800万元，其中：变电站7000万元，线路2800万元。", {"dynamic": 9800}),
    ("变电工程动态投资7000万元。", {}),
    ("动态投资9800万元。（一）站内\n动态投资7000万元。（二）站外\n动态投资2800万元。", {"dynamic": 9800}),
    ("动态投资9800万元。动态投资9100万元。", {}),
    ("岚溪220kV输变电工程动态投资9800万元，邻近的桐坪220kV输变电工程动态投资1.3亿元。", {"dynamic": 9800}),
    ("与同类工程（动态投资1.3亿元）相比，本工程动态投资9800万元，造价合理。", {"dynamic": 9800}),
    ("“十五五”期间全市电网总投资86亿元，新建线路1200公里，新增变电容量5400MVA。", {}),
    ("该风电场装机容量200MW，总投资12亿元。", {}),
    ("方案一动态投资10500万元；方案二（推荐）动态投资9800万元。", {"dynamic": 9800}),
    ("方案一动态投资10500万元，方案二动态投资9800万元。", {}),
    ("本工程送审动态投资10200万元，审定为9800万元，核减400万元。", {"dynamic": 9800}),
    ("送审静态投资10000万元，经评审核减400万元，审定静态投资9600万元。", {"static": 9600}),
    ("动态投资10200万元（送审），动态投资9800万元（审定）。", {"dynamic": 9800}),
    ("审定动态投资9800万元，较送审动态投资10200万元核减400万元。", {"dynamic": 9800}),
    ("送审静态投资10000万元、动态投资10200万元，审定动态投资9800万元。", {"dynamic": 9800}),
    ("动态投资由10200万元核减至9800万元。", {"dynamic": 9800}),
    ("本次评审核减动态投资400万元。", {}),
    ("本工程可研估算送审动态投资10200万元，可研估算审定动态投资9800万元。", {"dynamic": 9800}),
    ("动态投资送审10200万元、审定9800万元。", {"dynamic": 9800}),
    ("动态投资：送审值10200万元，审定值9800万元。", {"dynamic": 9800}),
    ("评审后工程静态投资9600万元，比送审减少400万元；动态投资9800万元。", {"static": 9600, "dynamic": 9800}),
    ("静态投资 10000万元 9600万元", {}),
    ("静态投资9600万元，动态投资980万元。", {}),
    ("本期新建2×240MVA主变，远期3×240MVA。", {"mva": 480}),
    ("主变规划容量3×180MVA，本期建设1×180MVA。", {"mva": 180}),
    ("新建220kV变电站1座，安装主变2台，每台容量18万千伏安。", {"mva": 360}),
    ("新建两台容量为240MVA的主变压器。", {"mva": 480}),
    ("本期扩建#2主变，容量180MVA。", {"mva": 180}),
    ("本期扩建3号主变1台，容量为180/180/90MVA。", {"mva": 180}),
    ("本期建设180MVA主变2台。", {"mva": 360}),
    ("新建主变2台，总容量480MVA。", {"mva": 480}),
    ("新建主变2台，容量240MVA。", {}),
    ("本期主变2台，容量2×50000kVA。", {"mva": 100}),
    ("变电站现有2×120MVA主变，本期扩建1×180MVA主变，扩建后总容量420MVA。", {"mva": 180}),
    ("新增变电容量48万千伏安，新建线路45.3公里。", {"mva": 480, "km": 45.3}),
    ("本期装设站用变2×630kVA，母线短路容量8200MVA。", {}),
    ("工程投产后，该地区主变容量将达到1560MVA。", {}),
    ("建设规模：主变2×180MVA；线路45.3km。", {"mva": 360, "km": 45.3}),
    ("远期主变3×240MVA，线路长度45.3km。", {"km": 45.3}),
    ("新建线路2×2.3+40.7km，导线截面2×630mm2。", {"km": 45.3}),
    ("新建线路长度（2×2.3+40.7）公里。", {"km": 45.3}),
    ("新建架空线路38.5km，电缆线路1.2km，光缆42km。", {"km": 39.7}),
    ("新建220kV线路45km，其中架空线路42km，电缆3km。", {"km": 45}),
    ("新建架空线路42km、电缆3km，线路总长45km。", {"km": 45}),
    ("线路起于岚溪站，止于桐坪站，全长28.6公里，航空距离24公里。", {"km": 28.6}),
    ("新建岚溪至桐坪线路12公里，新建岚溪至鹿湾线路8公里。", {"km": 20}),
    ("新建线路12公里。另一段新建线路8公里。", {"km": 12}),
    ("站址距县城约12km，新建进站道路0.3km。", {}),
    ("随线路新建OPGW光缆，长度47km。", {}),
    ("现有线路长度30km，拆除线路2km。", {}),
    ("年增供电量1.2亿千瓦时，年降低线损86万kW·h。", {"supply": 120000, "loss": 860}),
    ("预计每年增加供电量3500万度，降低网损电量约42万千瓦时。", {"supply": 35000, "loss": 420}),
    ("投运后年均可减少电能损耗120万kWh。", {"loss": 1200}),
    ("计划年度：2027年\n投资：9800万元\n容量：2×50MVA\n长度：12km", {"cost": 9800, "mva": 100, "km": 12}),
    ("为解决现有主变重载问题，工程静态投资9600万元。", {"static": 9600}),
    ("已建成的鹿湾站，动态投资8000万元。相邻项目总投资5000万元。", {}),
    ("2025年全社会用电量215亿千瓦时，线损电量9亿千瓦时。", {}),
]

ENGLISH = [
    ("The total project cost is $48.2 million.", {"cost": 48.2}),
    ("Estimated cost: EUR 1,250,000", {"cost": 1.25}),
    ("The Larkmoor 230 kV Substation is estimated to cost $48.2M.", {"cost": 48.2}),
    ("The estimated capital cost of the Larkmoor 230 kV Substation is £48m.", {"cost": 48}),
    ("Total investment amounts to 48.2 million USD.", {"cost": 48.2}),
    (
        "Static investment is USD 47.1 million and dynamic investment is USD 48.2 million.",
        {"static": 47.1, "dynamic": 48.2},
    ),
    ("The total cost is $45M (2026 dollars), or $48M including escalation and AFUDC.", {"static": 45, "dynamic": 48}),
    ("The total cost, excluding escalation, is $45M.", {"static": 45}),
    ("The total cost is $48M, of which equipment purchases account for $19.5M.", {"cost": 48, "equipment": 19.5}),
    ("The total cost is between $40M and $50M.", {}),
    ("The total cost is $40-50 million.", {}),
    ("The unit cost is $1.2M per mile, and the annual cost is $0.4M.", {}),
    ("The total cost of the line is $12M.", {}),
    ("A comparable station built in 2021 came to a total cost of $31M.", {}),
    ("Option 1 has a total cost of $55M. The recommended option has a total cost of $48M.", {"cost": 48}),
    ("The submitted total cost of $52M was reduced to $48M.", {"cost": 48}),
    ("Submitted total cost: $52M. Approved total cost: $48M.", {"cost": 48}),
    ("The review reduced the total cost by $4M.", {}),
    ("The project installs two (2) 345/138 kV, 300 MVA transformers.", {"mva": 600}),
    ("Install 2 x 240 MVA transformers, ultimately 3 x 240 MVA.", {"mva": 480}),
    ("The project adds 480 MVA of transformer capacity.", {"mva": 480}),
    ("The station will have two transformers with a total capacity of 480 MVA.", {"mva": 480}),
    ("Build a new 230 kV substation with a capacity of 480 MVA.", {"mva": 480}),
    ("The existing 120 MVA transformer is overloaded.", {}),
    ("The new line is rated 1,200 MVA.", {}),
    ("Construct 10 miles of new 230 kV line.", {"km": 16.09344}),
    ("The new 45.3-km double-circuit line runs north.", {"km": 45.3}),
    ("The line is 45.3 kilometres long.", {"km": 45.3}),
    ("The new line passes 3 km north of the town.", {}),
    ("The project will reduce network losses by 1.2 GWh per year.", {"loss": 1200}),
    ("Annual losses are expected to fall by 860 MWh.", {"loss": 860}),
    ("Additional energy supplied: 120,000 MWh/year. Loss savings: 860 MWh/year.", {"supply": 120000, "loss": 860}),
    (
        "Summary\nCost: $4M\nScope: replace breakers\nCapacity: 480 MVA\nLength: 45 km",
        {"cost": 4, "mva": 480, "km": 45},
    ),
    ("Foundation cost: $1M", {}),
    ("The replacement has a total cost of $4M.", {"cost": 4}),
    ("Network losses were 9,000 MWh.", {}),
]


@pytest.mark.parametrize(("text", "expected"), CHINESE)
def test_chinese(text, expected):
    assert values_in(text, "湖南长沙岚溪220千伏输变电工程", 1e4) == pytest.approx(expected)


@pytest.mark.parametrize(("text", "expected"), ENGLISH)
def test_english(text, expected):
    assert values_in(text, "Larkmoor 230 kV Substation", 1e6) == pytest.approx(expected)


def test_a_line_projects_line_works_are_the_whole_of_it():
    assert values_in("线路工程动态投资2800万元。", "岚溪—桐坪220千伏线路工程", 1e4) == {"dynamic": 2800}


def test_a_figure_is_credited_to_the_page_that_it_stands_on():
    [finding] = read_sentences([Page("6", "前文。按现行定额计算，本工程动态"), Page("7", "投资为9800万元。后文。")], "")
    assert (finding.page, finding.phrase) == ("7", "按现行定额计算，本工程动态投资为9800万元。")


@given(st.integers(100, 10**6), st.integers(1, 40))
def test_a_line_may_break_anywhere_in_chinese(amount, width):
    text = f"经计算，本工程动态投资为{amount:,}万元，本期新建2×240MVA主变。"
    wrapped = "\n".join(text[at : at + width] for at in range(0, len(text), width))
    assert values_in(wrapped, "", 1e4) == {"dynamic": amount, "mva": 480}


@pytest.mark.parametrize("run", ["(", "(a)", "："])
def test_a_long_run_of_linking_words_does_not_hang(run):
    assert values_in(f"静态投资{run * 45}?5万元。", "", 1e4) == {}
