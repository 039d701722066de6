"""Internal. Jobs that span several stages, such as a whole run or a recheck."""
