"""Uses the workbench's pages and forms as a browser would."""

import json
import time
from uuid import uuid4

import lxml.html

TOKEN, PORT = "t0ken", 8765
QUICK = b"[portfolio]\nfrontier = []\nrobustness_runs = 0\n"


class Planner:
    def __init__(self, client, desk):
        self.client, self.desk = client, desk

    def get(self, path, **query):
        return self.client.get(path, params=query | {"token": TOKEN})

    def post(self, path, **fields):
        return self.client.post(path, params={"token": TOKEN}, data=fields)

    def do(self, path, **fields):
        response = self.post(path, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def refusal(self, path, **fields):
        response = self.post(path, **fields)
        assert response.status_code in (400, 409), response.text
        return " ".join(response.json()["problems"])

    def put(self, batch, name, content):
        return self.client.put("/upload", params={"token": TOKEN, "batch": str(batch), "name": name}, content=content)

    def upload(self, role, name, content):
        batch = uuid4()
        assert self.put(batch, name, content).status_code == 200
        self.do("/register/files", role=role, batch=str(batch))

    def wait(self):
        deadline = time.monotonic() + 120
        while self.desk.task:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def page(self, path, **query):
        """Once the work that it starts is done."""
        self.get(path, **query)
        self.wait()
        response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return lxml.html.fromstring(response.text)

    def text(self, path, part="main", **query):
        return " ".join(self.page(path, **query).get_element_by_id(part).text_content().split())

    def plan(self, table, budget=None):
        self.upload("register", "项目 库.csv", table.write_csv().encode())
        self.upload("settings", "quick.toml", QUICK)
        self.page("/register")
        assert not self.desk.problems
        self.do("/register/start")
        self.wait()
        if budget:
            self.do("/plan/budget", budget=budget)
        return self.page("/plan")

    def names(self, **query):
        return self.page("/projects", **query).xpath("//table[@id='projects']//td[@class='name']/a/text()")

    def funded(self):
        return set(self.names(show="funded"))

    def key(self, name):
        return self.desk.reading.roster.projects.filter(title=name)["key"].item()

    def decide(self, *changes):
        return self.do("/decide", changes=json.dumps(changes))

    def press(self, page, key):
        """The response to a key on a page that may be out of date by now."""
        (button,) = page.xpath(f"//button[@data-key='{key}']")
        return self.post("/decide", changes=button.get("value"))
