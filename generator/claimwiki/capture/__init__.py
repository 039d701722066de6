"""Internal. Sources: fetching, extraction, the archive, and search and reader services."""
