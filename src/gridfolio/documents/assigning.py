"""Sorting what documents say by the project that it is about."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from gridfolio.documents.choosing import Evidence
from gridfolio.documents.facts.titles import name_in_file_name
from gridfolio.documents.findings import Finding, Study
from gridfolio.documents.matching import Name, Projects, read_names
from gridfolio.register import Register
from gridfolio.text import Text, listed


@dataclass
class Assignment:
    names: list[str] = field(default_factory=list)
    """The register's projects, or those that the documents name."""
    evidence: dict[int, list[Evidence]] = field(default_factory=lambda: defaultdict(list))
    """By position in ``names``."""
    unassigned: list[tuple[str, Text]] = field(default_factory=list)
    """A file, and why its values, or one project's in it, have no home."""


@dataclass(frozen=True, slots=True)
class _Subject:
    """One project in one document."""

    file: str
    title: str
    hint: str
    """The name in its file's name or, if nothing else names it, in its folder's."""
    path: str
    """What may hold its id."""
    evidence: list[Evidence]


def assign(studies: dict[str, Study], register: Register | None) -> Assignment:
    """``studies`` are by their path inside the folder. With no register, each new name is a new project."""
    subjects = [subject for file, study in studies.items() for subject in _subjects(file, study)]
    texts = sorted({text for subject in subjects for text in (subject.title, subject.hint)})
    names = dict(zip(texts, read_names(texts), strict=True))
    projects = _known(register) if register else _named([names[one.title or one.hint] for one in subjects])
    assignment = Assignment([name.text for name in projects.names])
    for subject in subjects:
        by_title = projects.named(names[subject.title])
        by_file = projects.identified(subject.path) or projects.named(names[subject.hint])
        found = (
            [at for at in by_title if at in by_file]
            or (by_title if not register else [])
            or sorted({*by_title, *by_file})
        )
        if len(found) == 1:
            assignment.evidence[found[0]] += subject.evidence
        else:
            reason = _why_not(names[subject.title or subject.hint], found, projects)
            assignment.unassigned.append((subject.file, reason))
    return assignment


def _subjects(file: str, study: Study) -> list[_Subject]:
    by_project: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in (*filter(None, [study.title]), *study.findings):
        by_project[finding.project].append(finding)
    path, title = PurePosixPath(file), str(study.title.value) if study.title else ""
    hint = name_in_file_name(path.stem) or ("" if title else name_in_file_name(path.parent.name))
    subjects = []
    for project, findings in by_project.items() or [(None, [])]:
        evidence = [Evidence(file, study.stage, finding) for finding in findings]
        clues = (project, "", "") if project else (title, hint, path.stem if title else str(path))
        subjects.append(_Subject(file, *clues, evidence))
    return subjects


def _known(register: Register) -> Projects:
    has_ids = any("id" in source.columns for source in register.sources)
    return Projects(read_names(register.projects["name"].to_list()), register.projects["id"] if has_ids else ())


def _named(names: list[Name]) -> Projects:
    """The fullest spelling of each name stands for the others."""
    projects = Projects()
    for name in sorted(set(names), key=lambda name: (-len(name.text), name.text)):
        if name.text and not projects.named(name):
            projects.add(name)
    return Projects(sorted(projects.names, key=lambda name: name.text))


def _why_not(name: Name, found: list[int], projects: Projects) -> Text:
    remedy = Text("Put the project's id or name in the file's name.", "请在文件名中写明项目的编号或名称。")
    if found:
        which = listed(f"'{projects.names[at].text}'" for at in found)
        cause = Text(f"It could belong to several projects: {which.en}.", f"可能属于多个项目：{which.zh}。")
    elif not name.text:
        cause = Text("No single project is named in it.", "未找到唯一的项目名称。")
    elif nearest := projects.nearest(name):
        cause = Text(
            f"'{name.text}' is not in the register. The nearest is '{nearest}'.",
            f"项目库中没有“{name.text}”，最接近的是“{nearest}”。",
        )
    else:
        cause = Text(f"'{name.text}' is not in the register.", f"项目库中没有“{name.text}”。")
    return Text(f"{cause.en} {remedy.en}", cause.zh + remedy.zh)
