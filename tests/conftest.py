import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.desk import Desk
from tests.support.dovecot import Dovecot
from tests.support.hurry import hurry
from tests.support.maho import Maho
from tests.support.smtp import SmtpServer

pytest_plugins = ["tests.support.ui_fixtures"]

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# No test may reach the keyring or the profiles of the person who runs it.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
for name in ("MAHO_PROFILE", "MAHO_TOKEN", "MAHO_URL", "DISPLAY", "WAYLAND_DISPLAY"):
    os.environ.pop(name, None)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def maho_home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    monkeypatch.setenv("MAHO_HOME", str(home))
    return home


@pytest.fixture
def hurried(monkeypatch):
    """Sync processes that start from now on pause only briefly."""
    hurry(monkeypatch.setenv)


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture
def mailbox(dovecot):
    return dovecot.new_mailbox()


@pytest.fixture
def smtp(mailbox):
    with SmtpServer(mailbox) as server:
        yield server


@pytest.fixture
def desk(tmp_path):
    with Desk(tmp_path) as desk:
        yield desk


@pytest.fixture
def maho(maho_home):
    with Maho() as maho:
        yield maho


@pytest.fixture(scope="session")
def oidc_server():
    from tests.support.oidc import Oidc  # Slow to load.

    with Oidc() as server:
        yield server


@pytest.fixture
def oidc(oidc_server):
    oidc_server.reset()
    return oidc_server
