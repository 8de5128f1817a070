"""What a corpus is, and how one is read."""
