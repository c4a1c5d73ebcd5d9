"""Undoes the chunking and compression that an archived body still has."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from io import BytesIO

import brotli  # type: ignore[import-untyped]
from backports import zstd

from extractors.document.parsing import MAX_PAGE_BYTES
from extractors.sources.content import TOO_LARGE, looks_like_html

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS
_BARE_DEFLATE = -zlib.MAX_WBITS


class PayloadError(Exception):
    """One body cannot be read. The message names the cause."""


def decode_payload(body: bytes, headers: Mapping[str, str]) -> bytes:
    if "chunked" in headers.get("transfer-encoding", "").lower():
        # Slow to load, and most archives have no chunks.
        from warcio.bufferedreaders import ChunkedDataReader  # type: ignore[import-untyped]

        body = ChunkedDataReader(BytesIO(body)).read()
    for coding in reversed(headers.get("content-encoding", "").lower().split(",")):
        # Some archivers store the plain body and keep the header.
        if coding.strip() not in ("", "identity") and body and not looks_like_html(body):
            body = _decompress(body, coding.strip())
    if len(body) > MAX_PAGE_BYTES:
        raise PayloadError(TOO_LARGE)
    return body


def _decompress(body: bytes, coding: str) -> bytes:
    try:
        if coding == "br":
            expander = brotli.Decompressor()
            plain: bytes = expander.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1)
            is_whole = expander.is_finished()
        elif coding == "zstd":
            plain = zstd.ZstdFile(BytesIO(body)).read(MAX_PAGE_BYTES + 1)
            is_whole = len(plain) <= MAX_PAGE_BYTES
        elif coding in ("gzip", "x-gzip", "deflate"):
            is_bare = coding == "deflate" and int.from_bytes(body[:2]) % 31 != 0
            inflater = zlib.decompressobj(_BARE_DEFLATE if is_bare else _GZIP_OR_ZLIB)
            plain = inflater.decompress(body, MAX_PAGE_BYTES + 1)
            is_whole = inflater.eof
        else:
            raise PayloadError(f"unsupported content encoding {coding!r}")
    except EOFError as error:
        raise PayloadError(f"cut-off {coding} body") from error
    except (zlib.error, brotli.error, zstd.ZstdError) as error:
        raise PayloadError(f"damaged {coding} body") from error
    if not is_whole:
        raise PayloadError(TOO_LARGE if len(plain) > MAX_PAGE_BYTES else f"cut-off {coding} body")
    return plain
