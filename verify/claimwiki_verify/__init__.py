"""The claimwiki verifier. Standard library only, Python 3.9 or later.

To audit it, start at `checking`, which lists the steps.
"""

from claimwiki_verify.checking import verify

__all__ = ["verify"]
