import gzip
import zlib
from datetime import UTC, datetime
from itertools import accumulate

import brotli
import pytest
from backports import zstd
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.errors import InputError
from tests.extractors.sources.archives import HTML, SITE, http, record


def chunked(body):
    parts = (body[:9], body[9:], b"")
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in parts)


RECORDS = [record(f"/{number}", http()) for number in range(3)]


@pytest.fixture(scope="module")
def read_archive(read, tmp_path_factory):
    path = tmp_path_factory.mktemp("archives") / "shop.warc"

    def read_archive(*parts, **options):
        path.write_bytes(b"".join(parts))
        fetches, reading = read(path, **options)
        return {url.removeprefix(SITE): fetch for url, fetch in fetches.items()}, reading.cut_short

    return read_archive


@pytest.mark.parametrize(
    "parts",
    [RECORDS, [gzip.compress(part) for part in RECORDS], [gzip.compress(b"".join(RECORDS))]],
    ids=["plain", "gzip per record", "gzip as a whole"],
)
def test_every_packing_gives_the_same_pages(read_archive, parts):
    fetches, cut_short = read_archive(*parts)
    assert [fetch.page.body for fetch in fetches.values()] == [HTML] * 3
    assert fetches["/0"].fetched_at == datetime(2024, 5, 1, 12, tzinfo=UTC)
    assert cut_short is None


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        ("Transfer-Encoding: Chunked", chunked(HTML)),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", chunked(gzip.compress(HTML))),
        ("Content-Encoding: deflate", zlib.compress(HTML)),
        ("Content-Encoding: deflate", zlib.compress(HTML, wbits=-15)),
        ("Content-Encoding: br", brotli.compress(HTML)),
        ("Content-Encoding: zstd", zstd.compress(HTML[:9]) + zstd.compress(HTML[9:])),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", HTML),
    ],
    ids=["chunked", "chunked gzip", "zlib", "bare deflate", "brotli", "zstd", "already decoded"],
)
def test_bodies_are_decoded(read_archive, headers, body):
    fetches, _ = read_archive(record("/", http(body, headers + "\r\n")))
    assert fetches["/"].page.body == HTML


@pytest.mark.parametrize(
    ("coding", "make_body", "cause"),
    [
        ("gzip", lambda: b"\x1f\x8b junk", "damaged gzip"),
        ("gzip", lambda: gzip.compress(HTML)[:-12], "cut-off gzip"),
        ("zstd", lambda: b"junk junk", "damaged zstd"),
        ("zstd", lambda: zstd.compress(HTML)[:-12], "cut-off zstd"),
        ("zstd", lambda: zstd.compress(bytes(2 * MAX_PAGE_BYTES)), "size limit"),
        ("compress", lambda: b"\x1f\x9d", "unsupported"),
        ("gzip", lambda: gzip.compress(bytes(MAX_PAGE_BYTES + 9), 1), "size limit"),
        ("br", lambda: brotli.compress(bytes(2 * MAX_PAGE_BYTES), quality=1), "size limit"),
        ("identity", lambda: bytes(2 * MAX_PAGE_BYTES), "size limit"),
    ],
)
def test_a_bad_body_is_reported_and_the_rest_is_read(read_archive, coding, make_body, cause):
    bad = record("/bad", http(make_body(), f"Content-Encoding: {coding}\r\n"))
    fetches, cut_short = read_archive(bad, RECORDS[0])
    assert cause in fetches["/bad"].error
    assert (fetches["/bad"].page, fetches["/0"].page.body, cut_short) == (None, HTML, None)


