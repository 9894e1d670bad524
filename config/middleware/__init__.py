"""What every request passes through: ASGI wrappers, and Django middleware."""
