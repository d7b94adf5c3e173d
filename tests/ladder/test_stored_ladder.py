"""The ladder in a home, with made-up games in place of a pool."""

from dataclasses import replace

import pytest

from arena import Arena
from arena.api.home import Home
from arena.api.options import Options
from arena.api.results import ratings_of
from arena.contest.ladder.bench import FIRST_SECONDS
from arena.contest.ladder.schedule import LadderSchedule
from arena.contest.ladder.setup import open_ladder
from arena.model import InputError, Reason, Result, Tournament
from arena.model.tournaments import LADDER, Withdrawal
from arena.pool.dispatcher import News
from arena.pool.remotes import Offer, relay_place
from arena.tournament.audit import audit
from arena.tournament.formats import ladder
from tests.tournament.samples import SETTINGS, add_bot, new_tournament, random_record, tamper


class Hall:
    def __init__(self, folder):
        self.home, self.arena, self.now = Home(folder, None), Arena(folder), 0.0
        self.home.prepare()
        self.store = self.home.store
        bots = add_bot(self.store, "ash"), add_bot(self.store, "elm")
        self.store.tournaments.save(Tournament("ladder", bots, SETTINGS, 0, LADDER))
        self.restart()

    def restart(self):
        self.schedule = LadderSchedule(self.home, "ladder", lambda: self.now)

    def next_batch(self):
        self.schedule.look()
        self.schedule.bench.release()
        return self.schedule.next_batch()

    def play(self, batches):
        """Returns the labels of those who played."""
        slots = set()
        for _ in range(batches):
            batch = self.next_batch()
            self.schedule.take(News([(plan, random_record(plan)) for plan in batch]))
            slots.update(*(plan.pairing for plan in batch))
        return {self.schedule.tournament.labels[slot] for slot in slots}

    def rows(self, **options):
        table = self.arena.leaderboard("ladder", **options)
        return {f"{row.bot}@{row.version}": row for row in table.itertuples()}


@pytest.fixture
def hall(tmp_path):
    return Hall(tmp_path)


def test_only_current_versions_play_and_show_and_old_games_still_count(hall):
    assert hall.play(20) == {"ash@1", "elm@1"}
    before = hall.rows()["elm@1"]
    assert not before.provisional
    add_bot(hall.store, "ash", source=b"2")
    add_bot(hall.store, "ash")  # The first version's bytes again.
    hall.schedule.look()
    assert hall.schedule.is_placing
    assert hall.play(6) == {"ash@2", "elm@1"}
    assert not hall.schedule.is_placing
    rows = hall.rows()
    assert set(rows) == {"ash@2", "elm@1"}
    assert rows["elm@1"].games == before.games + ladder.PLACEMENT_GAMES
    assert (rows["ash@2"].provisional, rows["ash@2"].remote) == (True, False)
    assert set(hall.rows(every_version=True)) == {"ash@1", "ash@2", "elm@1"}
    assert hall.arena.report("ladder").exists()


def test_the_disqualified_and_the_withdrawn_stop_playing_and_count_for_nobody(hall):
    add_bot(hall.store, "oak"), add_bot(hall.store, "yew")
    assert len(hall.play(12)) == 4
    hall.store.contest.change_rules(disqualified=("oak",))
    add_bot(hall.store, "oak", source=b"2")
    hall.arena.withdraw("yew", "ladder")
    assert hall.play(4) == {"ash@1", "elm@1"}
    rows = hall.rows(every_version=True)
    assert set(rows) == {"ash@1", "elm@1"}
    assert rows["ash@1"].games == rows["elm@1"].games
    hall.store.contest.change_rules(disqualified=())
    assert "oak@2" in hall.play(1)


def test_a_disqualified_bot_is_mentioned_once_for_all_of_its_versions(hall):
    add_bot(hall.store, "oak"), add_bot(hall.store, "oak", source=b"2")
    hall.schedule.look()
    hall.store.tournaments.set_withdrawals("ladder", [Withdrawal(2, True), Withdrawal(3, True)])
    (sentence,) = ratings_of(hall.home, hall.home.tournament("ladder")).table.attrs["scope"]
    assert sentence.startswith("oak was disqualified")


def test_the_table_leaves_out_old_versions_beyond_its_limit_and_says_so(hall, monkeypatch):
    monkeypatch.setattr(ladder, "OLD_VERSIONS_RATED", 1)
    for version, batches in enumerate((1, 3, 2)):
        add_bot(hall.store, "ash", source=bytes([version]))
        hall.play(batches)
    table = hall.arena.leaderboard("ladder")
    assert dict(zip(table["bot"], table["games"], strict=True)) == {"ash": 4, "elm": 4 + 6}
    assert table.attrs["scope"][0].startswith("Of 5 versions, 3 are rated.")


def test_after_a_restart_the_planned_games_go_first_and_a_lost_one_is_noticed(hall):
    hall.play(2)
    cut_short = hall.next_batch()
    hall.restart()
    assert hall.next_batch() == cut_short
    assert audit(hall.store, None).problems == []
    tamper(hall.home.path, "DELETE FROM games WHERE number = 6")
    assert "ladder-6" in {problem.game for problem in audit(hall.store, None).problems}


def test_games_set_aside_wait_twice_as_long_each_time(hall):
    batch = hall.next_batch()
    for wait in (FIRST_SECONDS, 2 * FIRST_SECONDS):
        hall.schedule.take(News(set_aside=[(batch, "No compiler.")]))
        hall.now += wait - 1
        assert hall.next_batch() == ()
        hall.now += 1
        assert hall.schedule.bench.is_due
        assert hall.next_batch() == batch


def test_a_bot_that_does_not_start_sits_out_and_gets_another_try(hall):
    add_bot(hall.store, "oak")
    plan, other = hall.next_batch()
    absent = hall.schedule.tournament.labels[plan.black]
    lost = replace(random_record(plan), result=Result.WHITE, reason=Reason.NO_SHOW)
    hall.schedule.take(News([(plan, lost), (other, random_record(other))]))
    assert hall.play(8) == {"ash@1", "elm@1", "oak@1"} - {absent}
    hall.now += FIRST_SECONDS
    assert absent in hall.play(1)


def test_a_remote_bot_plays_only_while_connected_and_one_batch_at_a_time(hall):
    ash = hall.store.bots.named("ash")[0]
    bundle = hall.store.bots.bundle(ash.bundle)
    far = hall.store.bots.add(replace(ash, name="far", remote=True), bundle)
    assert hall.play(12) == {"ash@1", "elm@1"}
    with relay_place(hall.home.cache):
        offer = Offer(hall.home.cache, far)
        assert [2 in hall.next_batch()[0].pairing for _ in range(3)] == [True, False, False]
        assert hall.schedule.is_placing
        offer.withdraw()
    hall.schedule.look()
    assert not hall.schedule.is_placing
    assert hall.rows()["far@1"].remote


def test_a_ladder_keeps_its_settings_and_its_name(hall):
    open_ladder(hall.home, "ladder", Options(size="4x4"))
    for changed in (Options(size="6x6"), Options(time="9+1"), Options(memory=99)):
        with pytest.raises(InputError, match=r"was set up with --\w+ .*--ladder NEWNAME"):
            open_ladder(hall.home, "ladder", changed)
    new_tournament(hall.store, "cup")
    with pytest.raises(InputError, match=r"taken.*--ladder NEWNAME"):
        open_ladder(hall.home, "cup", Options())
    with pytest.raises(InputError, match="arena serve plays"):
        hall.arena.run("ladder")
