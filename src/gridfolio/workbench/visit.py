"""One request from the browser: what it asks, and the ways to answer it."""

from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from pydantic import BaseModel, ValidationError
from starlette.datastructures import QueryParams
from starlette.responses import HTMLResponse, JSONResponse, Response

from gridfolio.errors import InputError
from gridfolio.text import Language, Text
from gridfolio.workbench.desk import Desk, Plan, Reading
from gridfolio.workbench.rendering import render
from gridfolio.workbench.store import Workspace

Form = TypeVar("Form", bound=BaseModel)


class NotReadyError(InputError):
    """What was asked for needs a register or a plan that is not there yet."""

    def __init__(self) -> None:
        super().__init__(Text("The plan is not ready yet. Try again in a moment.", "方案尚未就绪，请稍后再试。"))


@dataclass(frozen=True)
class Visit:
    desk: Desk
    token: str
    language: Language
    path: str
    fields: QueryParams
    """Those of the address, and of the form that was sent."""
    stamp: str
    """The desk's, from before anything was read from it."""

    @property
    def workspace(self) -> Workspace:
        return self.desk.workspace

    def form(self, shape: type[Form]) -> Form:
        """The fields, checked. A blank one counts as not given."""
        try:
            return shape.model_validate({name: value for name, value in self.fields.items() if value.strip()})
        except ValidationError as error:
            name = error.errors()[0]["loc"][0]
            raise InputError(
                Text(f"The value of '{name}' is missing or not valid.", f"“{name}”未填写或取值无效。")
            ) from None

    def rows(self, *names: str) -> list[tuple[str, ...]]:
        """The rows of a form's table that are not blank."""
        columns = ([value.strip() for value in self.fields.getlist(name)] for name in names)
        return [row for row in zip(*columns, strict=False) if any(row)]

    def catch_up(self) -> None:
        self.desk.catch_up(self.language)

    def reading(self) -> Reading:
        """The current register."""
        if (reading := self.desk.reading) is None or not self.desk.holds(self.workspace.setup()):
            self.catch_up()
            raise NotReadyError
        return reading

    def plan(self) -> Plan:
        """The latest plan of the current register, which may lag behind the latest decision."""
        self.reading()
        if (plan := self.desk.plan) is None:
            self.catch_up()
            raise NotReadyError
        return plan

    def current_plan(self) -> Plan:
        """The plan, if it has every decision in it. No other leaves the workbench."""
        self.catch_up()
        if (plan := self.plan()).order != self.desk.order():
            raise InputError(
                Text(
                    "The plan does not have your latest changes yet. Try again once it is updated.",
                    "方案尚未包含最新的修改，请在更新完成后再试。",
                )
            )
        return plan

    def url(self, path: str, /, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, "")}
        return f"{path}?{urlencode(given | {'token': self.token})}"

    def here(self, **changes: object) -> str:
        """This page's address, with some of its fields changed."""
        kept: dict[str, object] = dict(self.fields)
        return self.url(self.path, **kept | changes)

    def html(self, template: str, **context: Any) -> str:
        return render(template, self.language, visit=self, desk=self.desk, url=self.url, **context)

    def page(self, template: str, status: int = 200, **context: Any) -> Response:
        return HTMLResponse(self.html(template, **context), status)

    def done(
        self, message: Text | None = None, *, go: str | None = None, undo: int | None = None, html: str | None = None
    ) -> Response:
        """An action's answer. The browser puts ``html`` in the form's place, else shows ``go`` or this page anew."""
        return JSONResponse({"message": message and message[self.language], "go": go, "undo": undo, "html": html})

    def attachment(self, content: bytes, name: str) -> Response:
        disposition = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
        return Response(content, headers=disposition, media_type="application/octet-stream")