def test_only_html_answers_are_pages(read_archive):
    fetches, _ = read_archive(
        record("/request", b"GET / HTTP/1.1\r\n\r\n", "request"),
        record("dns:shop.test", b"shop.test. A"),
        record("/old/", http(b"", "Location: ../new\r\n", 301)),
        record("/gone", http(status=404)),
        record("/logo", http(b"\x89PNG", content_type="image/png")),
        record("/manual", http(b"%PDF-1.7")),
        record("/robots.txt", http(b"User-agent: *", content_type="text/plain")),
        record("/mislabelled", http(content_type="text/plain")),
        record("/saved", HTML, "resource", "Content-Type: text/html\r\n"),
    )
    assert [url for url, fetch in fetches.items() if fetch.page] == ["/mislabelled", "/saved"]
    assert len(fetches) == 7
    assert (fetches["/old/"].redirects_to, fetches["/gone"].status) == (f"{SITE}/new", 404)


def test_urls_keep_their_spelling(read_archive):
    paths = ["/caf%c3%a9?b=1&a=2", "/café tent"]
    records = [record(path, http()) for path in paths]
    fetches, _ = read_archive(*records, record(f"<{SITE}/wget>", http()))
    assert list(fetches) == [*paths, "/wget"]


@pytest.mark.parametrize("url", ["https://shop.test:x/", "https://shop.test[", "https://"])
def test_a_record_with_no_valid_url_is_reported_and_gives_no_page(read_archive, url):
    bad, good = read_archive(record(url, http()), RECORDS[0])[0].values()
    assert (bad.page, bad.error, good.page.body) == (None, "not a valid address", HTML)


def test_a_date_outside_the_calendar_loses_no_page(read_archive):
    early = RECORDS[0].replace(b"2024-05-01T12:00:00Z", b"0001-01-01T00:00:00+02:00")
    assert read_archive(early)[0]["/0"].page.body == HTML


def test_a_revisit_gets_the_body_that_it_repeats(read_archive):
    fetches, _ = read_archive(
        record("/first", http(), extra="WARC-Payload-Digest: sha1:A\r\n"),
        record("/same", http(b""), "revisit", "WARC-Payload-Digest: sha1:A\r\n"),
        record("/named", b"", "revisit", f"WARC-Refers-To-Target-URI: {SITE}/first\r\n"),
        record("/lost", http(b""), "revisit", "WARC-Payload-Digest: sha1:B\r\n"),
        record("/changed", http(b""), "revisit", "WARC-Payload-Digest: sha1:A\r\n"),
        record("/changed", http(b"<p>newer")),
    )
    assert (fetches["/same"].page.url, fetches["/same"].page.body) == (f"{SITE}/same", HTML)
    assert fetches["/named"].page.body == HTML
    assert "not in this archive" in fetches["/lost"].error
    assert fetches["/changed"].page.body == b"<p>newer"


@pytest.mark.parametrize(
    ("extra", "body"),
    [
        ("WARC-Refers-To-Date: 2024-01-01T00:00:00Z", b"<p>1"),
        ("WARC-Refers-To-Date: 2024-02-01T00:00:00.250Z", b"<p>2"),
        ("WARC-Refers-To-Date: 2024-02-01T00:00:00.750000Z", b"<p>3"),
        ("WARC-Refers-To-Date: 2024-02-01T00:00:00Z", b"<p>3"),
        ("WARC-Refers-To-Date: 2024-02-01T00:00:00Z\r\nWARC-Payload-Digest: sha1:2", b"<p>2"),
        ("WARC-Refers-To-Date: 2024-03-01T00:00:00Z\r\nWARC-Payload-Digest: md5:4", b"<p>4"),
        ("WARC-Refers-To-Date: 2023-01-01T00:00:00Z", None),
        ("WARC-Refers-To: <urn:uuid:2>", b"<p>2"),
        ("WARC-Refers-To: <urn:uuid:9>", None),
        ("WARC-Payload-Digest: sha1:3", b"<p>3"),
        ("WARC-Profile: x/revisit/server-not-modified\r\nWARC-Payload-Digest: sha1:0", b"<p>4"),
        ("Nothing: named", b"<p>4"),
    ],
)
def test_a_revisit_repeats_the_capture_that_it_names(read_archive, extra, body):
    dates = ["01-01T00:00:00", "02-01T00:00:00.25", "02-01T00:00:00.75", "03-01T00:00:00"]
    names = "WARC-Record-ID: <urn:uuid:{0}>\r\nWARC-Payload-Digest: sha1:{0}\r\n"
    captures = [
        record("/p", http(b"<p>%d" % n), extra=names.format(n), date=f"2024-{date}Z")
        for n, date in enumerate([*dates, "09-01T00:00:00"], 1)
    ]
    target = f"WARC-Refers-To-Target-URI: {SITE}/p\r\n"
    fetch = read_archive(*captures, record("/q", b"", "revisit", f"{target}{extra}\r\n"))[0]["/q"]
    assert (fetch.page and fetch.page.body, bool(fetch.error)) == (body, body is None)


