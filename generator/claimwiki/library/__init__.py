"""Internal. Bookmark collections: importing, versions, queries and watching."""
