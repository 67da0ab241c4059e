"""Spreadsheets as people keep them, read as rows of text under known headings."""
