class InputError(ValueError):
    """A mistake that the user can fix. The command line prints the message alone and exits with 2."""
