"""From bytes to plain text and an honest status. It runs in worker processes: see `workers`."""
