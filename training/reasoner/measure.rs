//! Measures a set of weights: their strength, their habits, their odds, and what beats them.

use crate::boards::{self, Board};
use crate::fit::{self, BATCH, TEMPERATURE};
use crate::gradient::{self, Expectations};
use crate::league::{self, Habit, League, Member};
use crate::optimiser::Optimiser;
use crate::table::{self, Learners, Played};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::fmt;
use std::sync::Arc;
use wolfmoot::training::{Cause, Event, Game, Reasoner, Record, Remark, Role, Seat, Side, Weights};

/// The seeds of measured games start here. Training draws its own at random.
const FIRST_SEED: u64 = 1 << 40;

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f32,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: impl Into<f32>) {
        (self.sum, self.count) = (self.sum + value.into(), self.count + 1);
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:5.1}", 100.0 * self.sum / self.count.max(1) as f32)
    }
}

impl<T: Into<f32>> FromIterator<T> for Mean {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.add(value));
        mean
    }
}

/// A player, and whether the first vote put them out.
#[derive(Clone, Copy)]
pub struct Fate {
    pub role: Role,
    pub is_out: bool,
}

/// Yields the remarks before the first vote, each with its speaker.
fn opening_remarks(played: &Played) -> impl Iterator<Item = (Seat, Remark)> {
    let speeches = opening(played).filter_map(|event| match event {
        Event::Spoke { seat, text: Some(speech), .. } => Some((*seat, speech)),
        _ => None,
    });
    speeches.flat_map(|(seat, speech)| speech.remarks().map(move |remark| (seat, remark)))
}

fn opening(played: &Played) -> impl Iterator<Item = &Event> {
    let second_night = Event::NightFell { day: played.board.rules.first_vote + 1 };
    played.game.record().into_iter().flatten().take_while(move |&event| *event != second_night)
}

fn fate(played: &Played, player: Seat) -> Fate {
    let is_out = opening(played)
        .any(|it| matches!(*it, Event::Died { seat, cause: Cause::Vote, .. } if seat == player));
    Fate { role: played.roles[player.index()], is_out }
}

/// What became of the first player to be accused, reported as a wolf or called on for a vote.
pub fn first_named(played: &Played) -> Option<Fate> {
    opening_remarks(played).find_map(|(_, remark)| match remark {
        Remark::Accuses(target)
        | Remark::Votes(target)
        | Remark::Reports { target, is_wolf: true } => Some(fate(played, target)),
        _ => None,
    })
}

/// Those who claimed the role before the first vote, in that order.
pub fn claimants(played: &Played, role: Role) -> Vec<Fate> {
    let mut seats = Vec::new();
    for (seat, _) in opening_remarks(played).filter(|it| it.1 == Remark::Claims(role)) {
        seats.extend((!seats.contains(&seat)).then_some(seat));
    }
    seats.into_iter().map(|seat| fate(played, seat)).collect()
}

fn series(
    board: Board,
    learners: &Learners,
    games: usize,
    member: impl Fn(usize, Role) -> Member,
) -> impl Iterator<Item = Played> {
    let seat = move |roles: &[Role]| {
        roles.iter().enumerate().map(|(at, &role)| member(at, role)).collect()
    };
    (FIRST_SEED..).take(games).map(move |seed| table::play(board, learners, seed, false, &seat))
}

/// The side's share of wins when it is played by `own`, and the other by `other`.
fn wins(
    board: Board,
    learners: &Learners,
    games: usize,
    side: Side,
    [own, other]: [Member; 2],
) -> Mean {
    let member = |_, role: Role| if role.side() == side { own.clone() } else { other.clone() };
    series(board, learners, games, member)
        .map(|it| it.game.winner().is_some_and(|it| it.is(side)))
        .collect()
}

fn alone(weights: &Weights) -> Learners {
    let house = Arc::new(weights.clone());
    Learners { rival: house.clone(), house }
}

/// One line on how reasoners play `town` among themselves.
pub fn summary(weights: &Weights) -> String {
    habits(&alone(weights), 2000)
}

fn habits(learners: &Learners, games: usize) -> String {
    let [mut wins, mut named, mut doctor, mut seer, mut faked, mut first] = [Mean::default(); 6];
    for played in series(boards::town(), learners, games, |_, _| Member::House) {
        let seers = claimants(&played, Role::Seer);
        wins.add(played.score(Side::Village));
        first_named(&played).into_iter().for_each(|it| named.add(it.is_out));
        seer.add(seers.iter().any(|it| it.role == Role::Seer));
        faked.add(seers.iter().any(|it| it.role != Role::Seer));
        if let [one, _] = seers[..] {
            first.add(one.role == Role::Seer);
        }
        if let [Fate { role: Role::Doctor, is_out }] = claimants(&played, Role::Doctor)[..] {
            doctor.add(is_out);
        }
    }
    format!(
        "village wins{wins}; on day 1: first named is out{named}, lone doctor is out{doctor} (of {}), \
         seer claims{seer}, a wolf claims seer{faked}, first of two is real{first}",
        doctor.count
    )
}

