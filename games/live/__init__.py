"""What runs on the event loop: each table's commands, its clock, and the sockets."""
