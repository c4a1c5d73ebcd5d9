"""What every table of the settings has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


class Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}; expected {', '.join(cls.model_fields)}")
        return table
