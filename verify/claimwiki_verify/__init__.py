"""The claimwiki verifier. Standard library only, Python 3.9 or later."""
