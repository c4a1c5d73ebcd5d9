"""Every setting, with what it accepts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import tomlkit
from pydantic import (
    AfterValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from extractors.document.selectors import Selector
from extractors.errors import InputError
from extractors.gold import GoldScraper, PairXPaths
from extractors.options import Options, split_method
from extractors.sources.addresses import LOGIN_ADVICE, has_login
from extractors.sources.options import CrawlOptions, Objects, Render
from orchestration.messages.failures import SettingsError
from orchestration.settings.corrections import (
    Address,
    CorrectionSettings,
)
from orchestration.settings.datasets import DatasetSettings
from orchestration.settings.matching import MatchingSettings
from orchestration.settings.schedules import Cron
from orchestration.settings.secrets import check_names, reveal_proxy, reveal_table
from orchestration.settings.table import Table
from orchestration.settings.watches import NotifyUrls, WatchSettings
from warehouse.site_names import names_like

MAX_NAME_LENGTH = 100


def check_site_name(name: str) -> str:
    # Dagster reads "..." in a partition's name as a range.
    is_plain = name.isprintable() and name == name.strip() and "..." not in name
    if not is_plain or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(
            f"a site's name should be 1 to {MAX_NAME_LENGTH} printable characters, "
            "with no space at either end and no '...'"
        )
    return name


def check_dataset_name(name: str) -> str:
    if not name.isprintable() or name != name.strip() or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise ValueError(
            f"a dataset's name should be 1 to {MAX_NAME_LENGTH} printable characters, "
            "with no space at either end"
        )
    return name


def same_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` means: itself, or the only one that differs just in case."""
    like = names_like(name, names)
    if name in like:
        return name
    return like[0] if len(like) == 1 else None


def _location(text: str, info: ValidationInfo) -> str:
    """Paths are relative to the home, so that they mean the same from any folder."""
    text = text.strip()
    if not text:
        raise ValueError("should not be blank")
    if not text.isprintable() and any(mark in text for mark in "\0\b\t\n\f\r"):
        raise ValueError("has a control character: put a path with backslashes in 'single quotes'")
    if "://" in text or not info.context:
        return text
    try:
        return str(info.context["home"] / Path(text).expanduser())
    except RuntimeError as error:
        raise ValueError("names a user's folder that does not exist") from error


def _without_login(text: str) -> str:
    if has_login(text):
        raise ValueError(LOGIN_ADVICE)
    return text


Location = Annotated[str, AfterValidator(_without_login), AfterValidator(_location)]


class GoldPairSettings(Table):
    label: str | None = None
    label_xpath: str | None = None
    value_xpath: str
    rows_xpath: str | None = None


class GoldScraperSettings(Table):
    is_object: str
    pairs: list[GoldPairSettings] = []

    def scraper(self) -> GoldScraper:
        return GoldScraper(self.is_object, [PairXPaths(**dict(pair)) for pair in self.pairs])

    @model_validator(mode="after")
    def _xpaths_compile(self) -> GoldScraperSettings:
        try:
            self.scraper()
        except InputError as error:
            raise ValueError(str(error)) from error
        return self


def _selector(text: str) -> str:
    try:
        Selector(text)
    except InputError as error:
        raise ValueError(str(error)) from error
    return text


def _program(text: str, info: ValidationInfo) -> str:
    """A bare name is left to be found on the PATH."""
    return text if Path(text).name == text else _location(text, info)


LinkSelector = Annotated[Address, AfterValidator(_selector)]
SecretTable = Annotated[dict[str, str], AfterValidator(check_names)]


