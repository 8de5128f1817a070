"""A reader for each kind of table. All of them yield blocks of rows."""
