"""The wording and layout of made-up English studies. Each function gives its blocks and the fields that they state."""

from documents.printing import BREAK, Grid

MONEY = {"name", "cost", "static_investment", "dynamic_investment"}
BILL = "Installation details ($)", ["No.", "Item", "Quantity", "Equipment", "Material", "Labour", "Sum"], "Assembly "
FILLER = [
    "The site is level farmland above the hundred-year flood line. Borings found stiff clay to a depth of 9 m, which "
    "suits spread footings for all of the structures.",
    "The bus is a ring that can grow into a breaker-and-a-half layout. Breakers are rated 3,000 A and 50 kA, well "
    "above the duty found in the short-circuit study.",
    "The existing network has 1,260 km of lines and 6,480 MVA of transformer capacity. It delivered 21,500 GWh last "
    "year, with a summer peak of 4,100 MW.",
    "The nearest town lies 12 km to the north. An access road of 0.3 km will be built from the county highway, whose "
    "bridges can carry the heaviest loads.",
    "Dust will be controlled during construction, and topsoil will be stored and put back. No wetland or protected "
    "habitat was found within the study area.",
    "Protection is duplicated, with separate batteries, trip coils and current circuits, so that either system can be "
    "taken out of service while the other runs.",
]


def work_names(station, kv):
    return f"{station} {kv} kV substation", f"Wrenfold {kv} kV bay", f"Wrenfold - {station} {kv} kV line"


def study(project, random):
    cover = random.choice(
        [
            [project.name, "Feasibility Study"],
            ["Feasibility Study Report", "for the", project.name],
            ["Thornmere Power", f"Feasibility Study: {project.name}"],
            ["FEASIBILITY STUDY", f"Project name: {project.name}", "Status: draft"],
        ]
    )
    blocks = [*cover, "Prepared by Quillon Engineering", "November 2026", BREAK, "1 Summary"]
    blocks += random.choice([_facts_in_prose, _facts_in_prose, _facts_in_a_table])(project, random)
    blocks += [BREAK, "8 Costs", "A similar project had a total cost of $218 million. Annual O&M costs are $1.2M."]
    blocks += random.choice([_costs_in_prose, _nested_estimate, _cost_summary])(project, random)
    return blocks, set(project.answers)


def review(project, random):
    static, dynamic = project.sum("static") / 100, project.sum("dynamic") / 100
    asked_static, asked = round(static + 4.12, 2), round(dynamic + 4.21, 2)
    wordings = [
        [
            f"The submitted static investment was ${asked_static} million and the dynamic investment ${asked} million.",
            f"The approved static investment is ${static} million and the dynamic investment is ${dynamic} million.",
        ],
        [
            f"The base cost was submitted at ${asked_static}M and approved at ${static}M.",
            f"After review, the total cost including escalation is reduced from ${asked}M to ${dynamic}M.",
        ],
        [
            "Table 1 Costs ($M)",
            Grid(
                [
                    ["Item", "Submitted", "Approved", "Change"],
                    ["Static investment", asked_static, static, -4.12],
                    ["Dynamic investment", asked, dynamic, -4.21],
                ],
                ruled=random.random() < 0.5,
            ),
        ],
    ]
    return [f"Review of the Feasibility Study for the {project.name}", FILLER[1], *random.choice(wordings)], MONEY


def estimate(project, random):
    blocks = [f"{project.name} - Cost Estimate", *_nested_estimate(project, random)[1:]]
    return blocks, MONEY | {"equipment_cost", "capacity_mva", "length_km"}


