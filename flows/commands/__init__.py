"""The commands that run no flow."""