def test_a_page_that_the_archiver_cut_is_kept_and_flagged(read_archive):
    fetches, _ = read_archive(
        record("/said", http(), extra="WARC-Truncated: length\r\n"),
        record("/unsaid", http(headers="Content-Length: 9000\r\n")),
    )
    assert [(f.page.body, f.error) for f in fetches.values()] == [
        (HTML, "only its start was archived")
    ] * 2


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd.compress])
def test_a_cut_anywhere_is_noticed_and_keeps_the_records_before_it(read_archive, pack):
    parts = [pack(part) for part in RECORDS]
    first, second, _ = accumulate(map(len, parts))
    # The last four bytes of a plain record are only the blank lines after it.
    for size in range(first + 1, second - 4):
        fetches, cut_short = read_archive(b"".join(parts)[:size])
        assert cut_short.startswith("the archive is"), size
        assert {fetch.page.body for fetch in fetches.values()} == {HTML}


def test_reading_resumes_after_damage(read_archive):
    fetches, cut_short = read_archive(RECORDS[0], b"\0\1 junk\r\n", *RECORDS[1:])
    assert len(fetches) == 3
    assert "damaged after record 1" in cut_short


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(0, len(RECORDS[1])), st.binary(min_size=1, max_size=6))
def test_no_damage_loses_an_earlier_record(read_archive, place, junk):
    damaged = RECORDS[1][:place] + junk + RECORDS[1][place + len(junk) :]
    fetches, _ = read_archive(RECORDS[0], damaged, RECORDS[2])
    assert fetches["/0"].page.body == HTML


def test_the_page_limit_cuts_short_only_if_pages_are_left(read_archive):
    fetches, cut_short = read_archive(*RECORDS, max_pages=2)
    assert (len(fetches), cut_short) == (2, "stopped at the limit of 2 pages")
    assert read_archive(*RECORDS, max_pages=3)[1] is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the archive is empty"),
        (gzip.compress(b""), "the archive is empty"),
        (b"name,price\n", "not a WARC archive"),
        (RECORDS[0][:-30], "no HTML pages: the archive is cut off in record 1"),
        (record("/", http(status=500)), "no HTML pages: HTTP 500"),
    ],
    ids=["empty", "empty gzip", "text", "cut", "errors only"],
)
def test_an_archive_with_nothing_to_read_names_the_cause(read_archive, content, cause):
    with pytest.raises(InputError, match=cause):
        read_archive(content)


def test_a_cut_far_into_a_gzipped_archive_keeps_every_record_before_it(read_archive):
    padding = gzip.compress(b"\r\n" * 400_000)
    first, second, third = map(gzip.compress, RECORDS)
    fetches, cut_short = read_archive(first, padding, second, third[:40])
    assert (list(fetches), cut_short) == (["/0", "/1"], "the archive is cut off in record 3")


def test_headers_may_be_folded_malformed_or_in_latin_1(read_archive):
    head = b"HTTP/1.1 200 OK\r\nno colon\r\nCONTENT-TYPE : text/html;\r\n charset=koi8-r\r\n"
    fetches, _ = read_archive(record("/0", head + b"ETag: caf\xe9\r\n\r\n" + HTML))
    assert (fetches["/0"].page.content_type, fetches["/0"].etag) == (
        "text/html; charset=koi8-r",
        "café",
    )
