"""Operating system services: files, processes and optional dependencies."""
