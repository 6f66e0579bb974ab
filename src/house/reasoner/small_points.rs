//! What a bot says beside its claim and its call: a defence, a doubt and a question.
//!
//! These are drawn in the same way for every role, from what the table knows, so they say nothing of
//! the speaker's.

use super::situation::{Situation, best};
use crate::game::{Act, Remark, Role, Seat, Seats, Statement};
use rand::RngExt;
use rand::rngs::SmallRng;

/// How often it stands up for a player who is accused, voices a doubt and puts a question, when it
/// has the occasion and its speech has room. These set how lively the talk is, and not who wins.
const DEFENDING: f32 = 0.55;
const DOUBTING: f32 = 0.6;
const ASKING: f32 = 0.7;
/// A speech makes at most this many points, unless its claim and its call are more.
const POINTS: usize = 2;
/// Once this many have defended or doubted a player, more would add nothing.
const CROWD: usize = 2;
/// How many cleared players are worth listing, and fit in a short speech.
const LISTED: std::ops::Range<usize> = 2..5;

impl Situation<'_> {
    /// Fills the speech up with a defence, a doubt and a question, each about one of `unnamed`.
    pub fn add_small_points(
        &self,
        remarks: &mut Vec<Remark>,
        mut unnamed: Seats,
        call: Option<Seat>,
        rng: &mut SmallRng,
    ) {
        let (record, me) = (self.record, self.me);
        let today = |seat| &record.of(seat).today;
        // Nobody lets a claim or a report go by without a word.
        let [defends, doubts] =
            [DEFENDING, DOUBTING].map(|rate| rng.random::<f32>() < rate || today(me).has_news);
        let asks = rng.random::<f32>() < ASKING && record.caught.among(self.others).is_empty();
        // An answer is a point too, and a player who has been asked gives a name.
        let room = POINTS - usize::from(!today(me).unanswered.is_empty());
        let owes_name = call.is_none() && !today(me).unanswered.among(today(me).askers).is_empty();
        if remarks.len() >= room {
            return;
        }
        let odds = self.told_odds();
        let unproven = self.others.filter(|it| !record.is_proven(it));
        let usual = odds.among(unproven, Role::Werewolf) / unproven.len().max(1) as f32;
        unnamed = unnamed.filter(|it| !today(it).accusers.or(today(it).defenders).contains(me));

        // It stands up for an unlikely suspect, and is quick to back a claim that it believes.
        let needs_friend = |seat| {
            let is_safer = odds.wolf(seat) < usual * if call.is_some() { 0.5 } else { 1.1 };
            let is_new_claimant = today(me).has_news && record.power_claimants.contains(seat);
            let doubters = today(seat).accusers.len().max(is_new_claimant.into());
            is_safer && doubters.min(CROWD) > today(seat).defenders.len()
        };
        let friend = unnamed.filter(needs_friend).draw(rng).filter(|_| defends && !owes_name);
        let friends = self.newly_cleared().unwrap_or(Seats::from_iter(friend));
        let friends = friends.except(Seats::from_iter(call));
        remarks.extend(friends.iter().map(Remark::Defends));

        // Unasked, it doubts only a player who has given it something to point at, or else to open
        // the day. It does not pile on without a cause.
        let has_acted = |seat| !record.of(seat).accused.or(record.of(seat).defended).is_empty();
        let is_free = owes_name || (record.first_named.is_none() && !asks);
        let doubted = unnamed.except(friends).filter(|it| {
            let is_occasion = is_free || has_acted(it) || record.silent.contains(it);
            let is_fair = odds.wolf(it) > 0.9 * usual && today(it).accusers.len() < CROWD;
            odds.wolf(it) > 1.3 * usual || (is_occasion && is_fair)
        });
        let doubted = best(doubted.iter(), |it| {
            odds.wolf(it) * rng.random_range(0.7..1.0) * if has_acted(it) { 1.3 } else { 1.0 }
        });
        let may_doubt = owes_name || (doubts && call.is_none() && remarks.len() < room);
        let doubted = doubted.filter(|_| may_doubt);
        if let Some(doubted) = doubted {
            remarks.extend(record.reason_against(doubted, me).map(Remark::Recalls));
            remarks.push(Remark::Accuses(doubted));
        }

        // A player who has given a name can only be asked why.
        let can_answer = |seat| {
            let has_named = record.alive.iter().any(|it| today(it).accusers.contains(seat));
            let is_free = today(seat).turns < self.turns_a_day() && today(seat).askers.is_empty();
            is_free && (!has_named || self.deed_to_explain(seat).is_some())
        };
        let named = friends.or(Seats::from_iter(doubted));
        let asked = self.others.except(record.silent.or(named)).filter(can_answer).draw(rng);
        let wants_to_ask = remarks.is_empty() || (asks && call.is_none() && remarks.len() < room);
        if let Some(asked) = asked.filter(|_| wants_to_ask) {
            remarks.extend(self.deed_to_explain(asked).map(Remark::Recalls));
            remarks.push(Remark::Asks(asked));
        }
    }

    /// The players who are all but cleared, if they are several and nobody has listed them today.
    fn newly_cleared(&self) -> Option<Seats> {
        let cleared = self.record.trusted.among(self.others);
        let has_listed = |by| {
            cleared.without(by).iter().all(|it| self.record.of(it).today.defenders.contains(by))
        };
        (LISTED.contains(&cleared.len()) && !self.record.alive.iter().any(has_listed))
            .then_some(cleared)
    }

    /// An accusation of today or a ballot of yesterday that the speaker had no part in, and that the
    /// player could be asked about.
    fn deed_to_explain(&self, about: Seat) -> Option<Statement> {
        let (record, me) = (self.record, self.me);
        let obvious = record.reports_of(about).wolves.or(record.rivals_of(about)).or(record.caught);
        let accused = self.others.except(obvious).iter().find(|&it| {
            let accusers = record.of(it).today.accusers;
            accusers.contains(about) && !accusers.contains(me)
        });
        let vote = record.votes_by(about).next_back().filter(|it| it.day + 1 == record.now.day);
        let voted = vote.and_then(|vote| {
            let is_debatable = |&it: &Seat| {
                it != me && vote.ballots.target_of(me) != Some(it) && !obvious.contains(it)
            };
            vote.ballots.target_of(about).filter(is_debatable)
        });
        let act = voted.map(Act::Voted).or(accused.map(Act::Accused))?;
        Some(Statement { about, act })
    }
}