class SiteSettings(Table):
    source: Location
    max_pages: Annotated[int, Field(ge=1)] | None = None
    delay: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    max_depth: Annotated[int, Field(ge=0)] | None = None
    max_seconds: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    include: list[Address] = []
    exclude: list[Address] = []
    listings: list[Annotated[Address, AfterValidator(_without_login)]] = []
    follow: LinkSelector | None = None
    next_page: LinkSelector | None = None
    render: Render = "auto"
    browser: Annotated[Address, AfterValidator(_program)] | None = None
    headers: SecretTable = Field(default={}, repr=False)
    cookies: SecretTable = Field(default={}, repr=False)
    proxy: str | None = Field(default=None, repr=False)
    objects: Objects = "auto"
    clusterer: str = "auto"
    selector: str = "auto"
    extractor: str = "auto"
    train: Location | None = None
    gold: Location | None = None
    gold_scraper: GoldScraperSettings | None = None
    corrections: CorrectionSettings = CorrectionSettings()
    schedule: Cron | None = None
    probe_schedule: Cron | None = None
    refresh_schedule: Cron | None = None
    refresh_scope: Literal["known", "watched"] = "known"
    watches: list[WatchSettings] = []
    notify: NotifyUrls = Field(default=[], repr=False)

    def crawl_options(self, with_secrets: bool = True) -> CrawlOptions:
        """Secrets are read from the environment now. Raises `InputError` if one is unusable."""
        options = CrawlOptions(
            max_pages=self.max_pages,
            delay=self.delay,
            max_depth=self.max_depth,
            max_seconds=self.max_seconds,
            include=self.include,
            exclude=self.exclude,
            listings=self.listings,
            follow=Selector(self.follow) if self.follow else None,
            next_page=Selector(self.next_page) if self.next_page else None,
            render=self.render,
            browser=self.browser,
            objects=self.objects,
        )
        if not with_secrets:
            return options
        return replace(
            options,
            headers=reveal_table("headers", self.headers),
            cookies=reveal_table("cookies", self.cookies),
            proxy=reveal_proxy(self.proxy) if self.proxy else None,
        )

    def extraction_options(self, workers: int | None) -> Options:
        methods = self.clusterer, self.selector, self.extractor
        return Options.of(workers, self.corrections.parsed(), *methods, self.train, self.objects)

    @field_validator("clusterer", "selector", "extractor")
    @classmethod
    def _known_method(cls, text: str, info: ValidationInfo) -> str:
        try:
            split_method(info.field_name or "", text)
        except InputError as error:
            raise ValueError(str(error)) from error
        return text


def _scheduler_address(text: str) -> str:
    found = re.fullmatch(r"(?:tcp://|tls://)?(?:[\w.-]+|\[[0-9a-fA-F:]+\]):([0-9]{1,5})/?", text)
    if not found or not 0 < int(found[1]) < 2**16:
        raise ValueError("should be a Dask scheduler's address, such as tcp://HOST:8786")
    return text.rstrip("/")


class Settings(Table):
    workers: Annotated[int, Field(ge=1)] | None = None
    scheduler: Annotated[Address, AfterValidator(_scheduler_address)] | None = None
    notify: NotifyUrls = Field(default=[], repr=False)
    sites: dict[Annotated[str, AfterValidator(check_site_name)], SiteSettings] = {}
    datasets: dict[Annotated[str, AfterValidator(check_dataset_name)], DatasetSettings] = {}
    matching: MatchingSettings = MatchingSettings()

    def of_site(self, site: str) -> SiteSettings:
        if site not in self.sites:
            raise SettingsError(f"the settings list no site named {site!r}")
        return self.sites[site]

    def datasets_of(self, site: str) -> dict[str, DatasetSettings]:
        return {name: dataset for name, dataset in self.datasets.items() if site in dataset.sites}

    @field_validator("sites", "datasets")
    @classmethod
    def _names_differ(cls, tables: dict[str, Table]) -> dict[str, Table]:
        for name in tables:
            if (first := names_like(name, tables)[0]) != name:
                raise ValueError(f"{first!r} and {name!r} should differ in more than case")
        return tables

    @model_validator(mode="after")
    def _datasets_name_known_sites(self) -> Settings:
        for name, dataset in self.datasets.items():
            if unknown := [site for site in dataset.sites if site not in self.sites]:
                raise ValueError(
                    f"datasets.{tomlkit.key(name).as_string()}.sites: unknown site "
                    f"{', '.join(map(repr, unknown))}; the settings list "
                    f"{', '.join(self.sites) or 'no site'}"
                )
        return self
