from shared import disk


def test_the_reserve_is_given_up_on_a_full_disk_and_taken_again_only_with_room_to_spare(tmp_path, monkeypatch):
    held = []
    for free in (10**9, 10**7, 0, 4 * 10**7, 10**9):
        monkeypatch.setattr(disk, "free_bytes", lambda path, free=free: free)
        disk.mind_reserve(tmp_path)
        held.append((tmp_path / "reserve").exists())
    assert held == [True, True, False, False, True]
