"""Internal. Drafts: the builder, the keyless drafter, the model runner and support checks."""
