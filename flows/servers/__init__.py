"""Starting, sharing and stopping local servers."""
