"""Towns and US counties, found in a project's place, stations and name, inside its state or country."""

from functools import cache

import polars as pl

from gridfolio.places.found import FOUND, PATH
from gridfolio.places.gazetteer import place_key, table

_SOURCES = pl.Enum(["place", "station", "name"])
_VAST = ("US", "CA", "AU", "CN", "IN", "BR", "RU")
_CITY_THOUSANDS = 100
"""A name with no state or small country to bound it must be a city of at least this many thousand people."""
_DOMINANCE = 10
"""A town this many times the size of its namesakes is the one that is meant."""
_SAME_PLACE_CENTIDEGREES = 20
_COUNTY = r" (county|parish|borough|municipio|census area|co)$"
_EVERYDAY = (
    "mobile reading split nice tours independence surprise enterprise industry energy progress reliance central "
    "center centre union liberty commerce alliance university airport north south east west northern southern eastern "
    "western midway valley junction lake park grid power bay coal solar wind tap alpha beta delta gamma plant project "
    "male man van bar bank best deal date much than march temple orange battery hydro mission pole switch"
)


def place_in_world(projects: pl.DataFrame) -> pl.DataFrame:
    """One ``FOUND`` row for each project."""
    projects = projects.with_row_index("row")
    scopes = _scopes(projects)
    matches = _matches(_mentions(projects))
    scopes = pl.concat([scopes, _home_scope(projects.join(scopes, on="row", how="anti"), matches)], how="diagonal")
    stated = scopes.filter("stated").unique("row", keep="first").select("row", province="region_name")
    return (
        projects.select("row")
        .join(_choose(matches, scopes), on="row", how="left", maintain_order="left")
        .join(stated, on="row", how="left", suffix="_stated", maintain_order="left")
        .with_columns(
            pl.col("place", "province").fill_null(pl.col("province_stated")),
            pl.col("place_source").fill_null(pl.when(pl.col("province_stated").is_not_null()).then(pl.lit("region"))),
            pl.col("place_precision").fill_null(
                pl.when(pl.col("province_stated").is_not_null()).then(pl.lit("province"))
            ),
        )
        .select(FOUND.names())
    )


def _scopes(projects: pl.DataFrame) -> pl.DataFrame:
    """The states or countries that each row names: "WI,MI", "Springfield, IL" or "Pedralva (PT)"."""
    bracketed = pl.concat_str("from_station", "to_station", "place", ignore_nulls=True).str.extract_all(r"\([A-Z]{2}\)")
    words = pl.concat_list(
        pl.col("region").fill_null("").str.replace_all(r"[;/&\n]", ",").str.split(","),
        pl.col("place").fill_null("").str.split(",").list.slice(1),
        bracketed,
    )
    named = _keyed(projects.select("row", text=words).explode("text").drop_nulls())
    named = named.join(table("regions"), on="key", maintain_order="left_right")
    # DE is Delaware among other states, and Germany among other countries.
    scheme = pl.when(pl.col("state").is_not_null()).then("country").otherwise(pl.lit("countries"))
    named = named.with_columns(scheme=scheme).with_columns(votes=pl.col("key").n_unique().over("scheme"))
    likeliest = named.sort("votes", pl.col("scheme") == "US", descending=True, maintain_order=True)
    named = named.join(likeliest.unique("key", keep="first"), on=["key", "scheme"], how="semi", maintain_order="left")
    # "Springfield, IL, USA" lies in the state, not just anywhere in the country.
    finest = pl.col("state").is_not_null() | pl.col("state").is_null().all().over("row", "country")
    return named.filter(finest).select("row", "country", "state", region_name="name", stated=True)


def _keyed(texts: pl.DataFrame) -> pl.DataFrame:
    keys = texts.select("text").unique().with_columns(key=place_key(pl.col("text")))
    return texts.join(keys, on="text", maintain_order="left").filter(pl.col("key") != "")


def _mentions(projects: pl.DataFrame) -> pl.DataFrame:
    """Each phrase that might name a town, in the order in which they are trusted."""
    place = pl.col("place").str.replace_all(r"\(.*?\)", "").str.replace_all(r"[;/&]| - | and ", ",").str.split(",")
    name = pl.col("name").str.head(200)
    phrases = {
        "place": place,
        "station": pl.col("stations"),
        "name": pl.concat_list(name.str.extract_all(r"\p{Lu}\w+ \p{Lu}\w+"), name.str.extract_all(r"\p{Lu}\w{3,}")),
    }
    parts = [projects.select("row", text=texts, source=pl.lit(source, _SOURCES)) for source, texts in phrases.items()]
    mentions = _keyed(pl.concat(parts).explode("text").drop_nulls()).with_row_index("order")
    everyday = (pl.col("source") != "place") & pl.col("key").is_in(_EVERYDAY.split())
    return mentions.filter(~everyday).select("row", "order", "source", **_compared(pl.col("key")))


