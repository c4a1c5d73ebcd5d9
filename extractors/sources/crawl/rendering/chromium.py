"""The browser's process, which has no network of its own."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial

from playwright.async_api import Browser, BrowserContext, Playwright, async_playwright

from extractors.sources.crawl.network.identity import USER_AGENT
from extractors.sources.crawl.rendering.failures import NoBrowser

ANSWER_SECONDS = 10.0
# The driver gives a browser 30 s to end, and then kills it.
_ENDING_SECONDS = 35.0

_UNWANTED_FEATURES = (
    # Each window would load its address bar as web pages, at more cost than the page itself.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess", "RenderDocument"),
    # This list takes the place of Playwright's, so it repeats what matters of that.
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("ThirdPartyStoragePartitioning", "OptimizationHints", "NetworkTimeServiceQuerying"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "PreconnectToSearch", "Translate"),
)
_FLAGS = (
    # A request that is not intercepted goes to a proxy that does not exist, and fails.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-server=http://no-network.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
)
# Tall, so that what loads on scrolling into view loads at once.
_WIDTH, _HEIGHT = 1280, 4000


class Chromium:
    """With Playwright's driver, which is a process too and may die as well."""

    def __init__(self, driver: Playwright, browser: Browser) -> None:
        self._driver, self._browser = driver, browser
        self._is_given_up = False

    @classmethod
    async def start(cls, executable: str) -> Chromium:
        driver = await async_playwright().start()
        try:
            return cls(driver, await _launch(driver, executable))
        except Exception as failure:
            await succeeds(driver.stop())
            raise NoBrowser(
                f"{executable} did not start as Chromium: "
                "give a working one in the `browser` setting"
            ) from failure

    @property
    def works(self) -> bool:
        return self._browser.is_connected() and not self._is_given_up

    async def new_profile(self) -> BrowserContext:
        try:
            async with asyncio.timeout(3 * ANSWER_SECONDS):
                return await self._browser.new_context(
                    user_agent=USER_AGENT,
                    service_workers="block",
                    accept_downloads=False,
                    viewport={"width": _WIDTH, "height": _HEIGHT},
                )
        except Exception:
            self._is_given_up = True
            raise

    async def close_profile(self, profile: BrowserContext) -> None:
        """That works even if its page hangs, so a failure is the browser's."""
        if self.works and not await succeeds(profile.close()):
            self._is_given_up = True

    async def close(self) -> None:
        if self.works:
            await succeeds(self._browser.close())
        self._is_given_up = True
        await succeeds(self._driver.stop(), _ENDING_SECONDS)


async def succeeds(work: Awaitable[object], seconds: float = ANSWER_SECONDS) -> bool:
    """In time. If its driver has died, Playwright raises a bare Exception."""
    try:
        await asyncio.wait_for(work, seconds)
    except Exception:
        return False
    return True


async def _launch(driver: Playwright, executable: str) -> Browser:
    """With Chromium's sandbox where it can run, which is not as root or in most containers."""
    # Ctrl-C is left to us, so that the browser is closed in good order.
    launch = partial(
        driver.chromium.launch, executable_path=executable, args=_FLAGS, handle_sigint=False
    )
    with suppress(Exception):
        return await launch(chromium_sandbox=True)
    return await launch(chromium_sandbox=False)
