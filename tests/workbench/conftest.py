import threading

import polars as pl
import pytest
from starlette.testclient import TestClient

from gridfolio.madeup import make_register
from gridfolio.workbench.desk import Desk
from gridfolio.workbench.server import Server, application
from gridfolio.workbench.store import Workspace

from .planner import PORT, TOKEN, Planner


@pytest.fixture
def start(tmp_path):
    """Starts the workbench on one workspace, without a socket. A second call is a restart."""
    desks = []

    def started():
        desks.append(desk := Desk(Workspace(tmp_path / "工作 区", create=True)))
        return Planner(TestClient(application(desk, TOKEN, PORT), base_url=f"http://127.0.0.1:{PORT}"), desk)

    yield started
    for desk in desks:
        desk.close()


@pytest.fixture
def planner(start):
    return start()


@pytest.fixture
def small():
    """Benefits are stated, so the best plan at each budget can be worked out on paper."""
    return pl.DataFrame(
        {
            "id": ["1", "2", "3", "4"],
            "name": ["Billing system", "Crew tablets", "Depot roof", "Flood wall"],
            "region": ["North", "North", "South", "South"],
            "Cost ($M)": [10, 20, 30, 40],
            "Benefit ($M)": [50, 80, 90, 40],
            "crews": [1, 5, 1, 1],
        }
    )


@pytest.fixture
def planned(planner, small):
    """Funds the billing system and the tablets."""
    planner.plan(small, budget="30")
    return planner


@pytest.fixture(scope="session")
def made_up():
    """With no declared links, so that all of them wait for review."""
    return make_register(70, "en").table.drop("parent", "requires", "status", "spending_profile", strict=False)


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "served")
    thread = threading.Thread(target=server.run)
    thread.start()
    yield server
    server.stop()
    thread.join()
