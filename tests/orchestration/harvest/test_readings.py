"""A harvest counts the objects that its compiled rules turned away, and tells of a steep rise."""

from orchestration.explaining import HarvestedSite, explain_site
from orchestration.harvest.stored.extractions import count_readings
from tests.extractors.sites import facts, html, table
from tests.orchestration.stage_runs import run_stages, save_shop
from warehouse.home import Home

COUNT = 30


def test_weighed_objects_add_up_over_harvests_until_the_site_is_relearned(tmp_path):
    home = Home.at(tmp_path / "home").create()

    def harvest(with_badge, **flags):
        badges = ["<p class='badge'>Free gift wrap</p>" * (n < with_badge) for n in range(COUNT)]
        pages = {f"p{n}": html(n, table(facts(n)) + badges[n]) for n in range(COUNT)}
        run = run_stages(home, save_shop(tmp_path / "shop", pages), **flags)
        doubts = run.store.scan("doubts").collect()["kind"].to_list()
        return run.pages_read, count_readings(run.store), doubts

    assert harvest(0) == (COUNT, (COUNT, 0), [])
    assert harvest(8) == (8, (22, 8), [])
    assert harvest(16) == (8, (14, 16), ["changing_template"])
    assert "Read by the compiled rules: 14. Weighed: 16." in explain_site(
        HarvestedSite(home, "shop")
    )
    assert harvest(16, relearn=True) == (COUNT, (COUNT, 0), [])
