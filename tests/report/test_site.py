import pytest

from arena.model import InputError, LogEntry
from arena.report.replay.data import GAMES_PER_FILE
from tests.report.samples import amended, round_robin, tournament_of, write

CUP = tournament_of("oak", "elm", width=3, height=3)
GAMES = round_robin(CUP)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_a_bots_log_never_reaches_the_report(tmp_path):
    log = (LogEntry(0, "my private plan"),)
    write(CUP, [amended(GAMES[0], black_log=log, white_log=log, detail="in public")], tmp_path)
    everything = b"".join(contents(tmp_path).values())
    assert b"in public" in everything
    assert b"private plan" not in everything


def test_writing_again_leaves_nothing_of_the_old_report_and_all_of_the_users_files(tmp_path):
    out, fresh = tmp_path / "used", tmp_path / "new" / "folder"
    write(CUP, GAMES * GAMES_PER_FILE, out)
    theirs = {
        "notes.txt": b"mine",
        "data/replays-7.js": b"mine too",
        "data/my-copy.js": (out / "data/replays-1.js").read_bytes(),
    }
    for name, data in theirs.items():
        (out / name).write_bytes(data)
    assert write(CUP, GAMES, out) == out / "index.html"
    write(CUP, GAMES, fresh)
    assert contents(out) == contents(fresh) | theirs


@pytest.mark.parametrize("name", ["index.html", "games.html", "data/catalogue.js"])
def test_someone_elses_file_in_the_way_is_refused_and_nothing_changes(tmp_path, name):
    write(CUP, GAMES[:1], tmp_path)
    (tmp_path / name).write_text("<h1>My page</h1>")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{name} is not part of an arena report"):
        write(CUP, GAMES, tmp_path)
    assert contents(tmp_path) == before


def test_an_interrupted_report_leaves_the_old_one_whole(tmp_path):
    class Interrupted(list):
        readings = 0

        def __iter__(self):
            self.readings += 1  # The first makes the results, and the second the replays.
            yield from super().__iter__()
            if self.readings == 2:
                raise KeyboardInterrupt

    write(CUP, GAMES, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(CUP, Interrupted(GAMES * GAMES_PER_FILE), tmp_path)
    assert contents(tmp_path) == before


def test_a_file_given_as_the_folder_is_refused_in_a_sentence(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(InputError, match=r"cannot be written to .*taken .*choose another folder"):
        write(CUP, GAMES, tmp_path / "taken")
