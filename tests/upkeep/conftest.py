import pytest

from tests.upkeep.shops import harvest, shop


@pytest.fixture(scope="package")
def earlier():
    return harvest(shop())
