"""Stations in names and cells written in Chinese.

A text is first reduced to proper names and marks: ``¤`` for a voltage, ``§`` for a word such as 变电站, ``-`` for
whatever joins line ends, ``@`` for π入, ``=`` before an alias and ``|`` for any other word of the trade.
"""

import polars as pl

from gridfolio.names.sequence import CIRCUIT, LOT, OPTION, PHASE
from gridfolio.names.voltage import VOLTAGE

RAILWAY = r"高速铁路|高铁|铁路|电铁|客专|客运专线|城际"
RENEWABLE = (
    r"风光储一体化|风光储|风光|海上风电场?|风电场?|风力发电"
    r"|光伏(?:发电|电站)?|光热(?:发电|电站)?|新能源|储能(?:电站)?"
)
PLANT = (
    r"(?:低热值煤|燃气|燃煤|生物质|垃圾焚烧|抽水蓄能|抽蓄)?(?:[热水火核发]?电[厂站]|发电|热电(?:联产)?|核电|煤电)"
    r"|燃机|电源|抽水蓄能|抽蓄"
)
LOOP = (
    r"[πΠ∏](?:接入|接进|入|进|接)|派接|[Tt]接(?:至|入)?|改接(?:至|入|到)?"
    r"|开断(?:接入|环入)?|破口(?:接入)?|解口入?|剖接|环入"
)
_OWNER = r"^\p{Han}{0,18}?(?:供电局|供电所|(?:供电|电力|电网|超高压|物资)\p{Han}{0,5}?公司)+"
_STATION = r"(?:输|送)变电|变电[站所]|开关站|开闭[站所]|换流站|牵引(?:变电)?[站所变]|升压站|汇集站|配电[站室房]"
_TRADE = """
    工程 新建 扩建 改扩建 改建 改造 技改 大修 增容 扩容 迁改 改迁 迁建 重建 更换 换线 完善 升高 加装 建设
    配套 送出 上网 并网 接入 外部 供电 输电 送电 线路 电缆 光缆 架空 间隔 出线 支线 同塔 对侧
    主变压器 变压器 主变 保护 二次 通信 直流 交流 柔性 装配式 移动式 机组 系统 电网 网架
    断路器 开关柜 电容器 电抗器 无功 补偿 综自 综合自动化 自动化 设备 治理 隐患 加强 优化
"""
_ASIDES = rf"{PHASE}|{CIRCUIT}|{LOT}|{OPTION}|[单双同多]回路?|[0-9]+[号#]|变?等[0-9]+座|第[0-9一二三四](?:台|双线)"
"""What may stand between a station's name and the word that marks it as one."""
_NAME = r"\p{Han}{2,16}"
_STOP = rf"{_NAME}(?:={_NAME})?"
_ENDS = rf"{_STOP}[¤§|]*(?:-[¤|]*{_STOP}[¤§]*)+"
_CUED = rf"(?:@¤?)?{_ENDS}|@¤?{_STOP}|{_STOP}(?:、{_STOP})*[¤§]"


def tidy(text: pl.Expr) -> pl.Expr:
    """Without spaces beside Chinese characters, and with one spelling of 输变电 and 送出."""
    return text.str.replace_all(r" *([\p{Han}、~()-]) *", "$1").str.replace_many({"送变电": "输变电", "配出": "送出"})


def marked(text: pl.Expr) -> pl.Expr:
    """The text as proper names and marks."""
    is_grid_work = text.str.contains(rf"{VOLTAGE}|[线站变]|电缆")
    return (
        pl.when(is_grid_work)
        .then(text)
        .otherwise(text.str.replace_all("[~一至到送-]", "|"))
        .str.replace(_OWNER, "|")
        .str.replace_all(VOLTAGE, "¤")
        .str.replace(rf"^\p{{Han}}{{2,8}}?(?:{RAILWAY})", "|")
        # 桃(树村)马(滩)线 is the line from 桃树村 to 马滩.
        .str.replace_all(r"(\p{Han})\((\p{Han}{1,3})\)(\p{Han})\((\p{Han}{1,3})\)", "$1$2-$3$4")
        .str.replace_all(rf"{_ASIDES}|地区|特高压|智能", "")
        # 保定东特 is short for the UHV station 保定东.
        .str.replace_all(r"([东南西北])特([¤~-])", "$1$2")
        .str.replace_all(r"[0-9]{4}[年线]", "|")
        .str.replace_all(LOOP, "@")
        .str.replace_all(r"[0-9.×xX*+]+(?:兆瓦|万千瓦|MW)|项目", "")
        .str.replace_all(rf"{RENEWABLE}|{_STATION}", "§")
        .str.replace_all(PLANT, "电厂§")
        .str.replace_all("|".join(sorted(_TRADE.split(), key=len, reverse=True)), "|")
        .str.replace_all(r"(\p{Han}{2}|[¤)])[变站牵]([¤@|(、~-]|至|$)", "$1§$2")
        .str.replace_all(r"(\p{Han})\((\p{Han}{2,5})\)", "$1=$2")
        # 一 joins line ends only between two names. The second pass finds the next in 甲甲一乙乙一丙丙.
        .str.replace_all(r"(\p{Han}{2}|[§|¤])[一至到送](\p{Han}{2}|¤)", "$1-$2")
        .str.replace_all(r"(\p{Han}{2})[一至到](\p{Han}{2})", "$1-$2")
        .str.replace_all(r"[~-]+", "-")
        .str.replace_all(r"线([¤@|、-]|$)", "|$1")
        .str.replace_all(r"[^\p{Han}¤§@=、-]+|[及与]", "|")
        # What stands before the voltage in 肃南110千伏祈青输变电 is the station's locality.
        .str.replace(r"^(\p{Han}+)¤(\p{Han}{2})", "$1$2")
    )


def stations(marks: pl.Expr) -> pl.Expr:
    """The proper names that stand where a station would."""
    return mentions(marks.str.extract_all(_CUED).list.join("|"))


def ends(marks: pl.Expr) -> pl.Expr:
    """The stations of the first "甲-乙", without their aliases."""
    return mentions(marks.str.extract(_ENDS, 0).fill_null("").str.replace_all(rf"={_NAME}", ""))


def looped_into(marks: pl.Expr) -> pl.Expr:
    """The station that a line is cut into."""
    return marks.str.extract(rf"@¤?({_NAME})")


def mentions(marks: pl.Expr) -> pl.Expr:
    """Every proper name, station or not."""
    return marks.str.extract_all(_NAME)


def cell_stations(cell: pl.Expr) -> pl.Expr:
    """The stations of a cell such as "220kV青枫变" or "青枫、白鹭变电站"."""
    return mentions(marked(tidy(cell)))
