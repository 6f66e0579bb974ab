//! Splits a speech into the network's tokens, just as `training/listener/student.py` does.
//!
//! Names become placeholders, so the network works for any name and any numbered seat.

use crate::game::Seat;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

const FIRST_PERSON: [&str; 4] = ["i", "me", "my", "myself"];
/// No piece of a word is longer, in bytes.
const LONGEST_PIECE: usize = 20;
/// A speech is heard as at most this many tokens, or one for every three characters if that is more.
/// Prose has fewer, and the middle of anything else is left out.
const MOST_TOKENS: usize = 140;
/// Only this many mentions are heard, from both ends of a speech. Each pair of them costs time.
const MOST_MENTIONS: usize = 24;

static VOCABULARY: LazyLock<HashMap<&str, i32>> =
    LazyLock::new(|| include_str!("vocabulary.txt").lines().zip(0..).collect());

/// A speech for the network. Its first token opens it, and counts as a mention of the speaker.
pub struct Tokens {
    pub ids: Vec<i32>,
    /// Each mention of a player, with the place of its token.
    pub mentions: Vec<(usize, Seat)>,
}

pub fn split(speech: &str, names: &[(Range<usize>, Seat)], speaker: Seat) -> Tokens {
    let mut tokens = vec![(VOCABULARY["<start>"], Some(speaker))];
    let (mut read, mut named) = (0, Vec::new());
    for (range, seat) in names {
        add_words(&speech[read..range.start], speaker, &mut tokens);
        let placeholder = match named.iter().rposition(|it| it == seat) {
            _ if *seat == speaker => "<speaker>",
            Some(at) if at + 1 == named.len() => "<same>",
            Some(_) => "<earlier>",
            None => "<new>",
        };
        tokens.push((VOCABULARY[placeholder], Some(*seat)));
        named.extend(Some(*seat).filter(|&seat| seat != speaker));
        read = range.end;
    }
    add_words(&speech[read..], speaker, &mut tokens);
    keep_ends(&mut tokens, MOST_TOKENS.max(speech.chars().count() / 3));
    let mentions = tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.1?)));
    let mut mentions = Vec::from_iter(mentions);
    keep_ends(&mut mentions, MOST_MENTIONS);
    Tokens { ids: tokens.iter().map(|token| token.0).collect(), mentions }
}

/// Adds each run of letters and digits, and each other mark, as its longest known pieces.
fn add_words(text: &str, speaker: Seat, tokens: &mut Vec<(i32, Option<Seat>)>) {
    let text =
        text.to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('–', "—");
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len());
        let (mut word, after) = rest.split_at(run.max(first.len_utf8()));
        let (seat, mut prefix) = (FIRST_PERSON.contains(&word).then_some(speaker), "");
        while !word.is_empty() {
            let known = (1..=word.len().min(LONGEST_PIECE)).rev().find_map(|end| {
                Some((*VOCABULARY.get([prefix, word.get(..end)?].concat().as_str())?, end))
            });
            let (id, end) = known.unwrap_or((VOCABULARY["<unknown>"], word.len()));
            tokens.push((id, seat));
            (prefix, word) = ("##", &word[end..]);
        }
        rest = after.trim_start();
    }
}

/// Drops the middle of a list that is longer than `most`.
fn keep_ends<T>(items: &mut Vec<T>, most: usize) {
    if let Some(excess) = items.len().checked_sub(most) {
        items.drain(most / 2..most / 2 + excess);
    }
}
