//! The events that one viewer may see, read as they come. A [`View`] is built from the
//! whole log each time, which is too slow for a player that makes millions of moves.

use super::{Ask, Audience, Event, Game, Move, Question, Refusal, Role, Rules, Seat, View, Viewer};

/// One seat's access to a game. Nothing in it depends on another seat's secret.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    game: &'a Game,
    pub seat: Seat,
}

/// A copy of a game that shows only one seat's sight, for a player that takes its time.
pub struct Snapshot {
    game: Game,
    seat: Seat,
}

impl Snapshot {
    pub fn sight(&self) -> Sight<'_> {
        self.game.sight(self.seat)
    }
}

/// How far a reader has got in a game. It is opaque, since it counts secret events too.
#[derive(Clone, Copy, Default)]
pub struct Bookmark(usize);

impl Game {
    pub fn sight(&self, seat: Seat) -> Sight<'_> {
        Sight { game: self, seat }
    }

    pub(super) fn may_see(&self, viewer: Viewer, audience: Audience) -> bool {
        match (viewer, audience) {
            (_, Audience::Everyone) => true,
            (Viewer::Seat(seat), Audience::Seat(only)) => seat == only,
            (Viewer::Seat(seat), Audience::Pair(one, other)) => seat == one || seat == other,
            (Viewer::Seat(seat), Audience::Wolves) => self.state.wolves.contains(seat),
            (Viewer::Spectator, _) => self.winner().is_some(),
            _ => false,
        }
    }
}

impl<'a> Sight<'a> {
    /// Yields the events since the bookmark that the seat may see, and moves it to the end.
    pub fn since(self, bookmark: &mut Bookmark) -> impl Iterator<Item = &'a Event> + use<'a> {
        let unread = self.game.log.get(bookmark.0..).unwrap_or_default();
        bookmark.0 += unread.len();
        unread.iter().filter(move |it| self.game.may_see(Viewer::Seat(self.seat), it.audience()))
    }

    /// Like [`Sight::since`], for the events that everyone sees.
    pub fn public_since(
        self,
        bookmark: &mut Bookmark,
    ) -> impl Iterator<Item = &'a Event> + use<'a> {
        self.since(bookmark).filter(|event| event.audience() == Audience::Everyone)
    }

    pub fn rules(self) -> &'static Rules {
        self.game.rules()
    }

    /// The players' names, in seat order.
    pub fn names(self) -> &'a [String] {
        self.game.names()
    }

    pub fn role(self) -> Role {
        self.game.state.role(self.seat)
    }

    pub fn ask(self) -> Option<Ask> {
        self.game.ask(self.seat)
    }

    /// The number of the seat's open turn, or else of its next.
    pub fn turn(self) -> u16 {
        self.game.turn(self.seat)
    }

    pub fn chats_left(self) -> Option<u8> {
        self.game.chats_left(self.seat)
    }

    /// See [`Game::ask_about`].
    pub fn ask_about(self, question: Question) -> Result<Ask, Refusal> {
        self.game.ask_about(self.seat, question)
    }

    /// Says why the seat may not make this move now, if it may not.
    pub fn check(self, play: &Move) -> Result<(), Refusal> {
        self.game.check(self.seat, play)
    }

    pub fn view(self) -> View<'a> {
        self.game.view(Viewer::Seat(self.seat))
    }

    pub fn snapshot(self) -> Snapshot {
        Snapshot { game: self.game.clone(), seat: self.seat }
    }
}
