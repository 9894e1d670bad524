from clubs.admin import clubs  # noqa: F401
