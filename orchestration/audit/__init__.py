"""The gold audit: a sample of the gold goes out as a sheet, and comes back with verdicts."""

from orchestration.audit.sampling import KINDS, draw_sample, gold_pages, sample_size
from orchestration.audit.sheet import write_sheet
from orchestration.audit.verdicts import read_verdicts

__all__ = ["KINDS", "draw_sample", "gold_pages", "read_verdicts", "sample_size", "write_sheet"]
