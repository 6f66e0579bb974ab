//! Turns text into word classes, dropping markup, fillers and quoted speech.

use super::lexicon;
use super::pairs;
use super::seat_names::SeatNames;
use super::short_claims;
use super::word_class::{Word, Word::*};
use crate::game::{Role, Seats};

/// Returns the word classes of a speech's [`pieces`].
pub fn read(pieces: &[&str], seat_names: &SeatNames) -> Vec<Word> {
    let mut words = classify(pieces, seat_names);
    drop_quotations(&mut words);
    pairs::resolve(&mut words);
    drop_empty_sentences(&mut words);
    settle_ambiguities(&mut words);
    short_claims::complete(&mut words);
    join_lists(&mut words);
    words
}

/// Splits text into words and punctuation, with contractions spelt out. The text must have been
/// through [`SeatNames::normalise`].
pub fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::with_capacity(text.len() / 3);
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = match first.is_alphanumeric() {
            true => rest.find(|c: char| !c.is_alphanumeric() && c != '\'').unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let (piece, after) = rest.split_at(length);
        let opens_line = matches!(pieces.last(), None | Some(&"\n"));
        match first {
            '\n' => pieces.push("\n"),
            // A quoted line is somebody else's.
            '>' if opens_line && after.contains('\n') => {
                rest = after.trim_start_matches(|c| c != '\n');
                continue;
            }
            // The number of an item in a list.
            '0'..='9' if opens_line && length == 1 && after.starts_with(['.', ')']) => {
                rest = &after[1..];
                continue;
            }
            '-' if after.starts_with('>') => pieces.push("→"),
            '-' if after.starts_with('-') => {}
            '🐺' if matches!(pieces.last(), Some(&("=" | "→" | ":" | "is" | "a"))) => {
                pieces.push("wolf");
            }
            '✅' if matches!(pieces.last(), Some(&("=" | "→"))) => pieces.push("clear"),
            // `Night 1: Cora ✅`
            '🐺' if is_night_entry(&pieces) => pieces.push("wolf"),
            '✅' if is_night_entry(&pieces) => pieces.push("clear"),
            // Any other emoji is read as a dash.
            '\u{2600}'..='\u{2775}' | '\u{1f300}'..='\u{1faff}' => pieces.push("—"),
            '\u{fe0f}' | '\r' | '\t' => {}
            // A hyphen that does not run on into a word is a dash.
            '-' if !after.starts_with(char::is_alphanumeric) => pieces.push("—"),
            ' ' | '-' | '*' | '_' | '`' | '@' | '#' | '%' | '>' => {}
            // Markup can part a name from its ending: `**Hugo**'s`.
            '\'' if after.starts_with("s ") => {
                pieces.push("'s");
                rest = &after[1..];
                continue;
            }
            '\'' => {}
            _ => spell_out(piece.trim_end_matches('\''), &mut pieces),
        }
        rest = after;
    }
    pieces
}

/// Whether the pieces end in a night's number, a colon and one word.
fn is_night_entry(pieces: &[&str]) -> bool {
    matches!(pieces, [.., night, ":", _] if night.ends_with(|c: char| c.is_ascii_digit()))
}

fn spell_out<'a>(piece: &'a str, pieces: &mut Vec<&'a str>) {
    let apostrophe = piece.bytes().position(|byte| byte == b'\'');
    let pair = match apostrophe.map_or((piece, ""), |at| piece.split_at(at)) {
        ("can", "'t") | ("cant" | "cannot", "") => ["can", "not"],
        ("won", "'t") | ("wont", "") => ["will", "not"],
        ("ain", "'t") | ("isnt" | "aint" | "arent", "") => ["is", "not"],
        ("dont" | "doesnt", "") => ["do", "not"],
        ("didnt", "") => ["did", "not"],
        ("im", "") => ["i", "am"],
        ("hes" | "shes", "") => ["he", "is"],
        ("youre", "") => ["you", "are"],
        ("thats", "") => ["that", "is"],
        ("let", "'s") => ["let", "us"],
        (stem @ ("he" | "she" | "it" | "that" | "there" | "what" | "who"), "'s") => [stem, "is"],
        (stem, "'t") => [stem.strip_suffix('n').unwrap_or(stem), "not"],
        (stem, "'m") => [stem, "am"],
        (stem, "'re") => [stem, "are"],
        (stem, "'ve") => [stem, "have"],
        (stem, "'ll") => [stem, "will"],
        (stem, "'d") => [stem, "would"],
        (stem, "'s") => [stem, "'s"],
        _ => return pieces.push(piece),
    };
    pieces.extend(pair);
}

