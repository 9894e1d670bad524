"""The frames that sockets get, and publishing them."""
