"""The table page: the game on a TV, and a seat for each phone."""

from voicehost.page.link import Link
from voicehost.page.table import TablePage

__all__ = ["Link", "TablePage"]
