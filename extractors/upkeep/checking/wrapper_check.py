"""Whether the last good wrapper still fits a site, and if not, why."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from extractors.learning.samples.sizes import OBJECT_PAGES
from extractors.options import Options
from extractors.page import PageSet
from extractors.sampling import sample
from extractors.sources.crawl.likeness import OFFER
from extractors.templates.finding import page_row
from extractors.upkeep.checking.absences import notice
from extractors.upkeep.checking.known_pages import MIN_PAGES, MIN_VANISHED_PAGES, KnownPageChecks
from extractors.upkeep.checking.lists import check_lists
from extractors.upkeep.checking.placing import (
    NO_TEMPLATE,
    Placer,
    object_templates,
    updated_templates,
)
from extractors.upkeep.findings import Fit, PreviousHarvest, WrapperCheck
from extractors.upkeep.moved_pages import MAX_MOVED_PAGES, find_moved_pages
from extractors.upkeep.page_shapes import PageShape, read_shapes
from extractors.upkeep.page_values import read_values
from extractors.values.false_pages import WALL, false_page
from extractors.workers.parallel import PageRunner, Progress
from extractors.wrappers.lists.cards import Cards

# Of the changed pages that look as they did, and of new pages, this many are read in full.
PAGES_READ_IN_FULL = 100
SHAPES_PER_BATCH = 1000
GROWTH = 2
NO_TEMPLATE_SHARE = 0.25
NEARLY_ALL = 0.9
# Lists that fill the pages' gaps are redesigned if they give less than this share of their prices.
KEPT_CARD_PRICES = 0.5


def review(
    earlier: PreviousHarvest,
    pages: PageSet,
    changed_urls: Sequence[str],
    options: Options,
    progress: Progress | None = None,
    fetched_urls: Collection[str] | None = None,
) -> WrapperCheck:
    """`changed_urls` are new, or differ from the earlier pages.

    Give `fetched_urls`, changed or not, if only some of `pages` were fetched today: shares are
    then taken of those.
    """
    urls, known = set(pages.urls), set(earlier.templates.pages["url"])
    changed = urls.intersection(changed_urls) | (urls - known)
    fetched = urls if fetched_urls is None else changed | urls.intersection(fetched_urls)
    if not changed and urls == known:
        checked = len(fetched & _object_urls(earlier))
        return WrapperCheck(Fit("fits", "No page has changed.", 1.0, checked), earlier.templates)
    if not earlier.wrapper.domains:
        return WrapperCheck(Fit("outgrown", "The site had no objects, and its pages have changed."))
    if earlier.wrapper.has_lists:
        if all(rules.lists for rules in earlier.wrapper.domains.values()):
            return check_lists(earlier, pages, changed, fetched, options)
        return WrapperCheck(
            Fit("outgrown", "The site has lists and detail pages, and has changed.")
        )
    return _Checker(earlier, pages, fetched, options, progress).review(changed)


def probe(earlier: PreviousHarvest, fresh: PageSet, options: Options) -> Fit:
    """Judges a few known object pages. `outgrown` means that only a full harvest can tell."""
    urls = _object_urls(earlier).intersection(fresh.urls)
    if earlier.wrapper.has_lists:
        return check_lists(earlier, fresh, urls, urls, options).fit
    found = KnownPageChecks(earlier.wrapper, len(urls))
    found.compare_pages(earlier, fresh, {url: url for url in urls}, options)
    if fit := found.blocked() or found.redesigned() or found.outgrown():
        return fit
    if len(found.absences) >= max(MIN_PAGES, NEARLY_ALL * len(urls)):
        reason = f"{len(found.absences)} of {len(urls)} known object pages no longer show theirs."
        return Fit("outgrown", reason, 1 - len(found.absences) / len(urls), len(urls))
    return found.fits()


def _object_urls(earlier: PreviousHarvest) -> set[str]:
    return set(earlier.templates.pages.filter("is_object_page")["url"])


class _Checker:
    """`_rows` gathers the changed pages' places; `_unplaced` are those that have none yet."""

    def __init__(
        self,
        earlier: PreviousHarvest,
        pages: PageSet,
        fetched: set[str],
        options: Options,
        progress: Progress | None,
    ) -> None:
        self._earlier, self._pages, self._options = earlier, pages, options
        self._runner = PageRunner(pages, options.workers, progress)
        self._objects = _object_urls(earlier)
        self._object_templates = object_templates(earlier.templates)
        self._template_of: dict[str, str] = dict(
            earlier.templates.pages.select("url", "template_id").iter_rows()
        )
        self._found = KnownPageChecks(earlier.wrapper, len(self._objects & fetched))
        self._rows: dict[str, dict[str, Any]] = {}
        self._unplaced: dict[str, PageShape] = {}
        self._walled: dict[str, str] = {}

    def review(self, changed: set[str]) -> WrapperCheck:
        found = self._found
        self._check_known(changed & self._template_of.keys())
        if fit := found.blocked() or found.redesigned():
            return WrapperCheck(fit, None, self._walled)
        self._unplaced |= read_shapes(self._runner, list(changed - self._template_of.keys()))
        new_objects, unmatched = self._place()
        lost = (self._objects - set(self._pages.urls)) | (found.absences.keys() - self._walled)
        fit = self._judge_turnover(lost, new_objects, unmatched) or found.outgrown()
        if fit := fit or self._judge_cards(lost):
            return WrapperCheck(fit, None, self._walled)
        # The caller puts the earlier page back in place of a wall, so it keeps its row.
        rows = {url: row for url, row in self._rows.items() if url not in self._walled}
        templates = updated_templates(self._earlier.templates, set(self._pages.urls), rows)
        return WrapperCheck(found.fits(), templates, self._walled)

    def _check_known(self, urls: set[str]) -> None:
        """Every page that looks different is read in full, and a sample of the rest."""
        earlier, options = self._earlier, self._options
        different: dict[str, PageShape] = {}
        remaining = iter(sorted(urls))
        while batch := list(islice(remaining, SHAPES_PER_BATCH)):
            before = read_shapes(PageRunner(earlier.pages, options.workers), batch)
            for url, shape in read_shapes(self._runner, batch).items():
                self._put(url, self._template_of[url], shape)
                if not shape.resembles(before[url]):
                    different[url] = shape
        alike = (urls & self._objects) - different.keys()
        chosen = sample(alike, PAGES_READ_IN_FULL)
        for group, weight in (
            (different.keys() & self._objects, 1.0),
            (chosen, len(alike) / max(1, len(chosen))),
        ):
            self._found.compare_pages(earlier, self._pages, {u: u for u in group}, options, weight)
        self._walled = self._found.walled() | self._walled_others(different.keys() - self._objects)
        for url in different.keys() - self._walled.keys():
            absence = self._found.absences.get(url)
            if absence and absence.kind == "gone":
                self._put(url, NO_TEMPLATE, different[url])
                self._rows[url] |= {"is_object_page": False, "reason": absence.cause}
            elif absence or url not in self._objects:
                self._unplaced[url] = different[url]

    def _walled_others(self, urls: set[str]) -> dict[str, str]:
        """Listings and the like. They have no values to miss, so they must have lost most text."""
        walled = {}
        remaining = iter(sorted(urls))
        while batch := list(islice(remaining, PAGES_READ_IN_FULL)):
            olds, news = (
                read_values(pages, batch, self._earlier.wrapper, self._options)
                for pages in (self._earlier.pages, self._pages)
            )
            for url in olds.keys() & news.keys():
                old, new = olds[url], news[url]
                said = notice(old, new) if 2 * len(new.text) < len(old.text) else None
                if said and said.kind == "walled":
                    walled[url] = said.cause
        return walled

    def _place(self) -> tuple[set[str], set[str]]:
        """Returns the new object pages, and the pages that look like objects but fit nowhere."""
        if not self._unplaced:
            return set(), set()
        placer = Placer(self._earlier, self._options.workers)
        far = {}
        for url, shape in self._unplaced.items():
            template_id, is_near = placer.place(url, shape)
            is_absent = url in self._found.absences and template_id in self._object_templates
            self._put(url, template_id if is_near and not is_absent else NO_TEMPLATE, shape)
            if not is_near and self._options.corrections.verdict(url) is None:
                far[url] = template_id
        new_objects = {url for url in self._unplaced if self._rows[url]["is_object_page"]}
        chosen = [*sample(far, PAGES_READ_IN_FULL), *sample(new_objects, PAGES_READ_IN_FULL)]
        unmatched = set()
        for url, page in read_values(
            self._pages, chosen, self._earlier.wrapper, self._options
        ).items():
            is_read = page.is_object and page.has_landmarks and page.has_object_parts
            if far.get(url) in self._object_templates and is_read:
                self._put(url, far[url], self._unplaced[url])
                new_objects.add(url)
            if url in new_objects:
                self._found.note_labels(page)
            elif page.likeness >= OFFER or (far[url] in self._object_templates and page.likeness):
                unmatched.add(url)
        return new_objects, unmatched

    def _judge_turnover(
        self, lost: set[str], new_objects: set[str], unmatched: set[str]
    ) -> Fit | None:
        """What the objects that came and went say of the site."""
        earlier, found = self._earlier, self._found
        old_urls = sample(lost, MAX_MOVED_PAGES)
        old_url_of = find_moved_pages(
            self._unplaced, earlier.pages, old_urls, self._options.workers
        )
        old_url_of = {url: old_url_of[url] for url in sample(old_url_of, PAGES_READ_IN_FULL)}
        moved = KnownPageChecks(earlier.wrapper, len(old_url_of))
        moved.compare_pages(earlier, self._pages, old_url_of, self._options)
        if len(old_url_of) >= min(MIN_PAGES, len(self._objects)) and (fit := moved.redesigned()):
            return fit
        if 2 * len(lost) > len(self._objects) and len(unmatched) >= max(
            MIN_PAGES, len(new_objects)
        ):
            reason = "Most known object pages are gone, and the new ones have another design."
            return Fit("redesigned", reason, 1 - len(lost) / len(self._objects), len(self._objects))
        if unmatched:
            return found.fit("outgrown", f"A new kind of page may show objects: {min(unmatched)}")
        if not new_objects and self._is_emptied(lost):
            reason = "Nearly all known object pages are gone at once, and none took their place."
            return Fit("blocked", reason, 1 - len(lost) / len(self._objects), len(self._objects))
        learned_from = earlier.wrapper.object_pages or len(self._objects)
        count = len(self._objects - lost | new_objects)
        if learned_from < OBJECT_PAGES and count >= GROWTH * learned_from:
            reason = f"The site has grown from {learned_from} to {count} object pages."
            return found.fit("outgrown", reason)
        without_template = sum(
            self._rows[url]["template_id"] == NO_TEMPLATE for url in self._unplaced
        )
        if without_template >= max(MIN_PAGES, NO_TEMPLATE_SHARE * len(self._pages.urls)):
            return found.fit(
                "outgrown", f"{without_template} pages fit none of the site's templates."
            )
        return None

    def _judge_cards(self, lost: set[str]) -> Fit | None:
        """Prices that come from the lists can vanish while every object page stays the same."""
        earlier = self._earlier
        if not earlier.wrapper.has_cards:
            return None
        # A walled page keeps its earlier version, so it counts on neither side.
        skipped = self._objects | self._walled.keys()
        before, after = (
            Cards(
                PageRunner(pages, self._options.workers), earlier.wrapper, set(pages.urls) - skipped
            ).price_count
            for pages in (earlier.pages, self._pages)
        )
        # An object that is gone takes its card with it.
        expected = before - len(lost)
        if expected >= MIN_PAGES and after < KEPT_CARD_PRICES * expected:
            reason = f"The site's lists give {after} prices, where they gave {before}."
            return self._found.fit("redesigned", reason)
        return None

    def _is_emptied(self, lost: set[str]) -> bool:
        """Pages that are simply missing count only if a wall may have hidden them."""
        summaries = (shape.summary for shape in self._unplaced.values())
        kinds = (false_page(summary.heading, summary.page_title) or "" for summary in summaries)
        has_wall = bool(self._walled) or any(kind.startswith(WALL) for kind in kinds)
        count = len(lost if has_wall else self._found.absences)
        return count >= max(MIN_VANISHED_PAGES, NEARLY_ALL * len(self._objects))

    def _put(self, url: str, template_id: str, shape: PageShape) -> None:
        is_object = template_id in self._object_templates
        corrections = self._options.corrections
        self._rows[url] = page_row(url, template_id, is_object, shape.summary, corrections)
