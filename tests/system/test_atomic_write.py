import pytest

from talentgraph.errors import InputError
from talentgraph.system.atomic_write import write_atomically, write_private_file


@pytest.mark.posix
def test_file_is_private_regardless_of_its_previous_mode(tmp_path):
    secret_path = tmp_path / "new" / "secret"
    write_private_file(secret_path, "first")
    secret_path.chmod(0o644)
    write_private_file(secret_path, "é")
    assert secret_path.read_text(encoding="utf-8") == "é"
    assert [path.stat().st_mode & 0o777 for path in (secret_path, secret_path.parent)] == [0o600, 0o700]


def test_failed_write_leaves_only_the_old_file(tmp_path):
    write_private_file(secret_path := tmp_path / "secret", "old")
    with pytest.raises(KeyboardInterrupt), write_atomically(secret_path) as temporary_path:
        temporary_path.write_text("half")
        raise KeyboardInterrupt
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(secret_path, "old")]


def test_missing_directory_is_named_in_the_error(tmp_path):
    with (
        pytest.raises(InputError, match=r"no directory .*gone; create it"),
        write_atomically(tmp_path / "gone" / "x"),
    ):
        pass
