"""Made-up feasibility studies, reviews and estimates with known answers, for the tests and the benchmark."""

from dataclasses import dataclass
from functools import cache
from random import Random

import polars as pl
from documents import made_up_chinese, made_up_english
from documents.printing import BREAK, PRINTERS, Grid, as_pdf

from gridfolio.documents.choosing import Evidence, choose
from gridfolio.documents.study import read_study
from gridfolio.madeup import make_register


@dataclass
class Work:
    name: str
    static: int
    equipment: int
    mva: int = 0
    km: float = 0

    @property
    def dynamic(self):
        return round(self.static * 1.022)


@dataclass
class Project:
    """Money is in 10,000 yuan or $10,000."""

    name: str
    station: str
    kv: int
    place: str
    category: str
    transformers: int
    rating: int
    overhead: float
    cable: float
    works: list[Work]
    supply_mwh: int
    loss_mwh: int

    def sum(self, field):
        return round(sum(getattr(work, field) for work in self.works), 1)

    @property
    def answers(self):
        return {
            "name": self.name,
            "place": self.place,
            "category": self.category,
            "cost": 1e4 * self.sum("dynamic"),
            "static_investment": 1e4 * self.sum("static"),
            "dynamic_investment": 1e4 * self.sum("dynamic"),
            "equipment_cost": 1e4 * self.sum("equipment"),
            "capacity_mva": self.sum("mva"),
            "length_km": self.sum("km"),
            "added_supply_mwh": self.supply_mwh,
            "loss_reduction_mwh": self.loss_mwh,
        }


@cache
def made_up_projects(count, language, seed):
    random = Random(seed)
    table = make_register(40 * count + 200, language).table
    table = table.filter(pl.col("name").str.contains("输变电工程$|and Line Project$"), pl.col("voltage_kv") > 100)
    projects = []
    for row in table.unique("description", keep="first", maintain_order=True).sample(count, seed=seed).to_dicts():
        station, kv = row["from_station"], int(row["voltage_kv"])
        transformers, rating = random.randint(1, 3), random.choice([50, 63] if kv < 200 else [180, 240])
        overhead, cable = random.randint(60, 420) / 10, random.choice([0, random.randint(3, 30) / 10])
        names = (made_up_chinese if language == "zh" else made_up_english).work_names(station, kv)
        works = [
            Work(names[0], random.randint(5000, 12000), random.randint(2000, 4000), mva=transformers * rating),
            Work(names[1], random.randint(80, 400), random.randint(30, 70)),
            Work(names[2], random.randint(900, 4000), 0, km=round(overhead + cable, 1)),
        ]
        scale = transformers, rating, overhead, cable, works
        benefits = 10 * random.randint(900, 30000), 10 * random.randint(20, 400)
        projects.append(Project(row["name"], station, kv, row["place"], row["category"], *scale, *benefits))
    return projects


def made_up_document(project, language, kind, suffix, random, filler_pages=0):
    """The bytes of a `study`, `review` or `estimate`, and the fields that it states."""
    words = made_up_chinese if language == "zh" else made_up_english
    blocks, stated = getattr(words, kind)(project, random)
    pages = [_bill(words, random) if at % 10 == 9 else random.choices(words.FILLER, k=13) for at in range(filler_pages)]
    filler = [block for page in pages for block in (*page, BREAK)]
    middle = max((at for at, block in enumerate(blocks) if block is BREAK), default=len(blocks) - 1) + 1
    blocks = blocks[:middle] + filler + blocks[middle:]
    if suffix == "pdf":
        return as_pdf(blocks, random.choice(["", project.name]), wide=random.random() < 0.3), stated
    return PRINTERS[suffix](blocks), stated


def _bill(words, random):
    """A page of the detailed estimate: a ruled table that holds none of the answers."""
    caption, header, item = words.BILL
    rows = [[number, f"{item}{number}", *(random.randint(10, 9000) for _ in header[2:])] for number in range(1, 21)]
    return [caption, Grid([header, *rows])]


def values_read(file_name, data):
    """What Gridfolio takes from one document, in the form of `Project.answers`."""
    study = read_study(file_name, data)
    findings = [finding for finding in (study.title, *study.findings) if finding and finding.field != "strategy_terms"]
    choices = choose([Evidence(file_name, study.stage, finding) for finding in findings])
    values = {field: one.finding.value for field, choice in choices.items() for one in choice.chosen}
    return {field: getattr(value, "amount", value) for field, value in values.items()}
