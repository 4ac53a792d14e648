import json

import pytest

BILLING, TABLETS, ROOF, WALL = "Billing system", "Crew tablets", "Depot roof", "Flood wall"


@pytest.fixture
def reviewing(planner, made_up):
    planner.plan(made_up)
    return planner


def pair(page):
    return tuple(page.get_element_by_id(end).findtext("small") for end in ("source", "target"))


def statuses(planner, ends):
    planner.page("/plan")
    links = planner.desk.plan.result.links.rows(named=True)
    mine = [link for link in links if {link["source"], link["target"]} == set(ends)]
    return {link["kind"]: link["status"] for link in mine if link["status"] in ("confirmed", "rejected")}


def test_pairs_come_by_money_at_stake_and_each_verdict_reaches_the_plan(reviewing):
    stakes = reviewing.desk.plan.to_review["at_stake"].drop_nulls().to_list()
    assert stakes == sorted(stakes, reverse=True)
    kinds, seen = reviewing.desk.plan.to_review["kind"], []
    for key in "ar":
        seen.append(pair(page := reviewing.page("/review")))
        assert reviewing.press(page, key).status_code == 200
    assert "2 reviewed" in reviewing.text("/review", "tally")
    assert "not in the plan yet" in reviewing.get("/status").json()["bar"]
    assert statuses(reviewing, seen[0]) == {kinds[0]: "confirmed"}
    assert statuses(reviewing, seen[1]) == {kinds[1]: "rejected"}


def test_a_retyping_rejects_the_guess_and_is_undone_as_one_even_after_a_new_plan(reviewing):
    page, kind = reviewing.page("/review"), reviewing.desk.plan.to_review["kind"][0]
    key, other = ("4", "excludes") if kind != "excludes" else ("1", "coexists")
    action = reviewing.press(page, key).json()["undo"]
    assert statuses(reviewing, pair(page)) == {kind: "rejected", other: "confirmed"}
    reviewing.do("/decisions/undo", action=action)
    assert pair(reviewing.page("/review")) == pair(page)
    assert statuses(reviewing, pair(page)) == {}


def test_two_tabs_do_not_overwrite_each_others_reviews(reviewing):
    one, other, further = reviewing.page("/review"), reviewing.page("/review"), reviewing.page("/review", pair=2)
    assert reviewing.press(one, "r").status_code == 200
    assert reviewing.press(other, "a").status_code == 409
    assert reviewing.press(further, "r").status_code == 200
    assert reviewing.desk.workspace.decisions.standing()["verdict"].to_list() == ["rejected", "rejected"]


def test_a_link_added_by_hand_binds_the_plan_and_shows_on_the_projects_page(planned):
    (offered,) = planned.get("/projects/named", q="crew").json()
    planned.do("/review/add", source="1", kind="excludes", target=offered)
    assert planned.funded() == {ROOF}
    assert f"Excludes {TABLETS}" in planned.text("/project", key=planned.key(BILLING))


def test_a_link_that_makes_no_sense_is_refused_at_once(planned):
    planned.do("/review/add", source=BILLING, kind="precedes", target=ROOF)
    assert ROOF in planned.refusal("/review/add", source=ROOF, kind="precedes", target=BILLING)
    assert "review already" in planned.refusal("/review/add", source=BILLING, kind="precedes", target=ROOF)
    assert "two different" in planned.refusal("/review/add", source=ROOF, kind="coexists", target=ROOF)
    assert "does not name one" in planned.refusal("/review/add", source="Depot", kind="coexists", target=WALL)
    for changes in ([[["pin", 99, 99], None, "in"]], [[["pin", 1, 1], None, "confirmed"]], [], "x"):
        assert planned.refusal("/decide", changes=json.dumps(changes))
    assert len(planned.desk.workspace.decisions.standing()) == 1


def test_retraining_needs_reviews_and_then_its_model_is_used(reviewing):
    reviewing.do("/review/train")
    assert "needs at least" in reviewing.text("/review", "training")
    for _ in range(10):
        assert reviewing.press(reviewing.page("/review"), "r").status_code == 200
    reviewing.do("/review/train")
    assert "Learned from" in reviewing.text("/review", "training")
    assert reviewing.desk.plan.result.inputs.model is not None
    reviewing.do("/register/files", role="model")
    reviewing.page("/plan")
    assert reviewing.desk.plan.result.inputs.model is None
