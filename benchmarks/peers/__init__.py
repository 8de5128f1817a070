"""What people would write without fsalgos. These scripts import none of it."""
