//! Plays one game between members of the league, and keeps the choices of those who learn.

use crate::boards::Board;
use crate::league::{HAND_SET, Member, muddle};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;
use wolfmoot::training::{
    Aim, Bot, Command, Game, Move, Occupant, Phase, Pick, Playout, Policy, Progress, Reasoner,
    Record, Role, Seat, Setting, Side, Weights,
};

/// The weights that learn.
#[derive(Clone)]
pub struct Learners {
    pub house: Arc<Weights>,
    pub rival: Arc<Weights>,
}

pub struct Played {
    pub board: Board,
    pub game: Game,
    pub roles: Vec<Role>,
    pub members: Vec<Member>,
    /// Each choice of a learner, with its seat and a rough description of the position before it.
    pub picks: Vec<(Seat, usize, Pick)>,
}

impl Played {
    /// 1 for a win, and a half for a draw.
    pub fn score(&self, side: Side) -> f32 {
        let winner = self.game.winner();
        let wins = |side| f32::from(u8::from(winner.is_some_and(|it| it.is(side))));
        0.5 + wins(side) - 0.5 * (wins(Side::Village) + wins(Side::Wolves))
    }

    fn is_all(&self, side: Side, is_wanted: fn(&Member) -> bool) -> bool {
        self.roles.iter().zip(&self.members).all(|(role, it)| role.side() != side || is_wanted(it))
    }

    pub fn is_all_house(&self) -> bool {
        self.members.iter().all(|it| matches!(it, Member::House))
    }

    /// Whether the house should learn from this choice. A kill and a protection are guesses at each
    /// other, and if each suited itself to the league's, a guest could foresee both. They learn
    /// against the house alone, but for the weights that are kept for an unusual table.
    pub fn teaches(&self, pick: &Pick) -> bool {
        let Pick::Aim { aim: Aim::Kill | Aim::Protect, settings, .. } = pick else { return true };
        let mut guessers = self
            .roles
            .iter()
            .zip(&self.members)
            .filter(|it| matches!(it.0, Role::Werewolf | Role::Doctor));
        settings[Setting::HastyTable]
            || settings[Setting::MuteTable]
            || guessers.all(|it| matches!(it.1, Member::House))
    }

    pub fn has_mindless_side(&self) -> bool {
        self.is_all(Side::Village, Member::is_mindless)
            || self.is_all(Side::Wolves, Member::is_mindless)
    }

    /// Whether a whole side was given to one kind of player that is unlike the house. Its oddities
    /// then do tell of its side, so the evidence must not learn from the game. A pack that all claims
    /// seer is no such case, since two guests could agree on that.
    pub fn has_odd_side(&self) -> bool {
        let is_odd = |it: &Member| matches!(it, Member::Blind | Member::HandSet);
        self.is_all(Side::Village, is_odd) || self.is_all(Side::Wolves, is_odd)
    }
}

/// How many different values [`position`] has.
pub const POSITIONS: usize = 13 * 6 * 5 * 64;

