"""Keeping a running UI's schedules and assets in step with the home."""

import asyncio
from contextlib import suppress

import aiohttp

from orchestration.defs.shape import shape_of
from warehouse.home import Home

LOCATION = "winnow"
_RELOAD = f'''mutation {{
    reloadRepositoryLocation(repositoryLocationName: "{LOCATION}") {{ __typename }}
}}'''


class Reloader:
    """Make it before the UI loads its definitions, so that no change is missed."""

    def __init__(self, home: Home, address: str) -> None:
        self._home, self._address = home, address
        self._loaded = shape_of(home)

    def catch_up(self) -> None:
        """If it fails, the next call tries again."""
        with suppress(OSError, aiohttp.ClientError):
            if (shape := shape_of(self._home)) != self._loaded:
                asyncio.run(self._reload())
                self._loaded = shape

    async def _reload(self) -> None:
        url = f"{self._address}/graphql"
        async with aiohttp.request("POST", url, json={"query": _RELOAD}, raise_for_status=True):
            pass
