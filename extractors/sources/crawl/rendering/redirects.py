"""Lets a redirected script run under its final URL, which its imports are relative to."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ada_url import normalize_url
from playwright.async_api import CDPSession, Error, Route

from extractors.sources.responses import Response


class ScriptRedirects:
    """Playwright does not intercept the request after a redirect, so DevTools has to."""

    def __init__(self, session: CDPSession) -> None:
        self._session = session
        self._targets: dict[str, tuple[Response, Mapping[str, str]]] = {}

    async def watch(self) -> None:
        self._session.on("Fetch.requestPaused", self._answer)
        await self._session.send("Fetch.enable", {"patterns": [{"resourceType": "Script"}]})

    def forget(self) -> None:
        self._targets.clear()

    async def send_on(self, route: Route, script: Response, headers: Mapping[str, str]) -> None:
        """Redirects the browser to the script, which has been fetched already."""
        url = normalize_url(script.url)
        self._targets[url] = script, headers
        await route.fulfill(status=307, headers={"location": url})

    async def _answer(self, paused: dict[str, Any]) -> None:
        request = {"requestId": paused["requestId"]}
        target = "redirectedRequestId" in paused and self._targets.get(paused["request"]["url"])
        # The page may be closed by now.
        with suppress(Error):
            if not target:
                await self._session.send("Fetch.continueRequest", request)
                return
            script, headers = target
            answer = {
                "responseCode": script.status,
                "responseHeaders": [{"name": k, "value": v} for k, v in headers.items()],
                "body": b64encode(script.body or b"").decode(),
            }
            await self._session.send("Fetch.fulfillRequest", request | answer)
