from clubs.admin import clubs, tournaments  # noqa: F401
