//! The observation text. Agents parse it with regexes, so every character is fixed.

use super::seat_state::{Elimination, SeatState, role_word};
use crate::game::{ABSTAIN, Cause, Event, Player, Role, Side, Vote};

impl SeatState<'_> {
    pub fn observation(&self) -> String {
        let (view, alive) = (self.view, self.view.alive());
        let mut lines = vec![
            "=== Werewolf ===".to_owned(),
            format!("Your role: {}", role_word(self.me.role).to_ascii_uppercase()),
            self.knowledge(),
        ];
        lines.extend(self.out_of_game_line().map(str::to_owned));
        lines.extend([
            String::new(),
            format!(
                "Day {} | phase {} | alive {}/{}",
                view.day,
                self.sub_phase(),
                alive.len(),
                view.players.len()
            ),
            format!("Living: {}", Vec::from_iter(alive.iter().map(|it| view.name(it))).join(", ")),
        ]);
        if alive.len() < view.players.len() {
            lines.push("Dead:".to_owned());
        }
        lines.extend(self.eliminations().map(|death| self.elimination_line(&death)));
        lines.extend(self.votes().iter().map(|vote| self.vote_line(vote)));
        if self.is_over() {
            let result = match self.winner() {
                Some(Side::Wolves) => "WOLVES win",
                Some(Side::Village) => "VILLAGERS win",
                None => "nobody wins",
            };
            lines.push(format!("Game over — {result}"));
        }
        lines.join("\n")
    }

    fn knowledge(&self) -> String {
        let checks = self.view.lines.iter().filter_map(|line| match *line.event {
            Event::Saw { target, is_wolf, .. } => {
                let finding = if is_wolf { "wolf" } else { "villager" };
                Some(format!("{} is {finding}", self.view.name(target)))
            }
            _ => None,
        });
        match (self.me.role, Vec::from_iter(checks).as_slice()) {
            (Role::Werewolf, _) => {
                format!("Your fellow wolves: {}", self.view.teammates().join(", "))
            }
            (Role::Seer, []) => "You have not investigated anyone yet.".to_owned(),
            (Role::Seer, checks) => format!("Your investigations: {}", checks.join(", ")),
            _ => "You do not know anyone else's role.".to_owned(),
        }
    }

    fn out_of_game_line(&self) -> Option<&'static str> {
        if self.view.own_player().is_some_and(Player::has_resigned) {
            Some("You RESIGNED and are out of the game. You may watch, but not act.")
        } else {
            self.is_eliminated().then_some("You are DEAD. You may watch, but not act.")
        }
    }

    fn elimination_line(&self, &Elimination { day, seat, role, cause }: &Elimination) -> String {
        let cause = match cause {
            Cause::Vote => "eliminated by vote",
            Cause::Night | Cause::Shot => "killed at night",
            Cause::Resigned | Cause::Strikes => "resigned",
        };
        format!("  day {day}: {} was {role} ({cause})", self.view.name(seat))
    }

    fn vote_line(&self, vote: &Vote) -> String {
        let name = |seat| self.view.name(seat);
        let ballots = vote
            .ballots
            .iter()
            .map(|(voter, target)| format!("{} -> {}", name(voter), target.map_or(ABSTAIN, name)));
        let verdict = match vote.out {
            Some(seat) => format!("{} eliminated by vote", name(seat)),
            None => "nobody eliminated".to_owned(),
        };
        format!("Day {} vote: {} — {verdict}", vote.day, Vec::from_iter(ballots).join(", "))
    }
}
