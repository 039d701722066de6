"""Internal. What every stage shares: errors, the wiki and its database, settings, text."""
