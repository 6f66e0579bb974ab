//! Finds words for what is to be said, in the persona's manner and new to the table if it can.

use super::phrases::{PLAYERS, masked};
use super::scene::Scene;
use super::{Language, Voice};
use crate::game::{Role, Seat, Seats};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// How much likelier one of a persona's own wordings is than a shared one.
const OWN_WORDING: f32 = 8.0;

/// Something to say: a key of the phrase files, and what fills its placeholders.
#[derive(Clone)]
pub struct Line {
    pub key: String,
    players: Vec<Seat>,
    slots: Vec<Slot>,
}

#[derive(Clone)]
pub enum Slot {
    Them(Seats),
    Role(Role),
    Day(u8),
    Count(usize),
    Odds(f32),
    Why(Line),
    Quote(Line),
}

pub fn line<const N: usize>(key: &str, players: [Seat; N]) -> Line {
    Line { key: key.to_owned(), players: players.into(), slots: Vec::new() }
}

impl Line {
    pub fn with(mut self, slot: Slot) -> Self {
        self.slots.push(slot);
        self
    }

    pub fn why(self, clause: Self) -> Self {
        self.with(Slot::Why(clause))
    }

    pub fn role(self, role: Role) -> Self {
        self.with(Slot::Role(role))
    }
}

pub struct Pen<'a> {
    /// Whether to say the remarks alone, in the fewest words.
    pub is_terse: bool,
    pub rng: SmallRng,
    voice: Voice,
    scene: &'a Scene<'a>,
    /// The words to avoid, in lower case and with `#` for each name.
    worn: String,
}

impl<'a> Pen<'a> {
    pub fn new<'w>(
        voice: Voice,
        scene: &'a Scene<'a>,
        worn: impl Iterator<Item = &'w str>,
    ) -> Self {
        let worn = Vec::from_iter(worn);
        let rng = SmallRng::seed_from_u64(!voice.seed ^ worn.len() as u64);
        let pen = Self { is_terse: false, rng, voice, scene, worn: String::new() };
        let names = scene.record.seats.iter().map(|seat| pen.name(seat));
        let worn = names.fold(worn.join("\n"), |text, name| masked(text, &name));
        Self { worn: worn.to_lowercase(), ..pen }
    }

    /// Words the lines as one text, with a capital at the start of each sentence.
    pub fn write(&mut self, lines: &[Line]) -> String {
        let texts = Vec::from_iter(lines.iter().map(|line| self.word(line)));
        let mut text = String::new();
        for letter in texts.join(self.term("word.space", 0)).chars() {
            let is_first =
                text.is_empty() || [". ", "! ", "? "].iter().any(|it| text.ends_with(it));
            text.push(if is_first { letter.to_ascii_uppercase() } else { letter });
        }
        text
    }

    /// Whether nobody has said this today in any of its shared wordings.
    pub fn is_news(&mut self, line: &Line) -> bool {
        let today = String::from_iter(self.scene.today().map(|it| it.speech.to_lowercase()));
        let mut wordings = self.voice.language.phrases().of(&line.key).iter();
        !wordings.any(|it| today.contains(&self.fill(&it.text, line).to_lowercase()))
    }

    /// Draws one of the wordings that have been used least.
    fn word(&mut self, line: &Line) -> String {
        let Voice { language, persona, .. } = self.voice;
        let own = persona.phrases.of(&line.key).iter().filter(|_| language == Language::English);
        let shared = language.phrases().of(&line.key).iter();
        let wordings = own.map(|it| (it, OWN_WORDING)).chain(shared.map(|it| (it, 1.0)));
        let costs = wordings.map(|(wording, weight)| {
            let wear = if self.is_terse { wording.text.len() } else { wording.uses_in(&self.worn) };
            (wear as f32 - self.rng.random::<f32>().powf(weight.recip()), &wording.text)
        });
        let best = costs.min_by(|one, other| one.0.total_cmp(&other.0));
        best.map_or_else(String::new, |(_, wording)| self.fill(wording, line))
    }

    fn fill(&mut self, wording: &str, line: &Line) -> String {
        let mut text = wording.to_owned();
        for (at, (&seat, placeholder)) in line.players.iter().zip(PLAYERS).enumerate() {
            let name = if seat == self.scene.me {
                self.term("word.me", at).into()
            } else {
                self.name(seat)
            };
            text = text.replace(placeholder, &name);
        }
        for slot in &line.slots {
            let (placeholder, filling) = match *slot {
                Slot::Them(seats) => ("{them}", self.list(seats)),
                Slot::Role(role) => ("{role}", self.role(role).into()),
                Slot::Day(day) => ("{day}", self.day(day)),
                Slot::Count(count) => ("{n}", self.term("word.numbers", count).into()),
                Slot::Odds(chance) => ("{odds}", format!("{:.0}%", 100.0 * chance)),
                Slot::Why(ref clause) => ("{why}", self.word(clause)),
                Slot::Quote(ref clause) => ("{quote}", self.word(clause)),
            };
            text = text.replace(placeholder, &filling);
        }
        text
    }

    /// One of a key's forms, or its last if it has too few.
    fn term(&self, key: &str, form: usize) -> &'static str {
        let forms = self.voice.language.phrases().of(key);
        forms.get(form).or(forms.last()).map_or("", |it| &it.text)
    }

    fn name(&self, seat: Seat) -> String {
        match (self.voice.language, self.scene.record.rules.names.first_number()) {
            (Language::Chinese, Some(first)) => format!("{}号", first + seat.index()),
            _ => self.scene.names[seat.index()].clone(),
        }
    }

    fn list(&self, seats: Seats) -> String {
        let after = |at| self.term("word.after_name", seats.len() - 1 - at);
        seats.iter().enumerate().map(|(at, seat)| self.name(seat) + after(at)).collect()
    }

    fn role(&self, role: Role) -> &'static str {
        let has_others = self.scene.record.beliefs.dealt(role) > 1;
        self.term(&format!("role.{}", role.word()), has_others.into())
    }

    fn day(&self, day: u8) -> String {
        let ago = self.scene.record.now.day.saturating_sub(day);
        self.term("word.days_ago", ago.into()).replace("{n}", &day.to_string())
    }
}
