"""Internal. The static site, built from the record alone."""
