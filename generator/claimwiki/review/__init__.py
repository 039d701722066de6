"""Internal. Deciding on drafts, in the terminal or on a local page."""