def _facts_in_prose(project, random):
    count, rating, km = project.transformers, project.rating, project.sum("km")
    supply, loss, plural = project.supply_mwh, project.loss_mwh, "s" * (count > 1)
    number = ["one", "two", "three"][count - 1]
    sections = f"{project.overhead} km of overhead line" + f" and {project.cable} km of cable" * bool(project.cable)
    choices = [
        [f"Location: {project.place}", f"The proposed substation is located in {project.place}, beside the highway."],
        [f"Category: {project.category}", f"Project type: {project.category}"],
        ["Wrenfold has two existing 120 MVA transformers, which ran at 86% of their rating in 2025."],
        [
            f"The project will install {number} {rating} MVA transformer{plural}, with space for 4 x {rating} MVA.",
            f"The new station has {number} {project.kv}/13.8 kV transformer{plural} rated {rating} MVA each.",
            f"Transformer capacity: {count} x {rating} MVA (ultimately 4 x {rating} MVA).",
        ],
        [
            f"The total route length is {km} km, of which {sections}.",
            f"The work comprises {sections}. It also strings {km + 3:g} km of fibre.",
            f"A new {km} km line will be built from Wrenfold.",
        ],
        [
            f"It will supply an additional {supply / 1e3:g} GWh a year and reduce losses by {loss:,} MWh.",
            f"Added supply is estimated at {supply:,} MWh per year; the loss reduction is {loss / 1e3:g} GWh.",
            f"The benefits are {supply:,} MWh of additional energy and {loss:,} MWh a year in avoided losses.",
        ],
    ]
    return [random.choice(wordings) for wordings in choices]


def _facts_in_a_table(project, random):
    facts = [
        ("Transformer capacity", "MVA", project.sum("mva")),
        ("Line length", "km", project.sum("km")),
        ("Additional energy supplied", "MWh", f"{project.supply_mwh:,}"),
        ("Loss reduction", "MWh", f"{project.loss_mwh:,}"),
    ]
    layouts = [
        [["Indicator", "Unit", "Value"], *map(list, facts)],
        [["Indicator", "Value"], *([f"{label} ({unit})", value] for label, unit, value in facts)],
        [["Indicator", "Value"], *([label, f"{value} {unit}"] for label, unit, value in facts)],
    ]
    particulars = Grid([["Location", project.place], ["Category", project.category]])
    return [particulars, "Table 1 Key figures", Grid(random.choice(layouts), ruled=random.random() < 0.5)]


def _costs_in_prose(project, random):
    static, dynamic, equipment = (project.sum(field) / 100 for field in ("static", "dynamic", "equipment"))
    wordings = [
        f"The static investment is ${static} million, of which equipment accounts for ${equipment} million. "
        f"The dynamic investment is ${dynamic} million.",
        f"The total project cost is estimated at ${static}M in 2026 dollars, of which ${equipment}M is for equipment. "
        f"The total cost of the project, including escalation and interest, is ${dynamic}M.",
        f"Base cost: USD {static * 1e6:,.0f}. Escalated cost: USD {dynamic * 1e6:,.0f}. "
        f"Equipment cost: USD {equipment * 1e6:,.0f}.",
    ]
    part = f"For the substation works, the static investment is ${project.works[0].static / 100} million."
    return random.sample([random.choice(wordings), part], 2)


def _nested_estimate(project, random):
    def row(number, name, works):
        mva, km, *costs = (
            round(sum(getattr(work, field) for work in works), 1)
            for field in ("mva", "km", "equipment", "static", "dynamic")
        )
        return [number, name, mva or "", km or "", *(f"{10 * cost:,}" if cost else "-" for cost in costs)]

    station, bay, line = project.works
    rows = [
        row(1, "Substation works", [station, bay]),
        row("1.1", station.name, [station]),
        row("1.2", bay.name, [bay]),
    ]
    rows += [row(2, "Line works", [line]), row("2.1", line.name, [line])]
    rows += random.choice([[row("", "Total", project.works)], []])
    header = ["No.", "Item", "Capacity (MVA)", "Length (km)", "Equipment", "Static investment", "Dynamic investment"]
    grid = Grid([header, *rows], ruled=random.random() < 0.5, align=random.choice(["CENTER", "RIGHT", "LEFT"]))
    return ["Table 8 Cost estimate", random.choice(["Unit: USD thousand", "All costs in $000"]), grid]


def _cost_summary(project, random):
    static, dynamic, equipment = (project.sum(field) for field in ("static", "dynamic", "equipment"))
    items = {
        "Equipment": equipment,
        "Construction and other": static - equipment,
        "Base cost": static,
        "Escalation and interest": dynamic - static,
        "Total cost including escalation": dynamic,
    }
    rows = [["Item", "Amount ($M)"], *([label, f"{cost / 100:.2f}"] for label, cost in items.items())]
    return ["Table 8 Cost summary", Grid(rows, ruled=random.random() < 0.5)]
