use super::*;
use proptest::prelude::*;

/// Tables of three keep the sums small enough to check by eye.
const SMALL: Format = Format { table_size: 3, swiss_rounds: 2, top_cut: 6, finals_games: 2 };
const USUAL: Format = Format { table_size: 7, swiss_rounds: 4, top_cut: 14, finals_games: 4 };

fn won(winners: &[EntrantIndex]) -> FixtureStatus {
    FixtureStatus::Played { winners: winners.to_vec() }
}

impl Progress {
    fn of(format: Format, entrants: usize) -> Self {
        Self { format, entrants, rounds: Vec::new() }
    }

    fn fixtures(&self) -> Vec<Fixture> {
        let Step::Schedule(fixtures) = self.next_step() else { panic!("nothing to schedule") };
        fixtures
    }

    fn next_tables(&self) -> Vec<Vec<EntrantIndex>> {
        self.fixtures().into_iter().map(|fixture| fixture.players).collect()
    }

    /// Plays whatever is next, with these ends.
    fn play(&mut self, statuses: impl IntoIterator<Item = FixtureStatus>) {
        for (Fixture { round, number, replay, players }, status) in
            self.fixtures().into_iter().zip(statuses)
        {
            self.rounds.resize(round + 1, Vec::new());
            if replay == 0 {
                self.rounds[round].push(Pairing { players, games: Vec::new() });
            }
            self.rounds[round][number].games.push((String::new(), status));
        }
    }

    fn order(&self) -> Vec<EntrantIndex> {
        self.standings().iter().map(|standing| standing.entrant).collect()
    }

    /// One figure for each entrant, by index.
    fn column<T>(&self, read: impl Fn(&Standing) -> T) -> Vec<T> {
        let mut standings = self.standings();
        standings.sort_by_key(|standing| standing.entrant);
        standings.iter().map(read).collect()
    }
}

#[test]
fn a_winner_gets_a_point_and_a_loser_none() {
    let mut progress = Progress::of(SMALL, 3);
    progress.play([won(&[0, 2])]);
    assert_eq!(
        progress.column(|it| (it.points, it.wins, it.losses, it.games_played)),
        [(1, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1)]
    );
}

#[test]
fn a_no_show_gives_the_present_a_point_and_the_absent_stay_in() {
    let mut progress = Progress::of(SMALL, 3);
    progress.play([FixtureStatus::NoShow { absent: vec![0] }]);
    assert_eq!(
        progress.column(|it| (it.points, it.no_shows, it.games_played, it.buchholz)),
        [(0, 1, 0, 0), (1, 0, 0, 0), (1, 0, 0, 0)]
    );
    assert_eq!(progress.next_tables(), [[1, 2, 0]]);
}

#[test]
fn round_one_follows_the_lots_and_later_tables_fill_by_points_with_rematches() {
    let mut progress = Progress::of(SMALL, 6);
    assert_eq!(progress.next_tables(), [[0, 1, 2], [3, 4, 5]]);
    progress.play([won(&[2]), won(&[4, 5])]);
    assert_eq!(progress.next_tables(), [[4, 5, 2], [3, 0, 1]]);
}

#[test]
fn a_round_waits_for_its_last_table() {
    for unfinished in [FixtureStatus::Live, FixtureStatus::Undealt] {
        let mut progress = Progress::of(SMALL, 6);
        progress.play([won(&[0]), unfinished]);
        assert_eq!(progress.next_step(), Step::Wait);
    }
}

#[test]
fn byes_score_and_go_to_the_fewest_byes_and_then_the_lowest_rank() {
    let mut progress = Progress::of(Format { swiss_rounds: 3, ..SMALL }, 5);
    progress.play([won(&[1])]);
    assert_eq!(progress.byes(0), [3, 4]);
    assert_eq!(progress.column(|it| (it.points, it.buchholz))[3..], [(1, 0), (1, 0)]);
    progress.play([won(&[1])]);
    assert_eq!(progress.byes(1), [0, 2]);
    // The leader alone has had none, and the other bye goes to the last in rank.
    let last = progress.order()[4];
    progress.play([won(&[])]);
    assert_eq!((last, progress.byes(2)), (4, vec![1, 4]));
}

#[test]
fn buchholz_adds_the_current_points_of_each_tablemate_each_time() {
    let mut progress = Progress::of(SMALL, 6);
    progress.play([won(&[2]), won(&[4, 5])]);
    assert_eq!(progress.column(|it| it.buchholz), [1, 1, 0, 2, 1, 1]);
    progress.play([won(&[4]), won(&[1])]);
    assert_eq!(progress.column(|it| it.points), [0, 1, 1, 0, 2, 1]);
    assert_eq!(progress.column(|it| it.buchholz), [3, 1, 4, 4, 3, 5]);
    assert_eq!(progress.order(), [4, 5, 2, 1, 3, 0]);
}

#[test]
fn the_lots_settle_what_buchholz_does_not() {
    let mut progress = Progress::of(SMALL, 6);
    progress.play([won(&[1]), won(&[5])]);
    assert_eq!(progress.order(), [1, 5, 0, 2, 3, 4]);
}

