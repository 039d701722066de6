"""Internal. Evidence and investigations: claims, coverage, budgets and reports."""
