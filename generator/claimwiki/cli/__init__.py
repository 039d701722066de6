"""Internal. Thin click commands over the other packages."""
