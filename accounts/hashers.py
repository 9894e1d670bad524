from django.contrib.auth.hashers import Argon2PasswordHasher


class OneCoreArgon2(Argon2PasswordHasher):
    """Django's own settings take every core from the tables, and 100 MB for each login."""

    memory_cost = 46 * 1024  # KiB.
    time_cost = 1
    parallelism = 1
