"""The wording and layout of made-up Chinese studies. Each function gives its blocks and the fields that they state."""

from documents.printing import BREAK, Grid

MONEY = {"name", "cost", "static_investment", "dynamic_investment"}
BILL = (
    "安装部分汇总估算表（单位：元）",
    ["序号", "项目名称", "数量", "设备购置费", "材料费", "安装费", "合计"],
    "配电装置",
)
FILLER = [
    "站区场地开阔，地势平坦，自然标高介于32.5米至34.8米之间，高于五十年一遇洪水位，无不良地质作用，适宜建站。",
    "配电装置采用户外组合电器，双母线接线。主要电气设备按短路电流50kA选择，外绝缘按d级污秽区配置，并留有裕度。",
    "截至2025年底，全市共有220千伏变电站18座，变电容量6480MVA，线路总长度1260.5km，全社会用电量215亿千瓦时。",
    "站址距县城约12km，进站道路由南侧省道引接，新建道路长0.3km。大件设备经高速公路运至站区，沿途桥涵满足要求。",
    "施工期间应采取洒水抑尘、设置围挡等措施，弃土运至指定地点，完工后及时恢复植被，减少对周边环境的不利影响。",
    "继电保护按双重化原则配置，两套保护的电流回路、直流电源和跳闸回路相互独立，任一套退出不影响另一套正常运行。",
    "根据负荷预测，供电区最大负荷将以年均6.2%的速度增长，届时现有变电站将重载运行，难以满足安全供电的需要。",
    "主控通信楼为单层钢框架结构，建筑面积约860平方米，抗震设防烈度为7度，屋面防水等级为一级，耐火等级为二级。",
]


def work_names(station, kv):
    return f"{station}{kv}千伏变电站新建工程", f"望溪{kv}千伏变电站间隔扩建工程", f"望溪—{station}{kv}千伏线路工程"


def study(project, random):
    cover = random.choice(
        [
            [project.name, "可行性研究报告"],
            [f"{project.name}可行性研究报告", "（收口版）"],
            ["卷册号：B2701K-A01", "云衡电力有限公司", project.name[:-5], project.name[-5:], "可 行 性 研 究 报 告"],
            ["可行性研究报告", f"项目名称：{project.name}", "建设单位：云衡供电公司"],
        ]
    )
    blocks = [*cover, "澄川电力设计院", "2026年11月", BREAK, "1 工程概述"]
    blocks += random.choice([_facts_in_prose, _facts_in_prose, _facts_in_a_table])(project, random)
    blocks += [BREAK, "8 投资估算", "同类工程动态投资约21800万元。本工程单位投资为312元/kVA。"]
    blocks += random.choice([_costs_in_prose, _nested_estimate, _general_estimate])(project, random)
    return blocks, set(project.answers)


def review(project, random):
    static, dynamic = project.sum("static"), project.sum("dynamic")
    asked_static, asked = static + 412, dynamic + 421
    wordings = [
        [
            f"本工程送审静态投资{asked_static}万元，动态投资{asked}万元；审定静态投资{static}万元，动态投资{dynamic}万元。"
        ],
        [
            f"设计单位上报静态投资{asked_static}万元、动态投资{asked}万元。",
            f"经评审，核定工程静态投资为{static:,}万元，动态投资为{dynamic:,}万元，核减动态投资421万元。",
        ],
        [f"静态投资由{asked_static}万元核减为{static}万元，动态投资由{asked}万元调整为{dynamic}万元。"],
        [f"审定静态投资{static}万元（送审{asked_static}万元），动态投资{dynamic}万元，较送审减少421万元。"],
        [
            "单位：万元",
            Grid(
                [
                    ["项目", "送审", "审定", "核减"],
                    ["静态投资", asked_static, static, 412],
                    ["动态投资", asked, dynamic, 421],
                ],
                ruled=random.random() < 0.7,
            ),
        ],
        [
            "附表 投资估算对比表",
            "金额单位：万元",
            Grid(
                [
                    ["序号", "工程名称", "送审估算", "", "审定估算", "", "增减"],
                    ["", "", "静态投资", "动态投资", "静态投资", "动态投资", ""],
                    *(
                        [at, work.name, work.static + 100, work.dynamic + 102, work.static, work.dynamic, -102]
                        for at, work in enumerate(project.works, 1)
                    ),
                    ["", "合计", static + 300, dynamic + 306, static, dynamic, -306],
                ],
                header_rows=2,
                merges=[(0, 0, 1, 0), (0, 1, 1, 1), (0, 2, 0, 3), (0, 4, 0, 5), (0, 6, 1, 6)],
            ),
        ],
    ]
    heading = ["云衡经济技术研究院文件", "云经研〔2026〕58号", f"云衡经研院关于{project.name}可行性研究报告的评审意见"]
    return [*heading, "云衡电力有限公司：", FILLER[6], "四、投资估算", *random.choice(wordings)], MONEY


