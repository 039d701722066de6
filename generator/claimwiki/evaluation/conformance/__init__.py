"""Whether an investigation kept the rules. This says nothing of how good its answers are."""
