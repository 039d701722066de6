"""Internal. The public record in content/: revisions, the signed log, keys and notices."""