/// Plays the game of this seed. `seat` draws the members, given the roles.
pub fn play(
    board: Board,
    learners: &Learners,
    seed: u64,
    keeps_picks: bool,
    seat: impl FnOnce(&[Role]) -> Vec<Member>,
) -> Played {
    let mut roles = Vec::new();
    let mut playout = Playout::deal(board.rules, board.seats, seed, |_, role| {
        roles.push(role);
        Occupant::Caller
    });
    let (members, rng) = (seat(&roles), &mut SmallRng::seed_from_u64(!seed));
    let new_record =
        |weights: &Arc<Weights>| Record::new(board.rules, board.seats, weights.clone());
    let reasoner = |weights: &Arc<Weights>, learns: bool| {
        let mut reasoner = Reasoner::new(weights.clone(), 0);
        reasoner.picks = (learns && keeps_picks).then(Default::default);
        reasoner
    };
    // These seats need more than a bot on the shared record, so they are played from here.
    let mut driven: Vec<Option<(Reasoner, Option<Record>)>> = Vec::new();
    for (occupant, member) in playout.occupants.iter_mut().zip(&members) {
        driven.push(match member {
            Member::Rival => {
                Some((reasoner(&learners.rival, true), Some(new_record(&learners.rival))))
            }
            Member::HandSet => Some((reasoner(&HAND_SET, false), None)),
            Member::Silent | Member::Careless => Some((reasoner(&learners.house, false), None)),
            _ => None,
        });
        *occupant = match member {
            Member::House => Occupant::Bot(Bot::from(reasoner(&learners.house, true))),
            Member::Fixed(weights) => Occupant::Bot(Bot::from(reasoner(weights, false))),
            Member::Blind => Policy::Random.occupant(),
            Member::Claimer => Policy::Claimer.occupant(),
            _ => Occupant::Caller,
        };
    }
    driven.iter_mut().flatten().for_each(|it| it.0.seed = rng.random());
    playout.record = new_record(&learners.house);
    playout.reseed(seed);

    let mut played =
        Played { board, game: Game::new(board.rules), roles, members, picks: Vec::new() };
    let sides = [Side::Village, Side::Wolves];
    let kinds = [Member::is_mindless, |it: &Member| matches!(it, Member::HandSet)];
    let mut whole_sides =
        kinds.into_iter().flat_map(|kind| sides.map(|side| played.is_all(side, kind)));
    let opposition = whole_sides.position(|it| it).map_or(0, |at| at + 1);
    let mut hand_sets_record = None;
    loop {
        let (seat, reasoner) = match playout.step() {
            Progress::Over => break,
            Progress::Moved(seat) => match &mut playout.occupants[seat.index()] {
                Occupant::Bot(bot) => (seat, &mut bot.reasoner),
                _ => continue,
            },
            Progress::Awaits(seat) => {
                let (reasoner, own_record) = driven[seat.index()].as_mut().expect("it is driven");
                let sight = playout.game.sight(seat);
                playout.record.catch_up(sight);
                let record = match played.members[seat.index()] {
                    Member::HandSet => {
                        hand_sets_record.get_or_insert_with(|| new_record(&HAND_SET))
                    }
                    _ => own_record.as_mut().unwrap_or(&mut playout.record),
                };
                let play = match (
                    reasoner.decide(record, sight).expect("it is due"),
                    &played.members[seat.index()],
                ) {
                    (Move::Speak(_) | Move::Whisper(..), Member::Silent) => Move::Speak(None),
                    (play, Member::Careless) => muddle(play, record, sight, rng),
                    (play, _) => play,
                };
                playout.play(Command::Play { seat, play, thought: None }).expect("it is on offer");
                (seat, reasoner)
            }
        };
        // The record has not read the move yet, so it still shows the position before it.
        for pick in reasoner.picks.iter_mut().flat_map(|picks| picks.get_mut().drain(..)) {
            played.picks.push((seat, position(&playout.record, &played.roles, opposition), pick));
        }
    }
    Played { game: playout.game, ..played }
}

/// Numbers the positions in which the village's chance is about the same.
fn position(record: &Record, roles: &[Role], opposition: usize) -> usize {
    let living =
        |is_wanted: fn(Role) -> bool| record.alive.filter(|it| is_wanted(roles[it.index()]));
    let wolves = living(Role::is_in_pack);
    let flags = [
        living(|role| role == Role::Seer),
        living(|role| matches!(role, Role::Doctor | Role::Witch)),
        record.alive.filter(|_| record.now.phase == Phase::Night),
        wolves.among(record.caught),
        wolves.among(record.trusted),
        wolves.among(record.front_runners()).filter(|_| record.now.phase != Phase::Night),
    ];
    let counts = (record.alive.len() * 6 + wolves.len()) * 5 + opposition;
    flags.into_iter().fold(counts, |number, seats| 2 * number + usize::from(!seats.is_empty()))
}
