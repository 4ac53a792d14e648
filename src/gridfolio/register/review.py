"""The sheet of a plan on which users confirm or reject links. Its writer and its reader share these words."""

from gridfolio.text import Text

SHEET = Text("Links to review", "关联审核")

HEADERS = {
    "mark": Text("Your review", "审核意见"),
    "source": Text("Source ID", "前项编号"),
    "source_name": Text("Source", "前项名称"),
    "kind": Text("Kind", "关联类型"),
    "target": Text("Target ID", "后项编号"),
    "target_name": Text("Target", "后项名称"),
}
"""The columns that are read back, in any order and among any others."""

MARKS = {"confirmed": Text("confirm", "确认"), "rejected": Text("reject", "否决")}
"""What a user picks in the ``mark`` column, by the status that it gives the link."""

KINDS = {
    "coexists": Text("coexists", "同建"),
    "precedes": Text("precedes", "先后"),
    "excludes": Text("excludes", "互斥"),
}
