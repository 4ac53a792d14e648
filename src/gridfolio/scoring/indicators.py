"""The indicators of CNMI-PGPC Table 1, with the weights of its Table 4, and how they are scaled."""

from dataclasses import dataclass

import polars as pl

from gridfolio.text import Text

NEUTRAL = 0.5


@dataclass(frozen=True)
class Indicator:
    name: str
    label: Text
    dimension: Text
    metric: Text
    """Table 1's level-1 metric."""
    weight: float
    higher_is_better: bool = True
    by_percentile: bool = True
    """False for values that already run from 0 to 1."""

    def scaled(self) -> pl.Expr:
        """From 0 (worst) to 1 (best). A missing value is neutral."""
        value = pl.col(self.name)
        if self.by_percentile:
            # Rounding lets ratios that differ only in their last bits share a percentile.
            value = (value.round_sig_figs(12).rank("average") - 0.5) / value.count()
        return (value if self.higher_is_better else 1 - value).fill_null(NEUTRAL).alias(self.name)


_ECONOMICS, _TIMELINESS = Text("Economics", "经济性"), Text("Timeliness", "时效性")
_BENEFIT = _ECONOMICS, Text("Benefit", "效益")
_COST = _ECONOMICS, Text("Cost", "成本")
_INNOVATION = Text("Innovation", "创新性"), Text("Equipment innovation", "设备创新")
_STRATEGY = _TIMELINESS, Text("Strategic timeliness", "战略时效")
_RESERVE = _TIMELINESS, Text("Timeliness of reserve planning", "储备规划时效")
_STABILITY = Text("Stability", "稳定性"), Text("Equipment stability", "设备稳定")
_NECESSITY = Text("Necessity", "必要性"), Text("Need and urgency", "必要性与紧迫性")
_QUALITY = Text("Projects", "项目"), Text("Project scores", "项目得分")
OWN = Text("Your own", "自定义"), Text("Your own", "自定义")

PROJECT_INDICATORS = (
    Indicator("supply_gain", Text("Supply gain per investment", "单位投资增供电量"), *_BENEFIT, 0.02),
    Indicator("loss_cut", Text("Loss cut per investment", "单位投资降损电量"), *_BENEFIT, 0.0),
    Indicator("benefit_variance", Text("Benefit against peers", "投资效益差异"), *_BENEFIT, 0.04),
    Indicator("cost_per_capacity", Text("Cost per capacity", "单位容量造价"), *_COST, 0.04, False),
    Indicator("cost_per_length", Text("Cost per length", "单位长度造价"), *_COST, 0.18, False),
    Indicator("equipment_cost_gap", Text("Equipment cost reasonableness", "设备费用合理性"), *_COST, 0.16, False),
    Indicator("cost_variance", Text("Cost variance", "总投资差异"), *_COST, 0.30, False),
    Indicator("innovative_equipment", Text("Innovative equipment", "采用创新设备"), *_INNOVATION, 0.0, True, False),
    Indicator("innovative_share", Text("Share of innovative equipment", "创新设备占比"), *_INNOVATION, 0.0),
    Indicator("equipment_funding", Text("Equipment funding", "设备研发经费"), *_INNOVATION, 0.14),
    Indicator("equipment_papers", Text("Equipment literature", "设备相关文献"), *_INNOVATION, 0.0),
    Indicator("equipment_patents", Text("Equipment patents", "设备相关专利"), *_INNOVATION, 0.0),
    Indicator("strategic", Text("Strategic project", "战略项目"), *_STRATEGY, 0.05, True, False),
    Indicator("in_strategic_plan", Text("In a strategic plan", "纳入战略规划"), *_STRATEGY, 0.01, True, False),
    Indicator("maintenance_rate", Text("Maintenance rate", "设备历史检修率"), *_STABILITY, 0.07, False),
    Indicator("need", Text("Need", "必要性"), *_NECESSITY, 0.60, True, False),
    Indicator("urgency", Text("Urgency", "紧迫性"), *_NECESSITY, 0.30, False),
)

CLUSTER_INDICATORS = (
    Indicator("supply_contribution", Text("Supply contribution", "区域供电贡献"), *_BENEFIT, 0.02),
    Indicator("loss_contribution", Text("Loss-cut contribution", "区域降损贡献"), *_BENEFIT, 0.01),
    Indicator("strategy_rate", Text("Strategy implementation rate", "战略落实率"), *_STRATEGY, 0.20),
    Indicator("key_task_rate", Text("Key-task implementation rate", "重点任务落实率"), *_RESERVE, 0.29),
    Indicator("reserve_fulfilment", Text("Reserve size fulfilment", "储备规模满足率"), *_RESERVE, 0.48),
    Indicator("mean_score", Text("Its projects' mean score", "群内项目平均得分"), *_QUALITY, 0.48, True, False),
)
