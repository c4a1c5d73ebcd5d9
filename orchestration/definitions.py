"""What `dagster dev` loads, for the home in `$WINNOW_HOME`."""

import dagster as dg

from orchestration.defs import build_definitions
from warehouse.home import Home


@dg.definitions
def definitions() -> dg.Definitions:
    return build_definitions(Home.at().create())
