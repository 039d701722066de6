"""Turn bookmarks into a static wiki in which every claim opens onto an exact quote."""

__version__ = "1.0.0"
