import contextlib
import gzip
import json
import shutil
from pathlib import Path

import pytest

from experiments import command
from experiments.potash.__main__ import main as potash
from experiments.wu.__main__ import main as wu
from experiments.wu.systems import SYSTEMS
from services.trainer.responses import tuning
from shared.text import words


@pytest.fixture(scope="module")
def lyrics(tmp_path_factory, sample):
    """Seven songs of one short verse. The title "song 4" is held out."""
    folder = tmp_path_factory.mktemp("lyrics")
    rows = []
    for number, path in enumerate(sorted((sample / "trap").glob("*.txt"))[:7]):
        lines = [" ".join(line.split()[-5:]) for line in path.read_text().splitlines() if len(words(line)) > 5]
        rows.append({"artist": "trap", "title": f"song {number}", "lyrics": "\n".join(lines[:10])})
    (folder / "songs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


@pytest.fixture
def run(monkeypatch, lyrics, tmp_path):
    """Returns a command's results, and the progress that it showed. Ctrl-C is pressed when that says `stop`."""

    def run_command(main, options, stop=None):
        shown = []

        def progress(share, doing, curve=()):
            shown.append(doing)
            if doing == stop:
                raise KeyboardInterrupt

        monkeypatch.setattr(command, "progress_bar", lambda title: contextlib.nullcontext(progress))
        main([str(lyrics), str(tmp_path / "work"), *options.split()])
        return (tmp_path / "work" / "results.json").read_text(), shown

    return run_command


def forget(tmp_path, *patterns):
    for pattern in patterns:
        for step in list((tmp_path / "work" / "steps").glob(pattern)):
            shutil.rmtree(step)


def test_potash_et_al(run, tmp_path, capsys, small_lstm):
    options = "--min-words 20 --verses 2 --orders 5 --points 3 --every 3 --weight-noise 0.01"
    first, _ = run(potash, options)
    points = json.loads(first)["points"]
    low, *_, high = (point["measures"]["max_similarity"] for point in points["ngram"])
    assert max(low) < 0.8 < 0.99 < min(high)
    assert [point["place"] for point in points["lstm-free"]] == [3, 6, 9]
    assert points["lstm-free"][-1]["training_loss"] < points["lstm-free"][0]["training_loss"]
    assert "| `lstm` | 0." in capsys.readouterr().out
    assert all("max similarity" in (tmp_path / "work" / f"{engine}.svg").read_text() for engine in points)

    forget(tmp_path, "lstm-free-*", "ngram-*")
    with pytest.raises(SystemExit, match="goes on from here"):
        run(potash, options, stop="lstm-free: iteration 5")
    again, shown = run(potash, options)
    assert again == first
    assert [doing for doing in shown if "iteration" in doing] == [f"lstm-free: iteration {n}" for n in range(4, 10)]


def test_wu_et_al(run, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(tuning, "_CHALLENGES", 2)
    marked = {
        "id": "x",
        "lines": ["in the night", "see the light", "all alone", "on the phone"],
        "scheme": [1, 1, 2, 2],
    }
    for name in ("mcflow", "chicago"):
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(marked).encode()))
    options = f"--challenges 4 --gold {tmp_path}"
    first, _ = run(wu, options)
    systems, report = json.loads(first)["systems"], capsys.readouterr().out
    assert all(len(list(filter(None, systems[str(system)]["responses"]))) == 4 for system in SYSTEMS)
    assert len({tuple(one["responses"]) for one in systems.values()}) > 4
    assert systems["`fused`"]["measures"]["rhymes"][0] >= 0.75
    assert all(row in report for row in ("| ITG+RS, correction |", "| ITG over PBSMT |", "| Here, 1 verses |"))

    forget(tmp_path, "responses-*", "systems-*/bases/4")
    with pytest.raises(SystemExit, match="goes on from here"):
        run(wu, options, stop="ITG+RS, correction: tuning the decoder")
    again, shown = run(wu, options)
    assert again == first
    assert not any("inducing" in doing or "filtering: responding" in doing for doing in shown)


def test_refusals_name_the_cure(run, lyrics, tmp_path):
    with pytest.raises(SystemExit, match="Lower --min-words"):
        run(potash, "")
    with pytest.raises(SystemExit, match="--gold cannot be read"):
        run(wu, f"--gold {tmp_path}")
    other = Path(shutil.copytree(lyrics, tmp_path / "other"))
    (other / "more.txt").write_text("one more line")
    with pytest.raises(SystemExit, match="other lyrics"):
        wu([str(other), str(tmp_path / "work")])
