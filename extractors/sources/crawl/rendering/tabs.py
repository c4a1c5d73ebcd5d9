"""A tab with a profile of its own, which is wiped after each page: a new one costs far more."""

from __future__ import annotations

from contextlib import suppress

from ada_url import URL
from playwright.async_api import BrowserContext, Error, Route, WebSocketRoute

from extractors.sources.crawl.rendering.redirects import ScriptRedirects
from extractors.sources.crawl.rendering.traffic import Traffic

# A tab's process grows with each page.
PAGES_PER_TAB = 100

# Stylesheets are answered as empty, which fits no hash. Put back in place, a link loads anew.
_DROP_INTEGRITY = """new MutationObserver(() => document
    .querySelectorAll('link[integrity]:is([rel~=stylesheet i], [as=style i])')
    .forEach(link => {
        link.removeAttribute('integrity');
        link.parentNode.insertBefore(link, link.nextSibling);
    })).observe(document, {childList: true, subtree: true})"""
# These belong to the tab and not to the profile, and only a page can reach them.
_FORGET_SESSION = "if (window === top && !opener) { name = ''; sessionStorage.clear() }"


class NotWiped(Exception):
    """The tab must not show another page."""


class Tab:
    """`traffic` answers the requests of the page that it shows."""

    def __init__(self, profile: BrowserContext) -> None:
        self.profile = profile
        self.traffic: Traffic | None = None
        self._pages = 0

    async def open(self) -> None:
        await self.profile.add_init_script(_DROP_INTEGRITY)
        await self.profile.add_init_script(_FORGET_SESSION)
        await self.profile.route("**/*", self._answer)
        await self.profile.route_web_socket("**/*", _refuse_socket)
        self.window = await self.profile.new_page()
        self._session = await self.profile.new_cdp_session(self.window)
        self._identity = (await self._session.send("Target.getTargetInfo"))["targetInfo"]
        self.redirects = ScriptRedirects(self._session)
        await self.redirects.watch()

    async def wipe(self, url: str) -> None:
        """Frames are blocked, so the page at `url` has stored things under its own origin only."""
        self._pages += 1
        if self._pages >= PAGES_PER_TAB:
            raise NotWiped
        # First, since a page may store things as it is left.
        await self.window.goto("about:blank", wait_until="commit", timeout=0)
        if await self._has_company():
            raise NotWiped
        everything = {"origin": URL(url).origin, "storageTypes": "all"}
        await self._session.send("Storage.clearDataForOrigin", everything)
        await self._session.send("Page.resetNavigationHistory")
        await self.profile.clear_cookies()
        self.redirects.forget()

    async def _has_company(self) -> bool:
        """A pop-up or a shared worker may outlive its page."""
        return any(
            target.get("browserContextId") == self._identity["browserContextId"]
            and target["targetId"] != self._identity["targetId"]
            and target["type"] != "browser_ui"
            for target in (await self._session.send("Target.getTargets"))["targetInfos"]
        )

    async def _answer(self, route: Route) -> None:
        # The page may be closed before its answer is ready.
        with suppress(Error):
            await (self.traffic.answer(route) if self.traffic else route.abort())


async def _refuse_socket(socket: WebSocketRoute) -> None:
    await socket.close()
