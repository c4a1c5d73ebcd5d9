"""Posting a message to a plain http or https address.

Apprise and requests each respell an address, which breaks one that is signed or has repeated keys.
"""

import asyncio
import os
import ssl
import string
from urllib.parse import quote, urlsplit

import aiohttp
from yarl import URL

# An answer that is only late would have the message sent again and again.
WEBHOOK_SECONDS = 20.0


class Webhook:
    def __init__(self, address: str) -> None:
        """Raises `ValueError` unless it is an http or https address."""
        parsed, typed = URL(address), urlsplit(address)
        if parsed.scheme not in ("http", "https") or not parsed.host:
            raise ValueError("not an http or https address")
        spelling = typed._replace(netloc=parsed.raw_authority, fragment="").geturl()
        # Only spaces and letters outside ASCII are escaped, since a request cannot hold them.
        self._url = URL(quote(spelling, safe=string.punctuation), encoded=True)

    def post(self, title: str, body: str) -> tuple[bool, int | None]:
        """Whether it was delivered, and the status of the answer if there was one."""
        # As Apprise's json:// writes it.
        message = {"version": "1.0", "title": title, "message": body}
        try:
            status = asyncio.run(self._post(message | {"attachments": [], "type": "info"}))
        except (aiohttp.ClientError, OSError):
            return False, None
        return 200 <= status < 300, status

    async def _post(self, message: object) -> int:
        async with (
            aiohttp.ClientSession(
                headers={"User-Agent": "Winnow"},
                timeout=aiohttp.ClientTimeout(total=WEBHOOK_SECONDS),
                trust_env=True,
            ) as session,
            session.post(
                self._url,
                json=message,
                allow_redirects=False,
                # The variable by which Apprise's services are given a private authority.
                ssl=ssl.create_default_context(cafile=os.environ.get("REQUESTS_CA_BUNDLE")),
            ) as response,
        ):
            return response.status
