"""The page to try the tagger on a text or on files."""

from typing import cast

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from kgbot.errors import KgbotError
from kgbot.server import tagging
from kgbot.server.api.names import tagged
from kgbot.server.failures import explain
from kgbot.server.pages.rendering import render
from kgbot.server.site import SiteDependency

router = APIRouter()


@router.get("/try")
def blank_form(request: Request) -> Response:
    return render(request, "try", text="", language=None, trial=None, problem=None)


@router.post("/try")
async def try_it(request: Request, site: SiteDependency) -> Response:
    form = await request.form(max_part_size=site.limits.upload)
    text, language = str(form.get("text", "")), str(form.get("language", ""))[:3] or None
    # Browsers send every line end of a text area as CRLF, whatever was typed.
    submission = tagging.Submission(text.replace("\r\n", "\n"), language=language)
    uploads = (each for each in form.getlist("file") if isinstance(each, UploadFile))
    if files := [(each.filename, await each.read()) for each in uploads if each.filename]:
        submission = tagging.Submission(files, language)
    page = int(asked) if (asked := str(form.get("page", ""))[:9]).isdecimal() else 1
    trial, problem, status = None, None, 200
    try:
        if (download := form.get("format")) in tagging.MEDIA_TYPES:
            response = await tagged(request, site, submission, cast(tagging.Format, download), True)
            response.headers["Content-Disposition"] = f"attachment; filename=names.{download}"
            return response
        trial = await site.analyse(request, tagging.run_trial, submission, page)
    except (KgbotError, HTTPException) as error:
        problem, status = explain(error).detail, explain(error).status_code
    values = {"text": text, "language": language, "files": [name for name, _ in files]}
    return await run_in_threadpool(
        render, request, "try", status, trial=trial, problem=problem, **values
    )
