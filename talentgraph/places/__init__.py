"""Offline geocoding against an extract of GeoNames, which is loaded on first use."""
