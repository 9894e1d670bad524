"""What runs before Django does: the environment, the data folder, a private Postgres and Redis."""
