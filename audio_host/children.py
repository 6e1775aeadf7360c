import os

SECRETS = ("_KEY", "_TOKEN", "_SECRET", "_HEADERS", "PASSWORD", "DATABASE_URL", "REDIS_URL")


def environment() -> dict[str, str]:
    """For the processes that run drivers and plugins."""
    return {name: value for name, value in os.environ.items() if not name.endswith(SECRETS)}