fn classify(mut pieces: &[&str], seat_names: &SeatNames) -> Vec<Word> {
    let mut words = Vec::with_capacity(pieces.len());
    while let [first, rest @ ..] = pieces {
        let (word, taken) = match seat_names.seat(first) {
            Some(seat) => (Player(Seats::only(seat)), 0),
            None if *first == "\n" => (FullStop, 0),
            None => lexicon::classify(first, rest),
        };
        if word == RoleName(Role::Villager) && is_self_label(&words, &pieces[taken..]) {
            words.extend([I, Is]);
        }
        if matches!(pieces, ["checked", "out", "." | "," | "!", ..])
            && matches!(words.last(), Some(Player(_) | He | They))
        {
            // With nothing after it, `Cora checked out` is a whole result.
            words.extend([CameBack, Honest]);
        } else if word == RoleName(Role::Villager) && is_address(&words, &pieces[taken..]) {
            words.push(Other);
        } else if word != Filler {
            words.push(word);
        }
        pieces = &rest[taken..];
    }
    words
}

/// Whether a bare `villager` describes the speaker, as in `Just a villager.` It does not once
/// another player has been mentioned, nor in `Villagers!`
fn is_self_label(before: &[Word], pieces: &[&str]) -> bool {
    matches!(
        pieces,
        ["villager" | "townie"]
            | ["villager" | "townie", "." | "btw" | "trying", ..]
            | ["villager" | "townie", ",", "no" | "nothing" | "sorry", ..]
    ) && matches!(before.last(), None | Some(FullStop))
        && !before
            .iter()
            .any(|word| matches!(word, Player(_) | He | Her | They | Someone | QuestionMark))
}

/// Whether the speaker calls to the table, as in `Villagers, listen`.
fn is_address(before: &[Word], pieces: &[&str]) -> bool {
    matches!(
        pieces,
        ["villagers" | "townsfolk", "," | "!" | ":", ..] | ["village" | "town", ",", ..]
    ) && matches!(before.last(), None | Some(FullStop | QuestionMark))
}

/// Collapses runs of punctuation, so that blank lines and rows of dots do not count as sentences
/// and a heading joins the line after it.
fn drop_empty_sentences(words: &mut Vec<Word>) {
    words.dedup_by(|word, previous| match (*previous, *word) {
        (FullStop | QuestionMark | Colon, FullStop | Comma) => true,
        (Comma, FullStop | Colon) => {
            *previous = *word;
            true
        }
        _ => false,
    });
}

/// Drops quoted words, which are somebody else's. A speech that is wholly in quotation marks is
/// kept.
fn drop_quotations(words: &mut Vec<Word>) {
    if let [Quote, inner @ .., Quote] = words.as_slice()
        && !inner.contains(&Quote)
    {
        return words.retain(|&word| word != Quote);
    }
    unquote_sides(words);
    let (mut quoting, mut previous) = (false, Other);
    words.retain_mut(|word| {
        let before = std::mem::replace(&mut previous, *word);
        if *word != Quote {
            return !quoting;
        }
        quoting = !quoting;
        // A stop inside the closing mark ends the outer sentence too.
        *word = if !quoting && before.ends_sentence() { FullStop } else { Other };
        true
    });
}

