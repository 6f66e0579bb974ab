//! The players who are not the house. A guest is dealt its role by chance, so its oddities say
//! nothing of its side, and the fitted evidence learns as much.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use std::sync::{Arc, LazyLock};
use wolfmoot::training::{
    Act, Aim, Camp, Circumstance, Mark, Move, Record, Remark, Role, Setting, Side, Sight, Speech,
    Statement, Step, Weights,
};

#[derive(Clone)]
pub enum Member {
    /// The weights that are being fitted.
    House,
    /// The best response to them, which also has beliefs of its own.
    Rival,
    /// An earlier version, or a script.
    Fixed(Arc<Weights>),
    /// The version whose numbers were set by hand, which holds beliefs of its own. It calls votes
    /// early, follows the crowd and takes little notice of who claims when.
    HandSet,
    /// Says nothing, and chooses as the house would.
    Silent,
    Blind,
    /// Claims seer whatever its role.
    Claimer,
    /// Rambles, misremembers and is misheard.
    Careless,
}

impl Member {
    pub fn is_mindless(&self) -> bool {
        matches!(self, Self::Blind | Self::Claimer)
    }
}

pub static HAND_SET: LazyLock<Arc<Weights>> = LazyLock::new(|| {
    Arc::new(Weights::read(include_str!("hand_set.toml")).expect("it is a weights file"))
});

/// A way in which a script differs from the house.
#[derive(Clone, Copy, Debug)]
pub enum Habit {
    ClaimsAtOnce,
    NeverClaims,
    FakesSeer,
    FakesSeerAndNamesPartner,
    FakesSeerAndClearsPartner,
    FakesSeerAndFrames,
    FakesProtector,
    GuardsSelf,
    GuardsSeer,
    KillsSeer,
    SparesSeer,
    Follows,
    Pushes,
    SparesPartner,
    SellsPartner,
    /// Calls for its partner's head at once, and then votes as it pleases.
    FeignsFeud,
    Contrary,
    Erratic,
}

impl Habit {
    pub const ALL: [Self; 18] = {
        use Habit::*;
        [
            ClaimsAtOnce,
            NeverClaims,
            FakesSeer,
            FakesSeerAndNamesPartner,
            FakesSeerAndClearsPartner,
            FakesSeerAndFrames,
            FakesProtector,
            GuardsSelf,
            GuardsSeer,
            KillsSeer,
            SparesSeer,
            Follows,
            Pushes,
            SparesPartner,
            SellsPartner,
            FeignsFeud,
            Contrary,
            Erratic,
        ]
    };

