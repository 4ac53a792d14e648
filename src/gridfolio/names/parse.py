"""One table of everything that the names of a register say."""

import polars as pl

from gridfolio.names import chinese, english, sequence, work
from gridfolio.names.localities import without_localities
from gridfolio.names.voltage import VOLTAGE, highest_voltage, own_voltage, without_power_ratings

LONGEST_TEXT = 600
"""Characters read of a name, cell or description. What identifies a project comes first."""

_HAN = r"\p{Han}"
_LISTS = ("stations", "ends", "mentions")


def parse_names(projects: pl.DataFrame) -> pl.DataFrame:
    """Read ``name``, ``description``, ``from_station`` and ``to_station``: one row for each project, in order.

    ``voltage_kv`` is the work's own voltage and ``top_voltage_kv`` the highest named. ``stations`` holds one key for
    each station and alias, ``ends`` those at the ends of a line, and ``site`` the one where the work is done.
    ``mentions`` adds every other proper name, the description's too, and ``codes`` the queue and line numbers.
    ``prefecture`` and ``county`` are those that prefix a Chinese name. ``stem`` is the name without them, its voltage,
    punctuation, ``phase``, ``circuit``, ``lot``, ``portion`` and ``option``. ``work``, ``serves`` and ``plant_mw`` are
    in `work`.
    """
    texts = projects.select(_plain(column) for column in ("name", "description", "from_station", "to_station"))
    texts = texts.with_row_index("row")
    is_chinese = pl.any_horizontal(pl.col("name", "from_station", "to_station").str.contains(_HAN))
    scripts = [_chinese_places(texts.filter(is_chinese)), _latin_places(texts.filter(~is_chinese))]
    places = pl.concat(scripts, how="diagonal").sort("row")
    name, lower = pl.col("name"), pl.col("name").str.to_lowercase()
    return (
        places.lazy()
        .with_columns(
            pl.col(_LISTS).list.unique(maintain_order=True),
            voltage_kv=own_voltage(name),
            top_voltage_kv=highest_voltage(name),
            phase=sequence.number(name, sequence.PHASE),
            circuit=sequence.number(name, sequence.CIRCUIT),
            lot=sequence.number(name, sequence.LOT),
            portion=sequence.portion(name),
            option=sequence.option(name),
            plant_mw=work.plant_mw(lower),
            stem=_stem(pl.col("stem")),
        )
        .with_columns(serves=work.serves(lower, pl.col("voltage_kv"), pl.col("top_voltage_kv")))
        .with_columns(work=work.work(lower, pl.col("serves")))
        .drop("row", "name")
        .collect()
    )


def _plain(column: str) -> pl.Expr:
    text = pl.col(column).cast(pl.String).fill_null("").str.head(LONGEST_TEXT).str.normalize("NFKC")
    return without_power_ratings(text.str.replace_all(r"[\p{Pd}−→↔〜]", "-").str.replace_all(r"[\s\p{C}¤§@=|]+", " "))


def _chinese_places(texts: pl.DataFrame) -> pl.DataFrame:
    marks = pl.col("marks")
    cells = pl.concat_str("from_station", "to_station", separator="、")
    found = (
        texts.lazy()
        .with_columns(chinese.tidy(pl.col("name", "description")))
        .with_columns(
            marks=chinese.marked(pl.col("name")),
            described=chinese.marked(pl.col("description")),
            cells=chinese.cell_stations(cells),
        )
        .with_columns(named=chinese.stations(marks), ends=chinese.ends(marks))
        .select(
            "row",
            "name",
            stem="name",
            stations=pl.concat_list("named", "cells"),
            ends=_ends(pl.col("ends"), pl.col("cells")),
            site=pl.coalesce(chinese.looped_into(marks), _site(pl.col("ends"), pl.concat_list("named", "cells"))),
            mentions=pl.concat_list(chinese.mentions(marks), "cells", chinese.stations(pl.col("described"))),
            codes=pl.col("name").str.extract_all(r"[0-9][0-9A-Z][0-9]{2}线"),
        )
    )
    return without_localities(found.collect())


def _latin_places(texts: pl.DataFrame) -> pl.DataFrame:
    marks, cells = pl.col("marks"), pl.col("cells")
    typed = english.without_state(pl.col("from_station", "to_station"))
    found = (
        texts.lazy()
        .with_columns(
            marks=english.marked(pl.col("name")),
            described=english.marked(pl.col("description")),
            cells=english.cell_stations(pl.concat_str(typed, separator=",")),
        )
        .with_columns(stations=pl.concat_list(cells, english.stations(marks)), ends=_ends(english.ends(marks), cells))
        .select(
            "row",
            "name",
            "stations",
            "ends",
            stem="name",
            site=pl.when(cells.list.len() == 1)
            .then(cells.list.first())
            .otherwise(_site(pl.col("ends"), pl.col("stations"))),
            mentions=pl.concat_list(cells, english.mentions(marks), english.stations(pl.col("described"))),
            codes=english.codes(pl.concat_str("name", "description", "from_station", "to_station", separator=" ; ")),
        )
    )
    return found.collect()


def _ends(named: pl.Expr, cells: pl.Expr) -> pl.Expr:
    return pl.when(cells.list.len() >= 2).then(cells).otherwise(named)


def _site(ends: pl.Expr, stations: pl.Expr) -> pl.Expr:
    return pl.when(ends.list.len() < 2).then(stations.list.first())


def _stem(name: pl.Expr) -> pl.Expr:
    markers = "|".join([sequence.PHASE, sequence.CIRCUIT, sequence.LOT, sequence.PORTION, sequence.OPTION, VOLTAGE])
    name = name.str.replace_all(markers, "")
    return name.str.to_lowercase().str.replace_all(r"新建|工程|项目|project|[^\p{L}0-9]", "")
