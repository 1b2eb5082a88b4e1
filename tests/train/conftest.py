import pytest


@pytest.fixture(scope="session")
def chinese(flores):
    return flores("zho_Hans")


@pytest.fixture(scope="session")
def mixed(flores):
    return flores("zho_Hans")[:150] + flores("eng_Latn")[:150] + flores("hin_Deva")[:30]


@pytest.fixture(scope="session")
def vocabularies(shared_data):
    return shared_data / "chinese"