    /// Changes the weights, so that the habit is all but certain.
    pub fn impose(self, weights: &mut Weights, rng: &mut SmallRng) {
        use Habit::*;
        const SURELY: f32 = 30.0;
        let Weights { aims, steps, .. } = weights;
        let mut favour =
            |step, by: f32| steps.rows_of(step)[Setting::Always][Circumstance::Always] += by;
        let mut draw = |aim, mark, by: f32| aims.rows_of(aim)[Setting::Always][mark] += by;
        let camps = [Camp::Village, Camp::Pack, Camp::Ally];
        let powers = Role::ALL.into_iter().filter(|role| role.is_power());
        match self {
            ClaimsAtOnce => {
                powers.for_each(|role| favour(Step::Claim(Camp::Village, role), SURELY))
            }
            NeverClaims => powers.for_each(|role| {
                camps.into_iter().for_each(|it| favour(Step::Claim(it, role), -SURELY))
            }),
            FakesSeer
            | FakesSeerAndNamesPartner
            | FakesSeerAndClearsPartner
            | FakesSeerAndFrames => {
                favour(Step::Claim(Camp::Pack, Role::Seer), SURELY);
                let (invents, aim, partner) = match self {
                    FakesSeerAndNamesPartner => (SURELY, Aim::Frame(Camp::Pack), SURELY),
                    FakesSeerAndClearsPartner => (-SURELY, Aim::Vouch(Camp::Pack), SURELY),
                    FakesSeerAndFrames => (SURELY, Aim::Frame(Camp::Pack), -SURELY),
                    _ => return,
                };
                favour(Step::InventWolf(Camp::Pack), invents);
                draw(aim, Mark::Partner, partner);
            }
            FakesProtector => [Role::Doctor, Role::Witch]
                .into_iter()
                .for_each(|it| favour(Step::Claim(Camp::Pack, it), SURELY)),
            GuardsSelf => draw(Aim::Protect, Mark::Myself, SURELY),
            GuardsSeer => draw(Aim::Protect, Mark::SeerOdds, SURELY),
            KillsSeer => draw(Aim::Kill, Mark::SeerOdds, SURELY),
            SparesSeer => draw(Aim::Kill, Mark::ClaimsSeer, -SURELY),
            Follows => draw(Aim::Vote(Camp::Village), Mark::FrontRunner, SURELY),
            Pushes => {
                camps.into_iter().for_each(|camp| favour(Step::Commit(camp), SURELY));
                draw(Aim::Vote(Camp::Village), Mark::Promised, 4.0);
            }
            SparesPartner => draw(Aim::Vote(Camp::Pack), Mark::Partner, -SURELY),
            SellsPartner => draw(Aim::Vote(Camp::Pack), Mark::Partner, 6.0),
            FeignsFeud => {
                favour(Step::Commit(Camp::Pack), 15.0);
                aims.rows_of(Aim::Vote(Camp::Pack))[Setting::Talking][Mark::Partner] += 10.0;
            }
            Contrary => {
                draw(Aim::Vote(Camp::Village), Mark::FrontRunner, -5.0);
                draw(Aim::Vote(Camp::Village), Mark::Enemy, 3.0);
            }
            Erratic => {
                let choices = aims.values_mut().chain(steps.values_mut());
                choices.for_each(|weight| *weight += rng.random_range(-1.0..1.0));
            }
        }
    }
}

/// The house's weights with a habit or two. Most scripts are impulsive as well.
pub fn script(house: &Weights, rng: &mut SmallRng) -> Weights {
    let (mut weights, count) = match rng.random_bool(0.7) {
        true => (impulsive(house, rng), rng.random_range(0..=1)),
        false => (house.clone(), rng.random_range(1..=2)),
    };
    for habit in Vec::from_iter(Habit::ALL.sample(rng, count)) {
        habit.impose(&mut weights, rng);
    }
    weights
}

/// The house's weights, but for one thing: it makes each claim that it may at a random moment. The
/// house gives up a bluff that fails, and would then never learn to doubt it from a guest.
pub fn impulsive(house: &Weights, rng: &mut SmallRng) -> Weights {
    let mut weights = house.clone();
    for (camp, role) in
        [Camp::Village, Camp::Pack].into_iter().flat_map(|it| Role::ALL.map(|role| (it, role)))
    {
        for (setting, row) in weights.steps.rows_of(Step::Claim(camp, role)) {
            let cues =
                [Circumstance::FinalSpeech, Circumstance::Contested, Circumstance::UnderFire];
            *row = Default::default();
            match setting {
                Setting::Always => {
                    cues.into_iter().for_each(|it| row[it] = rng.random_range(-2.0..2.0));
                    row[Circumstance::Always] = rng.random_range(-2.5..0.5);
                }
                Setting::FirstVote => row[Circumstance::Always] = rng.random_range(-3.0..1.0),
                _ => {}
            }
        }
    }
    weights
}

/// The scripts and earlier versions that are in the league now.
#[derive(Default)]
pub struct League {
    pub scripts: Vec<Arc<Weights>>,
    pub earlier: Vec<Arc<Weights>>,
}

impl League {
    /// Where a new best response starts. Each finds only the ruses that are near its start.
    pub fn challenger(&self, house: &Weights, rng: &mut SmallRng) -> Weights {
        let earlier = self.earlier.choose(rng).map_or(house, |it| it);
        let mut start = Weights { evidence: house.evidence.clone(), ..earlier.clone() };
        // The house's manners forbid this ruse, so no start near the house would find it.
        if rng.random_bool(0.5) {
            Habit::FeignsFeud.impose(&mut start, rng);
        }
        if rng.random_bool(0.4) { impulsive(&start, rng) } else { start }
    }

