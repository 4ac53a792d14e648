"""The pages, in the order of a planner's work, what their scripts fetch, and the actions that their forms send."""

from gridfolio.workbench.pages import charts, deciding, explore, frame, project, register, review, scenarios, what_if

PAGES = {
    "/": frame.home,
    "/register": register.page,
    "/projects": explore.page,
    "/project": project.page,
    "/review": review.page,
    "/plan": what_if.page,
    "/scenarios": scenarios.page,
    "/scenarios/comparison": scenarios.comparison,
    "/decisions": deciding.page,
}
FETCHED = {
    "/status": frame.status,
    "/register/blank": register.blank,
    "/register/filled": register.filled,
    "/projects/named": explore.named,
    "/chart": charts.chart,
    "/download": scenarios.download,
}
ACTIONS = {
    "/language": frame.choose_language,
    "/update": frame.update,
    "/cancel": frame.cancel,
    "/register/files": register.take_files,
    "/register/demo": register.take_demo,
    "/register/reading": register.change_reading,
    "/register/extract": register.extract,
    "/register/start": register.start,
    "/projects/pick": explore.pick,
    "/project/explanation": project.explanation,
    "/review/add": review.add,
    "/review/train": review.train,
    "/plan/budget": what_if.change_budget,
    "/plan/weights": what_if.change_weights,
    "/plan/pin": deciding.pin,
    "/plan/reset": what_if.reset,
    "/scenarios/save": scenarios.save,
    "/scenarios/restore": scenarios.restore,
    "/scenarios/remove": scenarios.remove,
    "/decide": deciding.decide,
    "/decisions/undo": deciding.undo,
    "/decisions/move": deciding.move,
    "/decisions/forget": deciding.forget_unmatched,
}