/// Removes the marks round a bare side, which quotes no speech: `the answer was "werewolf"`.
fn unquote_sides(words: &mut Vec<Word>) {
    let marks = Vec::from_iter((0..words.len()).filter(|&at| words[at] == Quote));
    for &[open, close] in marks.as_chunks().0 {
        if let [side] | [Not, side] | [side, FullStop | Comma] | [Not, side, FullStop | Comma] =
            words[open + 1..close]
            && side.is_side()
        {
            (words[open], words[close]) = (Filler, Filler);
        }
    }
    words.retain(|&word| word != Filler);
}

/// Gives a word with two readings the one that its neighbours allow.
fn settle_ambiguities(words: &mut Vec<Word>) {
    for at in 0..words.len() {
        let (before, from_here) = words.split_at_mut(at);
        let previous = before.last().copied().unwrap_or(FullStop);
        let settled: &[Word] = match *from_here {
            [RoleName(Role::Werewolf), Conduct, ..] => &[Shady, Filler],
            [RoleName(Role::Villager), Conduct, ..] => &[Honest, Filler],
            // `I checked Hugo's role` checks Hugo.
            [Player(seats), Apostrophe, Nature, ..] => &[Player(seats), Filler],
            // `Hugo is not the seer, that is my role.`
            [It, Is, My, Nature, ..]
                if matches!(
                    before,
                    [.., RoleName(Role::Seer), _] | [.., RoleName(Role::Seer), Comma, So]
                ) =>
            {
                &[Filler, I, Is, RoleName(Role::Seer)]
            }
            [His | Her, Nature, ..] => &[He],
            [Your, Nature, ..] => &[You],
            [Nature, Of, name @ Player(_), ..] => &[Filler, name, Nature],
            [Nature, ..] if !matches!(previous, Player(_) | He | You | Filler) => &[Other],
            // `I'd seen` is `I had seen`.
            [Would, Checked | Saw | Chose, ..] => &[Has],
            [Night, Apostrophe, ..] => &[Night, Filler],
            // `I looked last night.`
            [Seems, Night | Comma | And | FullStop, ..] if previous == I => &[Saw],
            [Has, Seems, To, Player(_) | You | He | Her | They, ..] if previous == I => {
                &[Filler, Saw, Filler]
            }
            [So, Night, It | I | Player(_) | FullStop, ..] if previous == Know => &[To],
            [Did, Vision, Player(_), ..] => &[Filler, Checked],
            // `My seer's eye`, and the heading `Seer's report:`.
            [role @ RoleName(Role::Seer), Apostrophe, ref rest @ ..]
                if previous == My || (at == 0 && rest.get(1) == Some(&Colon)) =>
            {
                &[role, Filler]
            }
            [RoleName(_), Apostrophe, ..] => &[Someone, Filler],
            [Player(seats), Apostrophe, ref rest @ ..] if !is_predicate(rest) => {
                &[Owner(seats), Filler]
            }
            [Apostrophe, ..] => &[Is],
            // A pause for effect: `Cora is… a villager`.
            [FullStop, side, ..] if side.is_side() && matches!(previous, Is | Was | CameBack) => {
                &[Filler]
            }
            [Doubt, Player(_), next, ..] if next.is_verb() => &[Not],
            [Doubt, It, Player(_), ..] => &[Not],
            [Doubt, ..] => &[Suspect],
            [Her, ..] if previous == Vote => &[He],
            [Her, Other | Claim | Vote | Vision | RoleName(_) | Conduct | Explain, ..] => &[His],
            [Her, ..] => &[He],
            [Your, RoleName(_), ..] if matches!(previous, Is | As) => &[Filler],
            [We, RoleName(_) | Maybe, ..] if matches!(previous, Is | Are) => &[Filler],
            [Cease, Vote | Suspect | Trust, ..] => &[Not],
            [Cease, Lying, ..] | [Lying, RoleName(Role::Werewolf), ..] => &[Filler],
            // Whoever is agreed with is not the one under discussion.
            [Player(_), Agree, Player(_), ..] => &[Other, Filler],
            [Agree, Player(_), It, ..] => &[Think, Filler],
            [Agree, Player(_) | Her, To, Vote, ..] => &[Filler, Filler, Filler],
            [Agree, Player(_), To, ..] => &[Other, Filler],
            // `According to my vision` is no condition.
            [If, My, Vision, Comma | Player(_) | FullStop, ..]
            | [If, My, Night, Vision, Comma | Player(_) | FullStop, ..] => &[Filler],
            // `…, and if` opens a new thought rather than hedging the last.
            [And | But | So, If, ..] => &[FullStop],
            // `Cora (N1)` is `Cora on night one`.
            [Comma, Night, Comma | Colon, ..] if matches!(previous, Player(_)) => &[To],
            // `He dodges every time, so…`
            [Unless, Comma, ..] => &[Other],
            [Then, ..] if previous == FullStop && follows_condition(before) => &[If],
            [Then, ..] => &[Filler],
            [RoleName(Role::Villager), RoleName(Role::Seer | Role::Doctor | Role::Witch), ..] => {
                &[Filler]
            }
            [Clear | Honest, RoleName(_), ..] if previous != Not => &[Filler],
            [So, Shady | Honest | Clear | Other, ..] if matches!(previous, Is | Are | Seems) => {
                &[Filler]
            }
            // A heading names what follows: `Vote: Hugo`.
            [Colon | Comma, Player(_), ..] if is_heading(previous, from_here[0]) => &[Are],
            _ => &[],
        };
        from_here[..settled.len()].copy_from_slice(settled);
    }
    words.retain(|&word| word != Filler);
}

