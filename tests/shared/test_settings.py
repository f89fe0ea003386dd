import pytest

from shared.errors import SixteenError
from shared.settings import settings


def test_settings_come_from_the_environment(configure, tmp_path):
    configure(port=2000, home=tmp_path, device="cpu")
    assert (settings().port, settings().home, settings().device) == (2000, tmp_path.resolve(), "cpu")


@pytest.mark.parametrize(("name", "value"), [("port", "http"), ("port", 70000), ("max_verses", 0), ("device", "gpu")])
def test_a_bad_setting_is_named(configure, name, value):
    configure(**{name: value})
    with pytest.raises(SixteenError, match=f"SIXTEEN_{name.upper()} is"):
        settings()
