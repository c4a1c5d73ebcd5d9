"""The right answers that a harvest is scored against: from a file, or from a site's own XPaths."""

from extractors.gold.files import read_gold
from extractors.gold.rows import GOLD
from extractors.gold.scraper import GoldScraper, PairXPaths

__all__ = ["GOLD", "GoldScraper", "PairXPaths", "read_gold"]
