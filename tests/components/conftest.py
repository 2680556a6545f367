import pytest

from app import create_app
from service.settings import Settings
from tests.tab import Tab


@pytest.fixture
def tab(tmp_path):
    """On a personal instance with an empty store."""
    return Tab(create_app(Settings(hosted=False, data_dir=tmp_path / "store")).test_client())