def estimate(project, random):
    blocks = _nested_estimate(project, random)
    title = random.choice([f"{project.name}投资估算汇总表", "投资估算汇总表"])
    blocks = [title, f"工程名称：{project.name}", *blocks[1:]]
    return blocks, MONEY | {"equipment_cost", "capacity_mva", "length_km"}


def _facts_in_prose(project, random):
    count, rating, km = project.transformers, project.rating, project.sum("km")
    supply, loss = project.supply_mwh, project.loss_mwh
    sections = f"架空线路{project.overhead}km" + f"，电缆线路{project.cable}km" * bool(project.cable)
    choices = [
        [
            f"建设地点：{project.place}",
            f"推荐站址位于{project.place}境内，交通便利。",
            f"本工程位于{project.place}，紧邻负荷中心。",
        ],
        [f"项目类别：{project.category}", f"本项目属于{project.category}项目。"],
        ["望溪变电站现有主变2×120MVA，2025年最大负载率为86%。", "现状电网线路长度312.4公里，主变容量1560兆伏安。"],
        [
            f"主变远期规模4×{rating}MVA，本期{count}×{rating}MVA。",
            f"本期新建{count}台{rating}兆伏安主变压器（终期4×{rating}兆伏安）。",
            f"本期装设主变{'一两三'[count - 1]}台，单台容量{rating}MVA，出线6回。",
            f"本工程新增变电容量{count * rating / 10:g}万千伏安。",
        ],
        [
            f"新建线路路径长度{km}公里，其中{sections}。随线路架设光缆{km + 3:g}公里。",
            f"本期新建{sections}。",
            f"线路全长约{km}千米，曲折系数1.18。",
            f"新建{project.kv}kV线路2×1.5+{km - 3:.1f}km。",
        ],
        [
            f"工程投产后，预计年增供电量{supply / 10:g}万千瓦时，年降损电量{loss / 10:g}万千瓦时。",
            f"项目建成后每年可新增供电量约{supply / 1e5:g}亿kWh，减少线损{loss}MWh。",
            f"增供电量：{supply}兆瓦时；降损电量：{loss}兆瓦时。",
        ],
    ]
    return [random.choice(wordings) for wordings in choices]


def _facts_in_a_table(project, random):
    facts = [
        ("主变容量", "MVA", f"{project.transformers}×{project.rating}", f"4×{project.rating}"),
        ("线路长度", "km", project.sum("km"), project.sum("km") + 20),
        ("年增供电量", "万千瓦时", project.supply_mwh / 10, ""),
        ("年降损电量", "万千瓦时", project.loss_mwh / 10, ""),
    ]
    layouts = [
        [["序号", "指标名称", "单位", "本期", "远期"], *([at, *fact] for at, fact in enumerate(facts, 1))],
        [["指标", "数值"], *([f"{label}（{unit}）", value] for label, unit, value, _ in facts)],
    ]
    particulars = Grid([["建设地点", project.place], ["项目类别", project.category]])
    return [particulars, "表1-1 主要技术经济指标", Grid(random.choice(layouts), ruled=random.random() < 0.7)]


