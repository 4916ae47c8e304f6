"""The routes. They check a request and pass it to a worker."""

import asyncio
import mimetypes
from http import HTTPStatus
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError
from starlette.requests import ClientDisconnect

from nimber._model.text import byte_size
from nimber._web.guard import Guard
from nimber._web.pool import Pool
from nimber._web.questions import ROUTES, Question
from nimber._web.refusal import RefusalError

LARGEST_BODY = 16 * 2**10
_SECONDS_TO_SEND = 5
_JSON = "application/json"


def create_app(menu: list[dict[str, Any]], pool: Pool, host: str) -> FastAPI:
    """The page and its routes, for a server that listens on `host`."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, host=host)

    @app.get("/api/games")
    async def games() -> Response:
        return JSONResponse({"games": menu})

    @app.post("/api/{route}")
    async def answer(route: str, request: Request) -> Response:
        try:
            question = await _read_question(route, request)
            status, body = await pool.ask(route, question.model_dump(), request.is_disconnected)
        except RefusalError as refusal:
            return JSONResponse({"error": str(refusal)}, refusal.status)
        return Response(body, status, media_type=_JSON)

    # Windows may call scripts plain text, and a browser then refuses to run them.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _read_question(route: str, request: Request) -> Question:
    if route not in ROUTES:
        raise RefusalError(HTTPStatus.NOT_FOUND, "there is no such route")
    # A browser lets another site send this type only with a consent that is never given here.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != _JSON:
        raise RefusalError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"the body must be {_JSON}")
    try:
        return ROUTES[route].model_validate_json(await _read_body(request))
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"])) or "the body"
        raise RefusalError(HTTPStatus.BAD_REQUEST, f"{key}: {fault['msg']}") from None


async def _read_body(request: Request) -> bytes:
    body = b""
    try:
        async with asyncio.timeout(_SECONDS_TO_SEND):
            async for chunk in request.stream():
                body += chunk
                if len(body) > LARGEST_BODY:
                    message = f"a request may be at most {byte_size(LARGEST_BODY)}"
                    raise RefusalError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
    except (TimeoutError, ClientDisconnect):
        raise RefusalError(HTTPStatus.REQUEST_TIMEOUT, "the request did not arrive") from None
    return body
