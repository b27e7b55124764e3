"""The read path: matching, search, the query catalogue, browsing and exports."""
