import pytest

from apps.accounts.models import User
from apps.projects import creation
from apps.projects.writing import Author
from tests.songs import song_with


@pytest.fixture
def user(db):
    return User.objects.create_user("musician", welcomed=True)


@pytest.fixture
def project(user):
    return creation.create(Author(user), song_with("1-2: C4 D4 E4 F4"))


@pytest.fixture
def page(client, user):
    """A signed-in client."""
    client.force_login(user)
    return client
