"""Workbooks, read as their authors see them."""
