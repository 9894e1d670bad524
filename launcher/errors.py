class CannotStart(Exception):
    """Something for the person at the keyboard to put right. The message is one line."""
