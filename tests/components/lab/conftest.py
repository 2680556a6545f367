import pytest

from app import create_app
from service.rooms.room import make_room
from tests.service.lab import Lab
from tests.tab import Tab


@pytest.fixture
def lab(tmp_path):
    lab = Lab(data_dir=tmp_path / "store")
    lab.server = create_app(lab.settings)
    return lab


@pytest.fixture
def room(lab):
    return make_room(lab.instructor, "Tuesday")


@pytest.fixture
def ada(lab, room):
    return lab.student(room, "Ada")


@pytest.fixture
def ben(lab, room):
    return lab.student(room, "Ben")


@pytest.fixture
def tab_of(lab):
    return lambda who, link="/lab": Tab(lab.browser(who)).go(link)
