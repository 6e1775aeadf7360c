"""With no settings, everything runs in one process on SQLite. DATABASE_URL and REDIS_URL spread it out."""

import os
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.conf import global_settings

from atri_site import folders

DATA_DIR = folders.data_dir()
DATABASE_URL = os.environ.get("DATABASE_URL", "")
REDIS_URL = os.environ.get("REDIS_URL", "")
SECRET_KEY = os.environ.get("ATRI_SECRET_KEY") or folders.secret_key()
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("ATRI_HOSTS", "").replace(",", " ").split()]
PUBLIC_URL = os.environ.get("ATRI_URL", "").strip().rstrip("/").lower()  # a proxy's address; `--lan` sets its own
AUTHORITY = b""  # the certificate of the local one, which `--lan` sets
AUTHORITY_FINGERPRINT: str | None = None
NINJA_NUM_PROXIES = int(bool(PUBLIC_URL))
REQUEST_RATE = 2000, 10  # so many in so many seconds, for each user, or each address that has none, on each server
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^health$", "^api/"]  # health checks, hosts and commands do not come through the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "ninja",
    "apps.core",
    "apps.accounts",
    "apps.workspace",
    "apps.projects",
    "apps.playback",
    "apps.skills",
    "apps.agent",
    "apps.memory",
    "apps.library",
    "apps.board",
    "apps.connectors",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "atri_site.views.content_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "atri_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [folders.BUILT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(DATABASE_URL)
    if DATABASE_URL
    else {
        "ENGINE": "atri_site.sqlite",
        "NAME": DATA_DIR / "atri.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-256",  # others' writes empty the cache anyway
        },
    }
}
if "postgresql" in DATABASES["default"]["ENGINE"]:  # connecting costs more than an edit
    DATABASES["default"]["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": 80, "max_idle": 20, "timeout": 10},
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["apps.accounts.auth.Backend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
# Cookies ignore ports, so ours must not share names with other programs on localhost.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "atri_session", "atri_csrf"
SESSION_ENGINE = "apps.accounts.logins"
SESSION_COOKIE_AGE = 90 * 24 * 3600
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATICFILES_DIRS = [("assets", folders.BUILT / "assets")]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_ALLOW_ALL_ORIGINS = False
MEDIA_ROOT = DATA_DIR / "files"
if _bucket := os.environ.get("ATRI_S3_BUCKET"):  # boto3 reads its own variables, such as AWS_ENDPOINT_URL
    STORAGES = global_settings.STORAGES | {
        "default": {"BACKEND": "atri_site.buckets.Bucket", "OPTIONS": {"bucket_name": _bucket}}
    }
WORKSPACE_ROOT = DATA_DIR / "workspaces"
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20

if REDIS_URL:
    CHANNEL_LAYERS = {"default": {"BACKEND": "atri_site.redis_layer.Layer", "CONFIG": {"hosts": [REDIS_URL]}}}
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CELERY_WORKER_ENABLE_PREFETCH_COUNT_REDUCTION = False
else:
    CHANNEL_LAYERS = {"default": {"BACKEND": "atri_site.layer.Layer", "CONFIG": {"capacity": 1000}}}
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT = "atri_site.broker:Transport"
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_IMPORTS = ["atri_site.tidying"]
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "agent"
CELERY_TASK_QUEUES = {name: {"routing_key": name} for name in ("agent", "renders", "scans")}
LEASE_SECONDS = float(os.environ.get("ATRI_LEASE_SECONDS", "15"))  # after which a dead worker's run is taken over
RETRY_SECONDS = 1.0  # before asking a provider again; it doubles each time
CELERY_BEAT_SCHEDULE = {
    "resume runs": {"task": "apps.agent.tasks.resume_runs", "schedule": LEASE_SECONDS / 3},
    "resume jobs": {"task": "apps.core.tasks.resume_jobs", "schedule": LEASE_SECONDS / 3},
    "library": {"task": "apps.library.tasks.scan_folders", "schedule": 300},
    "memory queue": {"task": "apps.memory.tasks.work_queue", "schedule": 10},
    "scheduled prompts": {"task": "apps.agent.tasks.run_schedules", "schedule": 10},
    "finish takes": {"task": "apps.playback.tasks.finish_takes", "schedule": 5},
    "tidy": {"task": "atri_site.tidying.tidy", "schedule": 1800, "options": {"queue": "scans"}},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
