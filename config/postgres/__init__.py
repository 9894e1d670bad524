"""Django's Postgres backend, with a limit on every wait."""
