"""Whose figures a sentence is giving, as it goes along."""

import re
from dataclasses import dataclass, replace

from gridfolio.documents.facts import wording
from gridfolio.documents.findings import Dimension, Standing

_CUES = re.compile(
    "|".join(
        f"(?P<{name}>{pattern})"
        for name, pattern in {
            "own": wording.OWN,
            "foreign": wording.FOREIGN,
            "reviewed": wording.REVIEWED,
            "compared": rf"(?:[比较与]|compared with the |than the )(?:{wording.SUBMITTED})",
            "submitted": wording.SUBMITTED,
            "existing": wording.EXISTING,
            "ultimate": wording.ULTIMATE,
            "served": wording.SERVED,
            "part": wording.PART,
            "of_which": wording.OF_WHICH,
            "builds": wording.BUILDS,
            "comma": r",|\b(?:and|with|by)\b",
            "semicolon": ";",
            "open": r"\(",
            "close": r"\)",
        }.items()
    )
)
_MARK_AFTER = re.compile(rf" ?(\((?:{wording.SUBMITTED}|{wording.REVIEWED}|{wording.ULTIMATE}|本期))[值数]?\)")


@dataclass(slots=True)
class _State:
    subject: Standing | None = Standing.STATED
    """None while the sentence speaks of something other than the project."""
    review: str = ""
    compared: bool = False
    """This clause compares with the submitted figure, and the next returns to the reviewed one."""
    aside: set[Dimension] | None = None
    """The kinds of figure that now describe the past, the far future or a customer."""
    aside_in_clause: bool = False
    ultimate: bool = False
    of_which: bool = False
    builds: bool = False


class Context:
    """Reads the words between a sentence's figures. What is said in brackets holds only inside them."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._states = [_State()]

    def read(self, words: str) -> None:
        for cue in _CUES.finditer(words):
            if cue.lastgroup == "open":
                self._states.append(replace(self._states[-1]))
            elif cue.lastgroup == "close":
                del self._states[max(1, len(self._states) - 1) :]
            else:
                self._follow(cue.lastgroup, cue[0])

    def _follow(self, cue: str | None, words: str) -> None:
        state = self._states[-1]
        match cue:
            case "own":
                state.subject, state.aside, state.aside_in_clause = Standing.OWN, None, False
                state.builds |= words == "本期"
            case "foreign":
                state.subject = None
            case "reviewed" | "submitted":
                state.review = cue
            case "compared":
                state.compared = True
            case "existing" | "ultimate":
                state.aside, state.aside_in_clause = {"power", "length"}, True
                state.ultimate = cue == "ultimate"
                # What replaces the old equipment is the project, and so is its cost.
                state.aside |= set() if words.startswith("replac") else {"money"}
            case "served":
                state.aside = {"money", "power"}
            case "part" if state.subject is not None:
                state.subject = Standing.STATED if wording.is_only_work(words, self._title) else Standing.PART
            case "of_which":
                state.of_which = True
            case "builds" if not state.aside_in_clause:
                state.aside, state.builds = None, True
            case "comma":
                if state.aside and state.aside_in_clause and not state.ultimate:
                    state.aside = state.aside - {"money"}
                state.aside_in_clause = state.compared = False
            case "semicolon":
                state.aside, state.aside_in_clause, state.compared = None, False, False

    def weigh(self, dimension: Dimension, after: str) -> tuple[Standing | None, bool]:
        """The next figure's standing, None if it is not the project's, and whether it is marked as reviewed."""
        mark = _MARK_AFTER.match(after)
        self.read(mark[1] if mark else "")
        weight = self._standing(dimension), self._states[-1].review == "reviewed"
        self.read(")" if mark else "")
        return weight

    def _standing(self, dimension: Dimension) -> Standing | None:
        state = self._states[-1]
        if state.aside and dimension in state.aside:
            # An aside on the far future's transformers says nothing of the line or the cost that follow it.
            if state.ultimate:
                state.aside = {dimension}
            return None
        if state.review == "submitted" or state.compared:
            return Standing.SUBMITTED if state.subject in (Standing.STATED, Standing.OWN) else None
        return state.subject

    @property
    def builds(self) -> bool:
        """The sentence has said that something is to be built."""
        return self._states[-1].builds

    @property
    def in_breakdown(self) -> bool:
        return self._states[-1].of_which
