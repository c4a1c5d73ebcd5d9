"""Where alerts are sent. A target's URL is a secret, so nothing here shows or logs it."""

from __future__ import annotations

import hashlib
import logging
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, cast
from urllib.parse import parse_qsl, urlsplit

from extractors.errors import InputError
from orchestration.settings.secrets import reveal

if TYPE_CHECKING:
    from apprise import NotifyBase
    from apprise.plugins.custom_json import NotifyJSON

_WEBHOOK_SCHEMES = {"http": "json", "https": "jsons"}
# Apprise waits 4 s. An answer that is only late would have the message sent again and again.
WEBHOOK_SECONDS = 20.0


def scheme_of(url: str) -> str:
    """As much of a notify URL as may be shown."""
    found = re.match(r"[a-zA-Z][\w+-]{0,19}://|\$\{\w+\}$", url)
    return found[0].replace("://", "://…") if found else "…"


@dataclass(frozen=True)
class Target:
    """`setting` names the place in the settings that gives `url`."""

    url: str = field(repr=False)
    setting: str = field(compare=False)

    @property
    def key(self) -> str:
        return hashlib.sha256(self.url.encode()).hexdigest()[:12]

    def __str__(self) -> str:
        return f"{self.setting} ({scheme_of(self.url)})"

    def service(self) -> NotifyBase:
        """Raises `InputError` if the URL cannot be used."""
        import apprise  # slow to import

        logger = logging.getLogger("apprise")
        logger.addFilter(_only_the_status)
        logger.propagate = False
        url = reveal("it", self.url)
        # A redirected POST arrives as a GET with no message, and would count as delivered.
        asset = apprise.AppriseAsset(
            app_id="Winnow", app_desc="Winnow", async_mode=False, http_redirects=False
        )
        try:
            service = apprise.Apprise.instantiate(url, asset)
            if not service and (parts := urlsplit(url)).scheme in _WEBHOOK_SCHEMES:
                bare = parts._replace(scheme=_WEBHOOK_SCHEMES[parts.scheme], query="")
                if service := apprise.Apprise.instantiate(bare.geturl(), asset):
                    query = dict(parse_qsl(parts.query, keep_blank_values=True))
                    cast("NotifyJSON", service).params = query
                    service.socket_read_timeout = WEBHOOK_SECONDS
        except ValueError:
            service = None
        if not service:
            raise InputError("it is not a webhook's address, nor a URL that Apprise knows")
        return service

    def send(self, title: str, body: str) -> str | None:
        """Why the message could not be sent, or None if it was."""
        import apprise

        try:
            service = self.service()
            if len(body) > service.body_maxlen:  # a chat service would refuse it for good
                service.overflow_mode = apprise.OverflowMode.SPLIT
            result = apprise.Apprise(service).notify(body, title, body_format="text")
        except InputError as error:
            return str(error)
        except Exception as error:
            return f"unexpected {type(error).__name__}"
        if result:
            return None
        status = next((e.message for e in result.logs() if e.message.isdigit()), None)
        return f"it answered with status {status}" if status else "it was unreachable, or refused"


def _only_the_status(record: logging.LogRecord) -> bool:
    """Apprise's messages quote the URL, so all that is kept of them is an HTTP status."""
    if status := re.search(r"error=(\d{3})\b", record.getMessage()):
        record.msg, record.args = status[1], ()
    return status is not None
