import json

from typer.testing import CliRunner

from gridfolio.cli import app

ROWS = [
    ["Capital plan"],
    ["ID", "Project name", "State", "Cost ($M)", "Length (miles)", "Crews"],
    ["007", "Decorah 69 kV \x1b[2J[bold]tap", "IA", "1,200.5", 10, 2],
    ["008", "Relay", "IA", "TBD", None, 1],
    [None, "Total", None, 1200.5],
]


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)])


def test_check_shows_how_the_file_was_read(text_file):
    result = check(text_file(ROWS))
    assert result.exit_code == 0
    for words in (
        "header is row 2",
        "Cost ($M)  [$M]",
        "1.609344 → km",
        "Crews",
        "Skipped row 5",
        "1,200.5 $M ($1.2 bn)",
    ):
        assert words in result.stdout
    assert "row 4, column 'Cost ($M)'" in result.stderr
    assert "表头在第 2 行" in check(text_file(ROWS), "--lang", "zh").stdout


def test_json_holds_the_projects_with_what_was_derived(text_file):
    result = check(text_file(ROWS), "--json")
    report = json.loads(result.stdout)
    first = report["projects"][0]
    assert (first["id"], first["cost"], first["voltage_kv"], first["province"]) == ("007", 1200.5, 69, "Iowa")
    assert (report["cost_unit"], [problem["row"] for problem in report["problems"]]) == ("$M", [4])
    assert "\x1b" not in result.stdout


def test_a_refusal_exits_2_and_is_json_too(text_file):
    result = check(text_file([["id", "name"], ["a", "Elm"], ["a", "Oak"]]), "--json")
    assert result.exit_code == 2
    assert [(problem["severity"], problem["row"]) for problem in json.loads(result.stdout)["problems"]] == [
        ("error", 3)
    ]
