"""Django's session engine, on rows that know their user, so that logins can be listed and ended."""

from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends import db
from django.utils import timezone

from apps.core.prepared import prepared

_login = prepared(lambda key: SessionStore.get_model_class().objects.filter(pk=key))


class SessionStore(db.SessionStore):
    @classmethod
    def get_model_class(cls) -> Any:
        from apps.accounts.models import Login

        return Login

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        login: Any = super().create_model_instance(data)
        login.user_id = data.get(SESSION_KEY)
        return login

    def _get_session_from_db(self) -> Any:
        if (found := _login(self.session_key)) and found[0].expire_date > timezone.now():
            return found[0]
        self._session_key = None
        return None
