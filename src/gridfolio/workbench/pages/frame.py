"""What every page has: the language, and the progress of the work behind it."""

from pydantic import BaseModel
from starlette.responses import JSONResponse, RedirectResponse, Response

from gridfolio.text import Language
from gridfolio.workbench.visit import Visit


class LanguageChoice(BaseModel):
    language: Language


def home(visit: Visit) -> Response:
    return RedirectResponse(visit.url("/plan" if visit.workspace.setup().started else "/register"))


def waiting(visit: Visit) -> Response:
    """In place of a page whose register or plan is not there yet. It turns into that page by itself."""
    return visit.page("waiting.html", setup=visit.workspace.setup())


def status(visit: Visit) -> Response:
    """Polled by the browser, which redraws the live parts of its page when ``stamp`` changes."""
    return JSONResponse({"stamp": visit.desk.stamp, "bar": visit.html("status.html")})


def choose_language(visit: Visit) -> Response:
    visit.workspace.choose_language(visit.form(LanguageChoice).language)
    return visit.done()


def update(visit: Visit) -> Response:
    visit.desk.catch_up(visit.language, again=True)
    return visit.done()


def cancel(visit: Visit) -> Response:
    visit.desk.cancel()
    return visit.done()
