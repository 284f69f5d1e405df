"""The table page: the game on a TV, a tablet or a phone."""

from voicehost.page.table import DEFAULT_PORT, TablePage

__all__ = ["DEFAULT_PORT", "TablePage"]
