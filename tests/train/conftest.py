import pytest

from tests.made_up import sentences


@pytest.fixture(scope="session")
def chinese():
    return sentences("zh")


@pytest.fixture(scope="session")
def mixed():
    return sentences("zh")[:300] + sentences("en")[:150] + sentences("hi")[:30]


@pytest.fixture(scope="session")
def vocabularies(shared_data):
    return shared_data / "chinese"