def _costs_in_prose(project, random):
    static, dynamic, equipment = (project.sum(field) for field in ("static", "dynamic", "equipment"))
    parts = "；".join(f"{work.name}静态投资{work.static}万元，动态投资{work.dynamic}万元" for work in project.works)
    wordings = [
        f"本工程静态投资{static}万元，其中设备购置费{equipment}万元；"
        f"建设期贷款利息{dynamic - static}万元，动态投资{dynamic}万元。",
        f"{project.name}静态总投资为{static / 1e4:g}亿元，动态总投资为{dynamic / 1e4:g}亿元。"
        f"设备购置费合计{equipment:,}万元。",
        f"工程静态投资和动态投资分别为{static}万元和{dynamic}万元，设备购置费为{equipment}万元。",
    ]
    return random.sample([random.choice(wordings), f"各单项工程中，{parts}。"], 2)


def _nested_estimate(project, random):
    def row(number, name, works):
        static, dynamic, equipment, mva, km = (
            round(sum(getattr(work, field) for work in works), 1)
            for field in ("static", "dynamic", "equipment", "mva", "km")
        )
        rest = static - equipment
        scale = [f"{project.transformers}×{project.rating}" if mva else "", 2 if equipment else ""]
        scale += [project.overhead, project.cable or "", km + 3] if km else ["", "", ""]
        return [
            number,
            name,
            *scale,
            rest // 4,
            equipment or "",
            rest // 2,
            rest - rest // 4 - rest // 2 - 20,
            20,
            static,
            dynamic,
        ]

    station, bay, line = project.works
    rows = [row(1, "变电工程", [station, bay]), row("1)", station.name, [station]), row("2)", bay.name, [bay])]
    rows += [row(2, "线路工程", [line]), row("1)", line.name, [line])]
    first, last = [row("一", project.name, project.works)], [row("", "合计", project.works)]
    rows = random.choice([first + rows, first + rows + last, rows + last, rows])
    costs = ["建筑工程费", "设备购置费", "安装工程费", "其他费用", "基本预备费", "静态投资", "动态投资"]
    if random.random() < 0.5:
        header = [["序号", "工程或费用名称", "建设规模", "", "", "", "", *costs]]
        header += [["", "", "变电", "间隔", "架空线", "电缆", "光缆", *[""] * 7]]
        merges = [(0, 2, 0, 6), *((0, at, 1, at) for at in (0, 1, *range(7, 14)))]
        grid = Grid(header + rows, 2, merges, align=random.choice(["CENTER", "RIGHT"]))
    else:
        header = [["序号", "工程或费用名称", "变电", "间隔", "架空线", "电缆", "光缆", *costs]]
        grid = Grid(header + rows, ruled=random.random() < 0.5, align=random.choice(["CENTER", "RIGHT", "LEFT"]))
    return ["表8-1 投资估算汇总表", "单位：兆伏安/个/公里/万元", grid]


def _general_estimate(project, random):
    def table(works):
        static, dynamic, equipment = (
            sum(getattr(work, key) for work in works) for key in ("static", "dynamic", "equipment")
        )
        rest = static - equipment
        return Grid(
            [
                [
                    "序号",
                    "工程或费用名称",
                    "建筑工程费",
                    "设备购置费",
                    "其他费用",
                    "合计",
                    "占静态投资%",
                    "单位投资（元/kVA）",
                ],
                ["一", "主辅生产工程", rest - 700, equipment, "", static - 700, 91.2, 288],
                ["二", "其他费用", "", "", 700, 700, 8.8, ""],
                ["三", "工程静态投资（一～二项合计）", rest - 700, equipment, 700, static, 100, 312],
                ["四", "建设期贷款利息", "", "", dynamic - static, dynamic - static, "", ""],
                ["五", "工程动态投资", rest - 700, equipment, 700 + dynamic - static, dynamic, "", 319],
            ]
        )

    whole = ["表8-1 总估算表", "金额单位：万元", table(project.works)]
    part = [f"表8-2 {project.works[0].name}总估算表", "金额单位：万元", table(project.works[:1])]
    return whole + part if random.random() < 0.5 else part + whole