/// Whether the words after `'s` make it mean `is`: true in `Hugo's a wolf`, false in
/// `Hugo's wolf claim`.
fn is_predicate(words: &[Word]) -> bool {
    match words {
        [Not | Is | Maybe | Seems | Lying | My | We, ..] => true,
        [RoleName(_) | Shady | Honest | Clear, rest @ ..] => {
            !matches!(rest.first(), Some(Other | Claim | Vote | Vision | Conduct))
        }
        _ => false,
    }
}

/// Whether the sentence that has just ended held a condition.
fn follows_condition(before: &[Word]) -> bool {
    before.iter().rev().skip(1).take_while(|word| !word.ends_sentence()).any(|&word| word == If)
}

fn is_heading(word: Word, mark: Word) -> bool {
    mark == Colon && matches!(word, Vote | Suspect | Pick | Trust | Shady | Is | Are)
}

/// Replaces each list of names, such as `Bruno, Cora and Edith`, with one word.
fn join_lists(words: &mut Vec<Word>) {
    let mut at = 0;
    while at < words.len() {
        if let Some((list, length)) = list_at(&words[..at], &words[at..]) {
            words[at] = list;
            words.drain(at + 1..at + length);
        }
        at += 1;
    }
}

/// Returns the longest list of names that opens `words`, and its length.
fn list_at(before: &[Word], words: &[Word]) -> Option<(Word, usize)> {
    let [Player(mut seats), ..] = *words else { return None };
    let previous = before.last().copied().unwrap_or(FullStop);
    let is_subject = previous.starts_clause()
        || matches!(
            previous,
            FullStop | QuestionMark | Think | Know | It | Says | Not | Makes | Whether
        );
    let (mut length, mut list) = (1, None);
    loop {
        let (joint, more, step) = match words[length..] {
            [Comma, And | Or, Player(more), ..] if length > 1 => (And, more, 3),
            [joint @ (And | Or | Comma), Player(more), ..] => (joint, more, 2),
            [And, Maybe, Player(more), ..] => (And, more, 3),
            [And, Owner(more), ..] if is_subject => {
                return Some((Owner(seats.or(more)), length + 2));
            }
            _ => return list,
        };
        (seats, length) = (seats.or(more), length + step);
        let next = words.get(length).copied().unwrap_or(FullStop);
        let is_list = match joint {
            // `Hugo, Cora is lying` speaks to Hugo.
            Comma => next == Colon || (previous == Are && next.ends_sentence()),
            // `I trust Cora and Hugo is lying` is two statements.
            And => next == Are || is_subject || !next.is_verb(),
            _ => true,
        };
        if is_list {
            list = Some((Player(seats), length));
        }
    }
}