#[test]
fn the_finals_take_the_most_full_tables_within_the_field_and_the_cut() {
    for (entrants, top_cut, finalists) in [(30, 14, 14), (13, 14, 7), (30, 20, 14), (22, 28, 21)] {
        assert_eq!(Format { top_cut, ..USUAL }.finalists(entrants), finalists);
    }
}

#[test]
fn finals_are_snake_dealt_by_swiss_rank_and_then_by_finals_points() {
    let mut progress = Progress::of(Format { swiss_rounds: 1, top_cut: 9, ..SMALL }, 12);
    progress.play([won(&[]), won(&[]), won(&[]), won(&[9, 10, 11])]);
    assert_eq!(progress.next_tables(), [[9, 2, 3], [10, 1, 4], [11, 0, 5]]);
    progress.play([won(&[3]), FixtureStatus::NoShow { absent: vec![10] }, won(&[])]);
    assert_eq!(progress.next_tables(), [[1, 11, 0], [3, 10, 2], [4, 9, 5]]);
    assert_eq!(progress.contenders().len(), 9);
    progress.play([won(&[]), won(&[]), won(&[4, 5])]);

    assert_eq!(progress.next_step(), Step::Finish);
    assert_eq!(progress.order(), [4, 1, 3, 5, 9, 10, 11, 0, 2, 6, 7, 8]);
    let champion = &progress.standings()[0];
    assert_eq!((champion.points, champion.finals_points, champion.wins), (0, Some(2), 2));
    assert_eq!(progress.column(|it| it.in_top_cut)[5..10], [true, false, false, false, true]);
}

#[test]
fn the_cut_stands_when_a_swiss_game_is_voided_after_it() {
    let mut progress = Progress::of(Format { swiss_rounds: 1, top_cut: 3, ..SMALL }, 6);
    progress.play([won(&[]), won(&[3, 4, 5])]);
    progress.play([won(&[])]);
    progress.rounds[0][1].games[0].1 = FixtureStatus::Closed;
    assert_eq!(progress.next_tables(), [[3, 4, 5]]);
}

#[test]
fn with_no_finals_the_swiss_rounds_decide() {
    let mut progress = Progress::of(Format { swiss_rounds: 1, finals_games: 0, ..SMALL }, 3);
    progress.play([won(&[2])]);
    assert_eq!((progress.next_step(), progress.order()[0]), (Step::Finish, 2));
    assert_eq!(progress.column(|it| it.in_top_cut), [false; 3]);
}

#[test]
fn a_fault_is_replayed_twice_at_most_and_scores_nothing() {
    let mut progress = Progress::of(SMALL, 6);
    progress.play([FixtureStatus::Live, FixtureStatus::Fault]);
    for replay in 1..=2 {
        assert_eq!(
            progress.fixtures(),
            [Fixture { round: 0, number: 1, replay, players: vec![3, 4, 5] }]
        );
        assert_eq!(progress.column(|it| it.draws), [0; 6]);
        progress.play([FixtureStatus::Fault]);
    }
    assert_eq!(progress.next_step(), Step::Wait);
    assert_eq!(progress.column(|it| (it.points, it.draws))[3..], [(0, 1); 3]);
}

#[test]
fn a_closed_game_gives_everyone_nothing_and_is_not_replayed() {
    let mut progress = Progress::of(SMALL, 3);
    progress.play([FixtureStatus::Closed]);
    assert_eq!(progress.column(|it| (it.points, it.draws, it.games_played)), [(0, 1, 0); 3]);
    assert_eq!(progress.fixtures()[0].round, 1);
}

#[test]
fn rounds_are_labelled_by_their_stage() {
    assert_eq!([1, 4].map(|it| USUAL.label(it)), ["Swiss round 2 of 4", "Finals game 1 of 4"]);
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn any_field_plays_to_the_end_at_full_tables_with_byes_shared_out(
        entrants in 7_usize..80,
        seed: u64,
    ) {
        let mut progress = Progress::of(USUAL, entrants);
        for round in 0..8 {
            let tables = progress.next_tables();
            let mut seated = tables.concat();
            seated.sort_unstable();
            seated.dedup();
            prop_assert!(tables.iter().all(|table| table.len() == 7));
            prop_assert_eq!(seated.len(), 7 * tables.len());
            prop_assert_eq!(tables.len(), if round < 4 { entrants / 7 } else { entrants.min(14) / 7 });
            let is_lucky =
                |entrant: &EntrantIndex| seed.rotate_left((entrant * 7 + round) as u32) & 1 == 1;
            progress.play(tables.into_iter().map(|table| FixtureStatus::Played {
                winners: table.into_iter().filter(is_lucky).collect(),
            }));
        }
        prop_assert_eq!(progress.next_step(), Step::Finish);
        let byes = progress.column(|it| it.byes);
        prop_assert!(byes.iter().max().unwrap() - byes.iter().min().unwrap() <= 1);
    }
}
