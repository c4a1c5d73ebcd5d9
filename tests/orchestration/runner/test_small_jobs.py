import pytest

from orchestration.runner.small_jobs import MOST_BYTES, is_small


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.warc": 0.5, "b.warc": 0.5}, True),
        ({"a.warc": 0.5, "b.warc": 0.6}, False),
        ({"a.warc.gz": 0.5}, False),
        ({"saved/a.html": 0.5}, True),
        ({"saved/a.html": 0.5, "saved/deep/b.html": 0.6}, False),
    ],
)
def test_all_sources_count_together_and_packed_ones_count_more(tmp_path, files, expected):
    for name, share in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(bytes(int(share * MOST_BYTES)))
    assert is_small(map(str, tmp_path.iterdir())) is expected


def test_a_crawl_or_a_missing_source_is_not_small(tmp_path):
    (tmp_path / "urls.txt").write_text("https://shop.example/\n")
    sources = ["https://shop.example/", tmp_path / "urls.txt", tmp_path / "missing.warc"]
    assert not any(is_small([str(source)]) for source in sources)