pub fn report(weights: Weights, games: usize, response_games: usize, seed: u64) {
    let (learners, rng) = (alone(&weights), &mut SmallRng::seed_from_u64(seed));
    println!("All figures are percentages.\n\n{}\n", habits(&learners, games));
    println!(
        "Board       village against blind (blind)   wolves against blind (blind)   village among reasoners"
    );
    for board in boards::presets() {
        let share = |side, members| wins(board, &learners, games / 2, side, members);
        let [village, wolves] = [Side::Village, Side::Wolves].map(|side| {
            let [house, blind] =
                [Member::House, Member::Blind].map(|it| share(side, [it, Member::Blind]));
            format!("{house} ({blind})")
        });
        let all = share(Side::Village, [Member::House, Member::House]);
        println!("{:8}{:2}{village:>31}{wolves:>31}{all:>26}", board.rules.name, board.seats);
    }

    let against_hand_set =
        |side| wins(boards::town(), &learners, games, side, [Member::House, Member::HandSet]);
    let [village, wolves] = [Side::Village, Side::Wolves].map(against_hand_set);
    println!("Against the hand-set weights in town: village{village}, wolves{wolves}");

    let scripts = Vec::from_iter((0..64).map(|_| Arc::new(league::script(&weights, rng))));
    let league = League { scripts, earlier: Vec::new() };
    println!("\nWolves among those put at     10    20    30    40    50    60    70    80    90");
    let house = series(boards::town(), &learners, games, |_, _| Member::House);
    println!("among reasoners            {}", honesty(house, &learners));
    let mixed = (0..games).map(|_| fit::play_in_league(boards::town(), &learners, &league, rng));
    println!(
        "in the league              {}",
        honesty(mixed.filter(|it| !it.has_odd_side()), &learners)
    );

    println!("\nGain over the reasoner         all   wolf   seer doctor villager");
    let baseline = Vec::from_iter(guest_scores(&learners, games, Member::House));
    let show = |name: &str, learners: &Learners, member| {
        let (mut all, mut by_role) = (Mean::default(), [Mean::default(); Role::COUNT]);
        for ((role, score), (_, usual)) in guest_scores(learners, games, member).zip(&baseline) {
            [&mut all, &mut by_role[role as usize]]
                .into_iter()
                .for_each(|it| it.add(score - usual));
        }
        let [wolf, seer, doctor, villager] =
            [Role::Werewolf, Role::Seer, Role::Doctor, Role::Villager]
                .map(|it| by_role[it as usize]);
        println!("{name:29}{all}  {wolf}  {seer}  {doctor}    {villager}");
    };
    for (name, member) in [
        ("Silent", Member::Silent),
        ("Blind", Member::Blind),
        ("Claimer", Member::Claimer),
        ("Careless", Member::Careless),
    ] {
        show(name, &learners, member);
    }
    for habit in Habit::ALL {
        let mut script = weights.clone();
        habit.impose(&mut script, rng);
        show(&format!("{habit:?}"), &learners, Member::Fixed(Arc::new(script)));
    }
    if response_games > 0 {
        show(
            "A fitted best response",
            &best_response(&weights, response_games, rng),
            Member::Rival,
        );
    }
}

/// The role and score of a guest in the first seat, game by game.
fn guest_scores(
    learners: &Learners,
    games: usize,
    guest: Member,
) -> impl Iterator<Item = (Role, f32)> {
    let member = move |at, _| if at == 0 { guest.clone() } else { Member::House };
    series(boards::town(), learners, games, member)
        .map(|it| (it.roles[0], it.score(it.roles[0].side())))
}

/// Fits a lone guest's beliefs and choices to the house as it is, ending with no mixing at all.
fn best_response(house: &Weights, games: usize, rng: &mut SmallRng) -> Learners {
    let (mut rival, mut learners) = (league::impulsive(house, rng), alone(house));
    let (mut optimiser, mut expectations) = (Optimiser::default(), Expectations::default());
    let (town, batches) = (boards::town(), games / BATCH);
    for batch in 0..batches {
        learners.rival = Arc::new(rival.clone());
        let (left, mut sum) = (1.0 - batch as f32 / batches as f32, Weights::default());
        for game in 0..BATCH {
            // Each role gets the same share of the games, and so does the study of the house.
            let role = [Role::Werewolf, Role::Werewolf, Role::Seer, Role::Doctor, Role::Villager]
                .get(game % 6);
            let played = table::play(town, &learners, rng.random(), role.is_some(), |roles| {
                let guest = roles.iter().position(|it| Some(it) == role);
                (0..roles.len())
                    .map(|at| if Some(at) == guest { Member::Rival } else { Member::House })
                    .collect()
            });
            let own = played
                .picks
                .iter()
                .filter(|it| matches!(played.members[it.0.index()], Member::Rival));
            for (seat, position, pick) in own {
                let advantage =
                    expectations.surprise(&played, *position, played.roles[seat.index()].side());
                gradient::of_pick(&mut sum, &rival, pick, advantage, TEMPERATURE.times(left));
            }
            if played.is_all_house() {
                gradient::of_evidence(&mut sum, &learners.rival, &played);
            }
        }
        optimiser.step(&mut rival, sum, 0.06 * left, 1.0);
    }
    learners
}

/// How often the players whom the house's villagers put at about each chance are wolves, as the
/// vote opens.
fn honesty(games: impl Iterator<Item = Played>, learners: &Learners) -> String {
    let mut tenths = [Mean::default(); 11];
    for played in games {
        let Board { rules, seats, .. } = played.board;
        let (mut game, mut record) =
            (Game::new(rules), Record::new(rules, seats, learners.house.clone()));
        for event in played.game.record().unwrap_or_default() {
            game.evolve(event.clone());
            let is_judge = |it: &Seat| {
                matches!(played.members[it.index()], Member::House)
                    && !played.roles[it.index()].is_in_pack()
            };
            for seat in game.due().iter().filter(|it| *event == Event::VoteOpened && is_judge(it)) {
                let odds = Reasoner::new(learners.house.clone(), 0)
                    .suspicions(&mut record, game.sight(seat));
                for (suspect, chance) in odds {
                    tenths[(10.0 * chance).round() as usize]
                        .add(played.roles[suspect.index()].is_in_pack());
                }
            }
        }
    }
    Vec::from_iter(tenths[1..10].iter().map(Mean::to_string)).join(" ")
}
