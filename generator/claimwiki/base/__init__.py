"""Internal. What every stage shares: errors, the wiki's folders, its database, settings and text."""
