"""Internal. Offline scoring of research, and conformance of investigations."""
