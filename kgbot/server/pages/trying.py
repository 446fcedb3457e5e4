"""The page to try the tagger on a text or a file."""

from typing import cast

from fastapi import APIRouter, Request, Response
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
    if isinstance(file := form.get("file"), UploadFile) and file.filename:
        submission = tagging.Submission(await file.read(), file.filename, language)
    trial, problem, status = None, None, 200
    try:
        if (download := form.get("format")) in tagging.MEDIA_TYPES:
            response = await tagged(request, site, submission, cast(tagging.Format, download))
            response.headers["Content-Disposition"] = f"attachment; filename=names.{download}"
            return response
        trial = await site.analyse(request, tagging.run_trial, submission)
    except (KgbotError, HTTPException) as error:
        problem, status = explain(error).detail, explain(error).status_code
    return render(
        request, "try", status, text=text, language=language, trial=trial, problem=problem
    )
