"""How products are matched across sites, and how their prices are compared."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, StringConstraints, model_validator

from orchestration.settings.table import Table
from orchestration.settings.watches import Text

Ruling = Annotated[list[Text], Field(min_length=2)]
Currency = Annotated[str, StringConstraints(to_upper=True, pattern=r"^[A-Za-z]{3}$")]


class MatchingSettings(Table):
    """A ruling lists objects' URLs, each followed by a space and a `variant_id` if need be.

    `rates` give what one unit of each currency is worth, in any one currency.
    """

    sites: list[Text] | None = None
    same: list[Ruling] = []
    different: list[Ruling] = []
    rates: dict[Currency, Annotated[float, Field(gt=0, allow_inf_nan=False)]] = {}

    @model_validator(mode="after")
    def _rates_compare(self) -> MatchingSettings:
        if len(self.rates) == 1:
            raise ValueError(
                "rates should name your own currency too, as in { EUR = 1, USD = 0.9 }"
            )
        return self
