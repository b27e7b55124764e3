"""Reads ads from job boards, careers sites and feeds."""

from talentgraph.ingest.boards.listing import BoardListing, derive_board_name, fetch_board_listing

__all__ = ["BoardListing", "derive_board_name", "fetch_board_listing"]
