"""PDF text extraction and page layout analysis."""
