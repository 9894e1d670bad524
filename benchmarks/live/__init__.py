"""Moves over real sockets: `compare` and `scale`. docs/performance.md has the method."""
