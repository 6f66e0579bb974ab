//! Words the prompts of games that nobody pays for, to try a template or an endpoint.

use super::prompt::{Prompt, Prompter};
use super::turn::ModelTurn;
use super::variables::{Hints, Recall};
use crate::game::{Command, Game, Move, Question, Rules, Setup};
use crate::house::voice::Language;
use crate::text::LineMistake;
use rand::SeedableRng;
use rand::rngs::SmallRng;

/// Enough for every role to be asked each of its questions.
const GAMES: u64 = 8;
const SPEECH: &str = "I have little to go on so far.";

/// Tries a template on every turn of a few games, half of them with the house's hints.
pub fn rehearse(prompter: &Prompter, rules: &'static Rules) -> Result<(), LineMistake> {
    (0..GAMES).flat_map(|seed| prompts(prompter, rules, seed)).try_for_each(|it| it.map(drop))
}

/// The prompt for the first move of a game, which is always the same.
pub fn trial_prompt(prompter: &Prompter, rules: &'static Rules) -> Option<Prompt> {
    prompts(prompter, rules, 0).next()?.ok()
}

/// Each prompt of a game of blind moves.
pub(super) fn prompts(
    prompter: &Prompter,
    rules: &'static Rules,
    seed: u64,
) -> impl Iterator<Item = Result<Prompt, LineMistake>> {
    let (mut game, mut rng) = (Game::new(rules), SmallRng::seed_from_u64(seed));
    game.extend(Game::deal(rules, Setup { gathers: false, ..rules.usual_setup() }, &mut rng));
    let mut recall = Recall::default();
    let turns = std::iter::from_fn(move || {
        let seat = game.due().iter().next()?;
        let (sight, turn) = (game.sight(seat), ModelTurn::due(game.sight(seat)));
        let hints = match seed % 2 {
            0 => Hints::default(),
            _ => Hints {
                suspicions: vec![(seat, 0.5)],
                strategy: None,
                speaks: Some(Language::Chinese),
            },
        };
        let prompt = turn.as_ref().map(|it| it.prompt(prompter, sight, &hints, &mut recall));
        let play = match turn {
            Some(turn) if turn.ask.question == Question::Speak => turn.saying(SPEECH.into()),
            Some(turn) => turn.ask.blind_move(&mut rng)?,
            None => Move::Speak(None),
        };
        let events = game.decide(Command::Play { seat, play, thought: None }, &mut rng);
        game.extend(events.or_else(|_| game.decide(Command::Miss { seat }, &mut rng)).ok()?);
        Some(prompt)
    });
    turns.flatten()
}
