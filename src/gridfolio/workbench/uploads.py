"""Receiving a file. It goes straight into the workspace, never through a temporary folder."""

from uuid import UUID

import anyio
from pydantic import BaseModel
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from gridfolio.errors import InputError, Problem
from gridfolio.text import Text
from gridfolio.workbench.store.files import safe_name
from gridfolio.workbench.visit import Visit

MOST_MEGABYTES = 200
MOST_BYTES = MOST_MEGABYTES * 2**20
TOO_LARGE = Text(
    f"A file may be {MOST_MEGABYTES} MB at most. Remove the pictures or sheets that are not needed, or split it.",
    f"单个文件不能超过 {MOST_MEGABYTES} MB。请删除不需要的图片或工作表，或将其拆分。",
)


class Upload(BaseModel):
    batch: UUID
    name: str


async def receive(visit: Visit, request: Request) -> Response:
    """Add a file to a batch. If that fails the batch is dropped, and the workspace is as it was."""
    upload, batches = visit.form(Upload), visit.workspace.batches
    if upload.batch in visit.workspace.setup().files.values():
        raise InputError(Text("These files are in use. Upload them again.", "这批文件已在使用，请重新上传。"))
    name = safe_name(upload.name)
    try:
        _refuse_too_large(int(request.headers.get("content-length", 0)), name)
        async with await anyio.open_file(batches.opened(upload.batch) / name, "xb") as file:
            async for chunk in request.stream():
                _refuse_too_large(await file.tell() + len(chunk), name)
                await file.write(chunk)
    except (InputError, OSError, ClientDisconnect) as error:
        batches.discard(upload.batch)
        if isinstance(error, FileExistsError):
            twice = Text("Two of the files have this name. Rename one.", "有两个文件同名，请将其中一个改名。")
            raise InputError(Problem(twice, file=name)) from None
        if not isinstance(error, ClientDisconnect):
            raise
    return visit.done()


def _refuse_too_large(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise InputError(Problem(TOO_LARGE, file=name))
