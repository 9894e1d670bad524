"""What runs on the event loop: the sockets and the clock."""