def _compared(key: pl.Expr) -> dict[str, pl.Expr]:
    return {"key": key.str.replace(_COUNTY, "").str.replace_all(" ", ""), "says_county": key.str.contains(_COUNTY)}


@cache
def _towns_by_spelling() -> pl.DataFrame:
    towns = table("towns")
    spellings = [
        towns.with_columns(key=place_key(pl.col("name"))),
        towns.filter(pl.col("aliases").list.len() > 0).with_columns(key="aliases").explode("key"),
    ]
    return pl.concat(spellings).drop("aliases").with_columns(key=_compared(pl.col("key"))["key"])


def _matches(mentions: pl.DataFrame) -> pl.DataFrame:
    """Every town or county in the world that a mention could be."""
    towns = _towns_by_spelling().join(mentions, on="key", how="semi").unique()
    kind_fits = pl.when("says_county").then("county").otherwise(~pl.col("county") | (pl.col("source") == "place"))
    return mentions.lazy().join(towns.lazy(), on="key").filter(kind_fits).collect()


def _home_scope(unbounded: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    """Rows with no region are looked up in the one state, else country, that holds most of the towns named."""
    named = matches.filter(pl.col("source") != "name")
    for scope in (["country", "state"], ["country"]):
        votes = named.drop_nulls(scope).group_by(scope).agg(pl.col("key").n_unique()).sort("key", descending=True)
        first, second = [*votes["key"].head(2), 0, 0][:2]
        if first >= max(5, 0.6 * named["key"].n_unique(), 1.5 * second):
            return unbounded.select("row", stated=False).join(votes.select(scope).head(1), how="cross")
    return unbounded.select("row", stated=False).clear()


def _choose(matches: pl.DataFrame, scopes: pl.DataFrame) -> pl.DataFrame:
    """For each row, the first mention that can only be one place."""
    bounds = scopes.select("row", "country", bound="state").unique()
    inside = matches.join(bounds, on=["row", "country"]).filter(
        pl.col("bound").is_null() | (pl.col("bound") == pl.col("state"))
    )
    narrow = pl.col("bound").is_not_null() | ~pl.col("country").is_in(_VAST)
    anywhere = matches.join(scopes, on="row", how="anti").with_columns(narrow=False)
    matches = pl.concat([inside.with_columns(narrow=narrow).drop("bound"), anywhere]).unique()

    # Washington is a county in a column of counties, and a town in a column of towns.
    typed = matches.filter(pl.col("source") == "place")
    counties = typed.filter("county")["key"].n_unique() >= typed.filter(~pl.col("county"))["key"].n_unique()
    preferred = pl.col("county") == counties
    city = pl.col("thousands") >= _CITY_THOUSANDS
    matches = matches.filter(preferred | ~preferred.any().over("order") | city.any().over("order") & ~pl.col("narrow"))

    states = table("regions").select("country", "state", state_name="name").unique()
    countries = states.filter(pl.col("state").is_null()).select("country", country_name="state_name")
    matches = (
        matches.join(states.drop_nulls(), on=["country", "state"], how="left")
        .join(countries, on="country")
        .with_columns(place=pl.concat_str("country_name", "state_name", "name", separator=PATH, ignore_nulls=True))
        .sort("order", -pl.col("thousands"), "place", "north_centidegrees", "east_centidegrees")
    )
    first = matches.unique("order", keep="first", maintain_order=True)
    position = pl.col("north_centidegrees", "east_centidegrees").cast(pl.Int32)
    elsewhere = pl.any_horizontal((position - position.first()).abs() > _SAME_PLACE_CENTIDEGREES)
    others = matches.group_by("order").agg(rivals="place", second=pl.col("thousands").filter(elsewhere).first())
    alone = pl.col("second").is_null() | (pl.col("thousands") >= _DOMINANCE * (pl.col("second") + 1))
    credible = city | (pl.col("source") == "place") | (pl.col("source") == "station") & pl.col("narrow")
    first = first.join(others, on="order", maintain_order="left")
    found = first.filter(alone & credible).unique("row", keep="first")
    found = found.select(
        "row",
        "place",
        province=pl.coalesce("state_name", "country_name"),
        latitude=(pl.col("north_centidegrees") / 100).round(2),
        longitude=(pl.col("east_centidegrees") / 100).round(2),
        place_source=pl.col("source").cast(pl.String).replace("station", "name"),
        place_precision=pl.when("county").then(pl.lit("county")).otherwise(pl.lit("city")),
    )
    unsure = first.filter(~alone, pl.col("source") == "place").unique("row", keep="first").select("row", "rivals")
    return pl.concat([found, unsure.join(found, on="row", how="anti")], how="diagonal")
