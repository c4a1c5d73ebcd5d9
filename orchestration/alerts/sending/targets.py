"""Where alerts are sent. A target's URL is a secret, so nothing here shows or logs it."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from extractors.errors import InputError
from orchestration.settings.secrets import reveal

if TYPE_CHECKING:
    from apprise import NotifyBase

# Takes a title and a body. Tells whether they were delivered, and the HTTP status if it is known.
Sender = Callable[[str, str], tuple[bool, int | None]]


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

    def sender(self) -> Sender:
        """Raises `InputError` if the URL cannot be used."""
        import apprise  # these are slow to import

        from orchestration.alerts.sending.webhooks import Webhook

        logger = logging.getLogger("apprise")
        logger.addFilter(_only_the_status)
        logger.propagate = False
        url = reveal("it", self.url)
        # A redirected POST arrives as a GET with no message, and would count as delivered.
        asset = apprise.AppriseAsset(
            app_id="Winnow", app_desc="Winnow", async_mode=False, http_redirects=False
        )
        try:
            if service := apprise.Apprise.instantiate(url, asset):
                return partial(_notify, service)
            return Webhook(url).post
        except ValueError:
            raise InputError(
                "it is not a webhook's address, nor a URL that Apprise knows"
            ) from None

    def send(self, title: str, body: str) -> str | None:
        """Why the message could not be sent, or None if it was."""
        try:
            is_sent, status = self.sender()(title, body)
        except InputError as error:
            return str(error)
        except Exception as error:
            return f"unexpected {type(error).__name__}"
        if is_sent:
            return None
        return f"it answered with status {status}" if status else "it was unreachable, or refused"


def _notify(service: NotifyBase, title: str, body: str) -> tuple[bool, int | None]:
    import apprise

    # A service would refuse a long message for good. Only Apprise knows its size with the title
    # and the service's escapes, and it leaves one that fits whole.
    service.overflow_mode = apprise.OverflowMode.SPLIT
    result = apprise.Apprise(service).notify(body, title, body_format="text")
    return bool(result), next((int(e.message) for e in result.logs() if e.message.isdigit()), None)


def _only_the_status(record: logging.LogRecord) -> bool:
    """Apprise's messages quote the URL, so all that is kept of them is an HTTP status."""
    if status := re.search(r"error=(\d{3})\b", record.getMessage()):
        record.msg, record.args = status[1], ()
    return status is not None
