//! What a prompt's template can reach. All of it comes from one seat's view, and players' words
//! come only after [`text::defuse`].

use crate::game::{Ask, Event, Line, MAX_SEATS, Seat, Sight, View};
use crate::house::voice::Language;
use crate::proof::{ActionRequired, WireLine, WirePlayer, You};
use crate::text;
use minijinja::value::Serde;
use minijinja::{Value, context};
use std::collections::BTreeMap;
use std::fmt::Write;

/// What the house tells a model beyond its view. A match gives none of it.
#[derive(Default)]
pub struct Hints<'a> {
    /// Each other player's chance of being a wolf.
    pub suspicions: Vec<(Seat, f32)>,
    /// What the owner of an agent on autopilot wrote.
    pub strategy: Option<&'a str>,
    pub speaks: Option<Language>,
}

/// What the earlier prompts of one game have put into words. It only saves time.
#[derive(Clone, Default)]
pub struct Recall {
    summary: Option<Value>,
    seats: [Told; MAX_SEATS],
}

/// What one seat has been told.
#[derive(Clone, Default)]
pub struct Told {
    /// What the opening of our template has set.
    pub opening: BTreeMap<&'static str, Value>,
    story: String,
    lines: usize,
}

/// One seat at one turn.
pub struct Scene<'a> {
    pub sight: Sight<'a>,
    pub view: &'a View<'a>,
    pub ask: Ask,
    pub whisper_to: Option<Seat>,
    pub hints: &'a Hints<'a>,
    pub recall: &'a mut Recall,
}

impl Scene<'_> {
    pub fn told(&mut self) -> &mut Told {
        &mut self.recall.seats[self.sight.seat.index()]
    }
}

/// A variable's name, and how it is worked out. Only those that a template names are.
pub type Variable = (&'static str, fn(&mut Scene<'_>) -> Value);

pub const VARIABLES: [Variable; 16] = [
    ("rules", |it| it.view.rules.name.into()),
    ("summary", |it| {
        it.recall.summary.get_or_insert_with(|| Value::from_iter(it.view.summary())).clone()
    }),
    ("phase", |it| it.view.phase.word().into()),
    ("day", |it| it.view.day.into()),
    ("you", |it| Serde(You::of(it.view)).into()),
    ("players", |it| it.view.players.iter().map(|one| Serde(WirePlayer::of(one))).collect()),
    ("transcript", |it| it.view.lines.iter().enumerate().map(defused).collect()),
    ("action_required", |it| Serde(ActionRequired::of(it.view)).into()),
    ("story", story),
    ("alive", |it| it.view.alive().iter().map(|seat| it.view.name(seat)).collect()),
    ("your_role", |it| it.sight.role().with_article().into()),
    ("goal", |it| it.view.rules.goal(it.sight.role().side()).into()),
    ("task", |it| match it.whisper_to {
        Some(to) => format!("whisper to {}, your packmate", it.view.name(to)).into(),
        None => it.ask.task().into(),
    }),
    ("whisper_to", |it| it.whisper_to.map(|to| it.view.name(to)).into()),
    ("suspicions", |it| {
        let percent = |chance: f32| (chance * 100.0).round() as u8;
        let estimate =
            |&(seat, chance)| context! { name => it.view.name(seat), percent => percent(chance) };
        it.hints.suspicions.iter().map(estimate).collect()
    }),
    ("language", |it| match it.hints.speaks {
        Some(Language::Chinese) => "Chinese".into(),
        Some(Language::English) | None => "English".into(),
    }),
];

fn defused((number, line): (usize, &Line<'_>)) -> Value {
    let published = Value::from(Serde(WireLine::of(number, line, None)));
    match line.players_words() {
        Some(words) => context! { text => text::defuse(words), ..published },
        None => published,
    }
}

fn story(scene: &mut Scene<'_>) -> Value {
    let (lines, told) = (&scene.view.lines, scene.told());
    for line in lines.iter().skip(told.lines) {
        if !matches!(line.event, Event::Thought { stand_in: true, .. }) {
            let _ = writeln!(told.story, "{}", line.quoted());
        }
    }
    told.lines = lines.len();
    told.story.trim_end().into()
}