    /// Draws who plays each seat, given each seat's side.
    pub fn seat(&self, sides: &[Side], rng: &mut SmallRng) -> Vec<Member> {
        let mut members = vec![Member::House; sides.len()];
        let side = if rng.random() { Side::Village } else { Side::Wolves };
        let any = rng.random_range(0..sides.len());
        let mut fill = |side, count, member: Member| {
            let seats = members.iter_mut().zip(sides).filter(|it| *it.1 == side);
            seats.take(count).for_each(|it| *it.0 = member.clone());
        };
        let (all, wolves) = (sides.len(), if rng.random_bool(0.6) { sides.len() } else { 1 });
        match rng.random_range(0..100) {
            0..16 => {}
            // The village learns far faster than the wolves. Unless it keeps meeting every kind of
            // wolf, it fits itself to the house's, and a guest's wolf has much to gain.
            16..38 => fill(Side::Wolves, wolves, Member::Rival),
            38..53 => fill(Side::Wolves, wolves, self.fixed(&self.earlier, rng)),
            53..55 => fill(Side::Wolves, all, Member::Claimer),
            55..65 => members[any] = self.guest(rng),
            65..76 => {
                (0..3).for_each(|_| members[rng.random_range(0..sides.len())] = self.guest(rng))
            }
            76..80 => members[any] = Member::Rival,
            80..86 => fill(Side::Village, all, Member::Blind),
            86..90 => fill(Side::Wolves, all, Member::Blind),
            90..95 => fill(Side::Village, all, Member::HandSet),
            95..96 => fill(Side::Wolves, all, Member::HandSet),
            96..98 => fill(side, all, self.fixed(&self.scripts, rng)),
            _ => fill(side, all, self.fixed(&self.earlier, rng)),
        }
        members
    }

    fn guest(&self, rng: &mut SmallRng) -> Member {
        match rng.random_range(0..100) {
            0..52 => self.fixed(&self.scripts, rng),
            52..62 => self.fixed(&self.earlier, rng),
            62..65 => Member::HandSet,
            65..72 => Member::Silent,
            72..78 => Member::Blind,
            78..82 => Member::Claimer,
            _ => Member::Careless,
        }
    }

    fn fixed(&self, pool: &[Arc<Weights>], rng: &mut SmallRng) -> Member {
        pool.choose(rng).cloned().map_or(Member::House, Member::Fixed)
    }
}

/// Changes the house's move into a careless guest's. Only its false statements depend on its side,
/// since anyone can misremember but a wolf gains by it.
pub fn muddle(play: Move, record: &Record, sight: Sight<'_>, rng: &mut SmallRng) -> Move {
    let others = record.alive.without(sight.seat);
    let Move::Speak(Some(speech)) = play else {
        let strays = matches!(play, Move::Vote(_)) && rng.random_bool(0.25);
        return sight.ask().filter(|_| strays).and_then(|ask| ask.blind_move(rng)).unwrap_or(play);
    };
    let mut remarks = Vec::from_iter(speech.remarks().filter(|_| rng.random_bool(0.85)));
    let lying = if sight.role().side() == Side::Wolves { 0.12 } else { 0.05 };
    let Some((one, other)) = others.draw(rng).zip(record.seats.draw(rng)) else {
        return Move::Speak(None);
    };
    let any_role = *record.rules.deck.choose(rng).unwrap_or(&Role::Villager);
    let extras = [
        (0.3, Remark::Accuses(one)),
        (0.25, Remark::Defends(others.draw(rng).unwrap_or(one))),
        (0.15, Remark::Claims(Role::Villager)),
        (0.03, Remark::Claims(any_role)),
        (0.03, Remark::Reports { target: one, is_wolf: rng.random_bool(0.3) }),
        (0.03, Remark::Saved(other)),
        (0.02, Remark::Poisoned(one)),
        (lying, Remark::Recalls(Statement { about: one, act: Act::Voted(other) })),
    ];
    remarks.extend(extras.into_iter().filter(|it| rng.random_bool(it.0)).map(|it| it.1));
    if rng.random_bool(0.2) {
        remarks.insert(0, Remark::Votes(one));
        remarks.extend(record.reason_against(one, sight.seat).map(Remark::Recalls));
    }
    Move::Speak(Some(Speech::meaning("", &remarks)))
}
