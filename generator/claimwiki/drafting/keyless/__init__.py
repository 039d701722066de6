"""Drafting with no key and no model: pages made of the sources' own sentences."""
