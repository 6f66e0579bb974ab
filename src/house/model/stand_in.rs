//! How a game's record shows that the reasoner moved in a model's place, and what follows from it.

use crate::game::{Event, Seat};
use crate::rating::Share;

/// Counts a model's moves, and those of them that the reasoner made. Ending its talk is not
/// counted, since no model is asked about that.
pub fn stand_in_share(record: &[Event], seat: Seat) -> Share {
    let is_marked = |event: &Event| matches!(event, Event::Thought { stand_in: true, .. });
    let is_move = |event: &Event| {
        !matches!(event, Event::TalkEnded { .. })
            && event.answer().is_some_and(|(by, _)| by == seat)
    };
    let moves = record.windows(2).filter(|pair| is_move(&pair[1]));
    moves.map(|pair| is_marked(&pair[0])).collect()
}

/// Whether a seat's result is the model's own: the reasoner made at most a fifth of its moves.
pub fn is_own_play(stand_in: Share) -> bool {
    5 * stand_in.count <= stand_in.of
}
