"""Outside search and reader services: one small interface, and one module for each."""
