"""`winnow compare`, on a home with the demo site, a twin of it and a site without gold."""

import shutil
from types import SimpleNamespace

import pytest

from warehouse.home import Home
from warehouse.publish.publishing import publish
from warehouse.store.sites import SiteStore

pytestmark = pytest.mark.xdist_group("demo")

HARVESTED = ("objects", "pairs", "harvests", "templates", "pages", "site_scores", "sites.demo")
FIGURES = "page_precision, page_recall, pair_precision, pair_recall, pair_f1"


@pytest.fixture(scope="module")
def compared(demo, tmp_path_factory, winnow, query, store_site):
    home = Home.at(shutil.copytree(demo.home.root, tmp_path_factory.mktemp("compared") / "home"))
    demo = SiteStore(home, "demo")
    with SiteStore(home, "twin").writing() as twin:
        files = {"bodies": [], "observations": [], "variant_observations": []}
        for name in demo.pointer.current.files.keys() - files.keys():
            if demo.paths(name)[0].suffix == ".parquet":
                files[name] = [twin.save_frame(name, demo.scan(name).collect())]
        for body in demo.paths("bodies"):
            (twin.folder / "bodies" / body.name).write_bytes(body.read_bytes())
        twin.finish_harvest(
            "complete", None, demo.pointer.current.model_copy(update={"files": files})
        )
    store_site(home, "bare")

    def state():
        pointer = SiteStore(home, "demo").pointer.model_dump(exclude={"revision", "comparison"})
        tables = [query(home, f"from {t} where site = 'demo' order by all") for t in HARVESTED]
        status = [line.split() for line in winnow("status", home=home).stdout.splitlines()]
        return pointer, tables, [line for line in status if line[:1] == ["demo"]]

    before = state()
    filters = ["--clusterer=auto", "--clusterer=none", "--test-pages=12", "--workers=1"]
    filters += [f"--extractor={name}" for name in ("auto", "baseline", "xpath_classifier")]
    result = winnow("compare", "demo", "bare", *filters, home=home, exit_code=1)
    return SimpleNamespace(home=home, result=result, before=before, after=state())


def test_every_combination_has_one_complete_row(compared, query):
    keys = "clusterer, selector, extractor, variant, trained_on"
    counts = f"select site, outcome, count(*), count(distinct ({keys})) from method_scores"
    assert query(compared.home, f"{counts} group by all") == [("demo", "complete", 48, 48)]
    supervised = "select distinct extractor, trained_on from method_scores where is_supervised"
    assert sorted(query(compared.home, supervised)) == [
        ("xpath_classifier", "other sites"),
        ("xpath_classifier", "same site"),
    ]


def test_auto_scores_as_it_does_in_a_harvest(compared, query):
    auto = "clusterer = 'auto' and selector = 'auto' and extractor = 'auto'"
    (harvested,) = query(compared.home, f"select {FIGURES} from site_scores where site = 'demo'")
    assert query(compared.home, f"select {FIGURES} from method_scores where {auto}") == [
        pytest.approx(harvested, abs=0.05)
    ]


def test_one_cluster_of_all_pages_has_full_recall_and_the_objects_share(compared, query):
    share = "select avg(is_gold_object::int) from page_scores where site = 'demo'"
    ((share,),) = query(compared.home, share)
    figures = "select cluster_count, page_precision, page_recall from cluster_scores"
    assert query(compared.home, f"{figures} where clusterer = 'none' and selector = 'largest'") == [
        pytest.approx((1, share, 1))
    ]


def test_the_box_plots_cover_the_object_pages_of_the_sample(compared, query):
    ordered = "min <= q1 and q1 <= median and median <= q3 and q3 <= max"
    plots = f"select page_count, {ordered}, count(*) from method_box_plots group by all"
    assert query(compared.home, plots) == [(8, True, 96)]


def test_it_prints_a_summary_and_names_the_site_without_gold(compared):
    assert "xpath_classifier (other sites)" in compared.result.stdout
    assert "from method_scores" in compared.result.stdout
    assert "bare: not compared, as it has no gold" in compared.result.stderr


def test_the_harvested_data_is_undisturbed(compared):
    assert all(compared.before)
    assert compared.after == compared.before


def test_an_unknown_site_is_refused(compared, winnow):
    result = winnow("compare", "nope", home=compared.home, exit_code=2)
    assert (
        result.stderr == "Error: no harvested site is named nope: "
        "try bare, demo, demo_list, demo_nl, demo_rival, twin.\n"
    )


def test_the_results_outlast_a_harvest_that_has_no_gold(compared, query, store_site, tmp_path):
    home = Home.at(shutil.copytree(compared.home.root, tmp_path / "copy"))
    store_site(home, "demo")
    assert publish(home).sites == ["demo"]
    assert query(home, "from site_scores where site = 'demo'") == []
    scores = "select trial_id, round(pair_f1, 9), seconds from method_scores order by all"
    assert query(home, scores) == query(compared.home, scores)


def test_the_comparison_is_built_again_only_for_its_own_sites(
    compared, query, store_site, tmp_path
):
    home = Home.at(shutil.copytree(compared.home.root, tmp_path / "copy"))
    store_site(home, "bare", day=2)
    built = {result.unique_id for result in publish(home).results}
    assert "model.winnow.harvests" in built
    assert "model.winnow.method_scores" not in built
    assert query(home, "select count(*) from method_scores") == [(48,)]
    shutil.rmtree(SiteStore(home, "demo").folder)
    publish(home)
    assert query(home, "from method_scores") == []
