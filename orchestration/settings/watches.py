"""Watches, and where alerts go."""

from __future__ import annotations

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from orchestration.settings.table import Table


def check_notify_urls(given: object) -> list[str]:
    """Checks the type too, since pydantic's own message would show the secret."""
    urls = []
    for url in given if isinstance(given, list) else [given]:
        if not isinstance(url, str) or not ("://" in url or "${" in url):
            raise ValueError("should be a URL, such as https://HOST/PATH or mailto://…, or ${NAME}")
        urls.append(url.strip())
    return urls


NotifyUrls = Annotated[list[str], BeforeValidator(check_notify_urls)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class WatchSettings(Table):
    """Without `url` it covers every object of the site."""

    url: Text | None = None
    below: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    currency: Annotated[Text, StringConstraints(to_upper=True)] | None = None
    drop: Annotated[float, Field(gt=0, lt=100, allow_inf_nan=False)] | None = None
    undercut: Annotated[float, Field(gt=0, lt=100, allow_inf_nan=False)] | None = None
    back_in_stock: bool = False
    notify: NotifyUrls = Field(default=[], repr=False)

    @model_validator(mode="after")
    def _has_a_condition(self) -> WatchSettings:
        if not (self.below or self.drop or self.undercut or self.back_in_stock):
            raise ValueError("needs below, drop, undercut or back_in_stock")
        return self
