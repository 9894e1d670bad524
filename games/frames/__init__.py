"""What sockets and pages are sent, as typed structs. The JavaScript's types are made from these."""
