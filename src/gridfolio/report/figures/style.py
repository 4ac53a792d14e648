"""The look that all figures share. A figure is a plain dictionary, which Plotly draws as it is."""

import html
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from gridfolio.neighbours.groups import Floats
from gridfolio.register import CostUnit
from gridfolio.report.characters import shortened, visible
from gridfolio.text import Language, Text

Figure = dict[str, Any]
Trace = dict[str, Any]

INK, MUTED, RULE = "#1d2935", "#5d6b79", "#e6eaee"
BLUE, LIGHT_BLUE, GREY, AMBER = "#1f5f8b", "#86b6d6", "#c9d0d7", "#c9761b"
PALETTE = ("#1f5f8b", "#d98a2b", "#3d9474", "#b5504d", "#7a66a8", "#5aa7cf", "#a08440", "#cf7ba4", "#7ea341", "#566574")
FONT = '"Segoe UI", "Helvetica Neue", Arial, "Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", sans-serif'

CONFIG = {"displayModeBar": False, "responsive": True, "showTips": False}
"""Plotly's options. Its toolbar stays off, since it has buttons that lead to the internet."""

_AXIS = {
    "gridcolor": RULE,
    "zeroline": False,
    "automargin": True,
    "fixedrange": True,
    "exponentformat": "none",
    "separatethousands": True,
}
_ROW_HEIGHT = 24


def literal(text: str, width: int = 90) -> str:
    """A user's text, shortened, with nothing in it that Plotly would take for markup or a template."""
    return html.escape(shortened(visible(text), width), quote=False).replace("%{", "&#37;{")


def axis(title: str | None = None, **options: Any) -> dict[str, Any]:
    return _AXIS | {"title": {"text": title or "", "standoff": 8, "font": {"size": 12}}} | options


def named_rows(names: Sequence[str], width: int = 44) -> dict[str, Any]:
    """An axis with a row for each name, from the top. Rows are numbered, so equal names stay apart."""
    return axis(
        tickvals=list(range(len(names))),
        ticktext=[literal(name, width) for name in names],
        range=[len(names) - 0.5, -0.5],
        showgrid=False,
        ticklabelstandoff=6,
        tickfont={"color": INK},
    )


def rows_height(rows: int) -> int:
    return 95 + _ROW_HEIGHT * rows


def figure(traces: Sequence[Trace], height: int = 320, **layout: Any) -> Figure:
    return {
        "data": list(traces),
        "layout": {
            "height": height,
            "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
            "font": {"family": FONT, "size": 12, "color": MUTED},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "align": "left", "font": {"color": INK}},
            **layout,
        },
    }


def trace(kind: str, x: Any, y: Any, hover: Sequence[str] | None = None, **options: Any) -> Trace:
    """``hover`` is shown as it is, so a user's text in it must have passed through ``literal``."""
    hovering = {"hovertext": list(hover), "hoverinfo": "text"} if hover else {"hoverinfo": "skip"}
    return {"type": kind, "x": _listed(x), "y": _listed(y), **hovering, **options}


def _listed(values: Any) -> list[Any]:
    series = pl.Series(values, nan_to_null=True)
    return (series.round_sig_figs(7) if series.dtype.is_float() else series).to_list()


def histograms(panels: Sequence[tuple[str, Floats, str]], across: int) -> Figure:
    """A grid of small histograms, each from a title, its values and its colour."""
    rows = -(-len(panels) // across)
    traces, titles, axes = [], [], {}
    plain: dict[str, Any] = {"separatethousands": False, "automargin": False}
    for at, (title, values, colour) in enumerate(panels):
        suffix, (row, place) = str(at + 1) if at else "", divmod(at, across)
        counts, edges = np.histogram(values, 20, _span(values))
        hover = [f"{edges[bin_]:,.4g} – {edges[bin_ + 1]:,.4g}: {count:,}" for bin_, count in enumerate(counts)]
        middles, on = (edges[1:] + edges[:-1]) / 2, {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        traces.append(trace("bar", middles, counts, hover, marker={"color": colour}, **on))
        left, top = (place + 0.12) / across, 1 - (row + 0.16) / rows
        axes[f"xaxis{suffix}"] = axis(
            domain=[left, (place + 0.94) / across], anchor=on["yaxis"], showgrid=False, nticks=5, tickangle=0, **plain
        )
        axes[f"yaxis{suffix}"] = axis(domain=[1 - (row + 0.82) / rows, top], anchor=on["xaxis"], nticks=3, **plain)
        titles.append(
            {"text": "<br>".join(map(literal, textwrap.wrap(title, 40)[:2])), "font": {"color": INK}}
            | {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
            | {"showarrow": False}
        )
    return figure(traces, 165 * rows, showlegend=False, bargap=0.08, annotations=titles, **axes)


def _span(values: Floats) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    margin = 0.0 if high - low > 1e-9 * abs(high) else max(abs(high), 1) / 2
    return low - margin, high + margin


@dataclass(frozen=True)
class MoneyAxis:
    """The unit that keeps a figure's amounts short, and what the register's amounts are divided by to be in it."""

    unit: CostUnit
    divisor: float

    @classmethod
    def reaching(cls, largest: float, unit: CostUnit) -> Self:
        if unit.scale is None:
            return cls(unit, 1)
        steps = (1e4, 1e8) if unit.currency == "CNY" else (1e3, 1e6, 1e9)
        scale = max((step for step in steps if largest * unit.scale >= 2 * step), default=unit.scale)
        return cls(replace(unit, scale=scale), scale / unit.scale)

    def titled(self, title: Text, language: Language, **options: Any) -> dict[str, Any]:
        unit = self.unit.label
        text = Text(f"{title.en} ({unit.en})", f"{title.zh}（{unit.zh}）") if unit.en else title
        return axis(literal(text[language]), **{"rangemode": "tozero", **options})
