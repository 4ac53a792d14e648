"""The kind of work that a name describes, and whom it serves."""

from collections.abc import Mapping

import polars as pl

from gridfolio.names.chinese import LOOP, PLANT, RAILWAY, RENEWABLE


def _either(chinese: str, english: str) -> str:
    """English is matched in lower case, on whole words."""
    return rf"{chinese}|(?-u:\b)(?:{english})(?-u:\b)"


_RENEWABLE = _either(
    RENEWABLE, "wind ?(?:farm|park|plant|project|power|energy|generat[a-z]+)s?|offshore wind|solar|pv|bess"
)
_PLANT = _either(PLANT, "generat(?:or|ion|ing)|power (?:plant|station)|gen|ccgt|hydro|nuclear|pumped storage|gia")
_NO_PLANT = (
    rf"[变配充换]电站|(?:第二|双|备用|直流|站用|施工|应急|外)电源|(?:{RENEWABLE})(?:汽车|产业|园|电池|材料|装备|制造)"
)
"""A substation, a customer's second supply and a solar-panel factory only sound like plants."""
_RAILWAY = _either(rf"{RAILWAY}|牵引|牵[0-9]", "traction|railway|high.speed rail|rail electrification")
_CONNECTION = _either(
    "送出|上网|并网|接入|外送|配套|[-~至].*线路工程",
    "(?:inter)?connect(?:ion)?s?|outlets?|export|evacuation|delivery|tie.?line|gen.tie",
)
_SUPPLY = _either("供电|配套|接入|送电|输变电|线路工程|间隔|新建", "supply|feeders?|connection|(?:sub)?station")
_UPKEEP = _either(
    "改造|迁改|迁建|大修|技改|检修|更换|拆除|退役|服务|监测|平台|研究",
    "relocat[a-z]+|retir[a-z]+|decommission[a-z]*|crossings?|refurbish[a-z]*|repair|maintenance|study|software",
)
_STATION = "(?:sub|switching )?station|switchyard|sub|ring bus"

WORKS = {
    "digital": _either(
        "服务|平台|应用|软件|数字化|信息化|数据|网络安全|防火墙|开发实施|系统建设",
        "software|platform|analytics|cyber ?security|digital twin|data (?:lake|management|warehouse)",
    ),
    "relocation": _either("迁改|迁建|改迁|入地", "relocat(?:e|ion)|reroute|diversion"),
    "communication": _either("光缆|通信|光纤", "opgw|fib(?:er|re)|communications?|telecom|scada|rtu"),
    "protection": _either("保护|二次|综自|自动化|安稳", "relay(?:s|ing)?|protection|remote end"),
    "bay": _either(
        "间隔", "bays?|(?:line|new|add|additional) (?:terminal|position)s?|terminal (?:equipment|upgrades?)"
    ),
    "loop": _either(LOOP, "cut.?in|cut .* into|loop(?:ed|.in)?|re.?terminate|in.and.out|turn.in|^tap"),
    "outlet": _either("[站变].*(?:送出|配套)|(?:送出|配套).*线路", "outlets?|outgoing|exits?|getaways?"),
    "transformer": _either("主变|变压器|增容|配变", "(?:auto)?transformers?|xfmr"),
    "package": _either(
        "输变电|(?:交流|直流|输电|电网)工程", f"(?:{_STATION}) and (?:[a-z]+ )?lines?|transmission (?:project|scheme)"
    ),
    "reactive": _either("电容器|电抗器|无功|调相机", "capacitors?|cap bank|reactors?|statcom|svc|condensers?|mvar"),
    "retirement": _either("拆除|退役", "^(?:retire|remove|decommission)|retirement"),
    "line_upgrade": _either(
        "线路?.*(?:改造|更换|大修|升高)",
        "reconductor[a-z]*|sag|rerate|uprate|restring|(?:rebuild|upgrade|refurbish).* (?:lines?|circuits?|miles?|-)"
        "|^rebuild.*(?:-| to )[a-z ]+|(?:line|circuit|kv) (?:rebuild|upgrade|refurbishment)",
    ),
    "station": _either(
        "[站所](?:新建)?工程|新建.*[站所]|[站所]新建",
        f"(?:new|construct|build|establish)(?: \\S+){{0,7}} (?:{_STATION})|(?:{_STATION}) (?:construction|new build)",
    ),
    "switchgear": _either(
        "断路器|开关柜|隔离开关|gis|母线", "breakers?|switch(?:es|gear|er)?|disconnects?|bus|wave ?traps?"
    ),
    "line": _either("线路|电缆|[回线]工程", "lines?|circuits?|cables?|ohl|interconnector"),
    "station_upgrade": _either("[站所变]", _STATION),
}
"""The first that fits a name is its work."""

WORK = pl.Enum([*WORKS, "delivery", "traction", "other"])
SERVES = pl.Enum(["plant", "renewable", "railway", "uhv", "collection"])


def serves(name: pl.Expr, voltage_kv: pl.Expr, top_voltage_kv: pl.Expr) -> pl.Expr:
    """Whom a new connection is built for. Upkeep of one that exists serves nobody new."""
    has = name.str.replace_all(_NO_PLANT, "站").str.contains
    below_uhv = (has(_either("特高压|换流站", "uhv|uhvdc")) | (top_voltage_kv >= 800)) & (voltage_kv < 800)
    # A line is cut into a grid station, whichever plant stands at its far end.
    connects = has(_CONNECTION) & ~has(LOOP)
    tests = {
        "railway": has(_RAILWAY) & has(_SUPPLY),
        "collection": has(
            _either("汇集站|汇集工程|汇集.*输变电", "collect(?:or|ion) (?:sub)?station|renewable energy hub")
        ),
        "renewable": has(_RENEWABLE) & (connects | has("升压站")),
        "plant": has(_PLANT) & connects,
        "uhv": below_uhv & has(_either("配套|送出|接入|线路工程", "outlets?|connection|supporting|lines?")),
    }
    return pl.when(~has(_UPKEEP)).then(_first(tests)).cast(SERVES)


def work(name: pl.Expr, served: pl.Expr) -> pl.Expr:
    """A whole connection is ``delivery`` or ``traction``. Its lines and bays keep their own kind."""
    whole = {
        "traction": (served == "railway") & name.str.contains(_either("供电|配套", "supply")),
        "delivery": served.is_in(["plant", "renewable"])
        & name.str.contains(_either("送出|上网|并网|接入|外送", "(?:inter)?connection|export|evacuation|delivery")),
    }
    tests = whole | {kind: name.str.contains(pattern) for kind, pattern in WORKS.items()}
    return _first(tests).fill_null("other").cast(WORK)


def plant_mw(name: pl.Expr) -> pl.Expr:
    """The size of the plant named: 2000 for "2×1000兆瓦"."""
    found = name.str.extract_groups(
        r"(?:(?<units>[0-9])[×x*])?(?<size>[0-9]{1,5}(?:\.[0-9]+)?) ?(?<unit>兆瓦|mw|万千瓦)"
    )
    units, size = (found.struct.field(part).cast(pl.Float64) for part in ("units", "size"))
    return units.fill_null(1) * size * pl.when(found.struct.field("unit") == "万千瓦").then(10).otherwise(1)


def _first(tests: Mapping[str, pl.Expr]) -> pl.Expr:
    return pl.coalesce(pl.when(test).then(pl.lit(label)) for label, test in tests.items())
