//! The bots' words say what was meant, are true, fit the rules, and do not wear out.

use super::*;
use crate::game::tests::dealt_under;
use crate::game::{Act, Speech, Statement};
use crate::house::voice::phrases::Phrases;
use std::collections::{BTreeMap, BTreeSet};

/// The sections whose wordings are clauses, and those that list forms of a word.
const CLAUSES: [&str; 7] = ["against", "for", "me", "because", "fact", "cause", "mark"];
const FORMS: [&str; 2] = ["word", "role"];
const THOUGHTS: [&str; 6] = ["ballot", "night", "bluff", "secret", "cause", "mark"];

fn keys(phrases: &Phrases) -> BTreeSet<String> {
    let sections = phrases.0.iter();
    sections
        .flat_map(|(section, it)| it.keys().map(move |key| format!("{section}.{key}")))
        .collect()
}

fn section(key: &str) -> &str {
    key.split('.').next().unwrap()
}

fn placeholders(wording: &str) -> BTreeSet<&str> {
    wording.split(['{', '}']).skip(1).step_by(2).collect()
}

/// Every key that the voice can ask for.
fn keys_in_use() -> BTreeSet<String> {
    let source = concat!(
        include_str!("../voice/asides.rs"),
        include_str!("../voice/grounds.rs"),
        include_str!("../voice/pen.rs"),
        include_str!("../voice/points.rs"),
        include_str!("../voice/thoughts.rs"),
    );
    let is_key = |it: &&str| {
        it.contains('.') && it.chars().all(|c| c.is_ascii_alphabetic() || "._".contains(c))
    };
    let written = source.split('"').skip(1).step_by(2).filter(is_key).map(str::to_owned);
    let merits = keys(Language::English.phrases()).into_iter().filter_map(|key| {
        let name = key.strip_prefix("for.").filter(|it| source.contains(&format!("(\"{it}\"")))?;
        Some([format!("me.{name}"), key.clone()])
    });
    let roles = Role::ALL.map(|role| format!("role.{}", role.word()));
    let powers = [Power::Kill, Power::Peek, Power::Protect, Power::Poison, Power::Shoot];
    let marks = reasoner::weights::Row::<reasoner::features::Mark>::default();
    let marks = marks.into_iter().map(|(mark, _)| format!("mark.{mark:?}"));
    (written.chain(merits.flatten()).chain(roles))
        .chain(powers.map(|power| format!("night.{}", power.word())))
        .chain(marks.filter(|key| !source.contains(&key.replace("mark.", "Mark::"))))
        .collect()
}

#[test]
fn the_phrase_files_have_the_keys_that_the_voice_uses() {
    let (english, used) = (keys(Language::English.phrases()), keys_in_use());
    assert_eq!(Vec::from_iter(english.symmetric_difference(&used)), [""; 0]);
    let spoken = english.iter().filter(|key| !THOUGHTS.contains(&section(key))).cloned().collect();
    assert_eq!(keys(Language::Chinese.phrases()), spoken);
}

#[test]
fn every_wording_has_the_placeholders_and_the_shape_of_its_key() {
    let english = Language::English.phrases();
    let own = PERSONAS.iter().map(|persona| &persona.phrases);
    for phrases in own.chain([english, Language::Chinese.phrases()]) {
        for key in keys(phrases).iter().filter(|key| !FORMS.contains(&section(key))) {
            let given = placeholders(&english.of(key).first().expect(key).text);
            assert!(!phrases.of(key).is_empty(), "{key}");
            for wording in phrases.of(key).iter().map(|it| &it.text) {
                let used = placeholders(wording);
                let is_clause = CLAUSES.contains(&section(key));
                assert!(used.is_subset(&given), "{key}: {wording}");
                assert_eq!(used.contains("why"), given.contains("why"), "{key}: {wording}");
                let is_closed = wording.ends_with(['.', '!', '?', '。', '？']);
                assert_ne!(is_closed, is_clause, "{key}: {wording}");
            }
        }
    }
}

/// Games between bots that speak the language.
fn talk(rules: &'static Rules, language: Language, count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(move |seed| {
        let bots = |_, _| Policy::Reasoner.occupant();
        let mut playout = Playout::deal(rules, rules.seats(), seed, bots).with_voices();
        for occupant in &mut playout.occupants {
            let Occupant::Bot(Bot { voice: Some(voice), .. }) = occupant else { unreachable!() };
            voice.language = language;
        }
        playout.run();
        playout.game
    })
}

/// Each speech of the game, with its speaker and whether it was public.
fn speeches(game: &Game) -> impl Iterator<Item = (Seat, &Speech, bool)> {
    game.log().iter().filter_map(|event| match event {
        Event::Spoke { seat, text: Some(speech), .. } => Some((*seat, speech, true)),
        Event::PackSpoke { seat, text: Some(speech), .. }
        | Event::Whispered { seat, text: speech, .. } => Some((*seat, speech, false)),
        _ => None,
    })
}

#[test]
fn speeches_are_whole_and_fit_the_rules() {
    let cramped = "name = 'cramped'\nspeech_limit = 100\nword_limit = 20\nlast_words = true\n\
        deck = ['werewolf', 'werewolf', 'werewolf', 'seer', 'seer', 'medium', 'witch', 'doctor', \
        'hunter', 'possessed', 'villager', 'villager']\nnight = [['werewolf'], ['witch']]";
    for rules in Rules::built_in().into_iter().chain([Rules::parse(cramped).unwrap()]) {
        for language in [Language::English, Language::Chinese] {
            for game in talk(rules, language, sample_size(3)) {
                for (_, words) in game.log().iter().filter_map(Event::words) {
                    assert!(!words.is_empty() && !words.contains(['{', '}']), "{words}");
                }
                for (_, speech, _) in speeches(&game) {
                    assert!(speech.chars().count() <= rules.speech_limit, "{speech}");
                    let words = speech.split_whitespace().count();
                    assert!(rules.word_limit().is_none_or(|most| words <= most), "{speech}");
                    assert_eq!(speech.is_ascii(), language == Language::English, "{speech}");
                }
            }
        }
    }
}

/// The share of speeches in which the listener hears just what was meant. A true statement may be
/// heard besides, and a vote or a report may be heard with the opinion that it implies.
fn share_heard(language: Language, games: impl Iterator<Item = Game>) -> f64 {
    let mut verdicts = Vec::new();
    for game in games {
        let (mut record, mut spoken) = (Record::of_table(game.sight(guest())), speeches(&game));
        for event in game.log() {
            if event.words().is_some() && !matches!(event, Event::Thought { .. }) {
                let (seat, speech, is_public) = spoken.next().unwrap();
                let words = Speech::from(&**speech);
                listen::hear_speech(&words, seat, game.names(), is_public);
                let meant = BTreeSet::from_iter(speech.remarks());
                let heard = BTreeSet::from_iter(words.remarks());
                let is_harmless = |&remark: &Remark| match remark {
                    Remark::Accuses(seat) => meant.contains(&Remark::Votes(seat)),
                    Remark::Recalls(_) if language == Language::Chinese => true,
                    Remark::Recalls(it) => {
                        !meant.contains(&remark) && record.check(it) != Some(false)
                    }
                    _ => false,
                };
                let faults = meant.symmetric_difference(&heard).filter(|it| !is_harmless(it));
                let faults = Vec::from_iter(faults.map(|&it| listen::label(it, game.names())));
                if !faults.is_empty() {
                    println!("{faults:?} {speech}");
                }
                verdicts.push(faults.is_empty());
            }
            if event.audience() == crate::game::Audience::Everyone {
                record.read(event);
            }
        }
    }
    share(verdicts.into_iter())
}

#[test]
fn the_listener_hears_what_was_meant() {
    let games = Rules::built_in().map(|rules| talk(rules, Language::English, sample_size(3)));
    let heard = share_heard(Language::English, games.into_iter().flatten());
    assert!(heard >= 0.98, "{heard}");
}

/// The reader of Chinese hears no statements about the record.
#[test]
fn the_reader_of_chinese_hears_what_was_meant() {
    let games = ["witch", "nine"].map(|it| talk(rules(it), Language::Chinese, sample_size(15)));
    assert_eq!(share_heard(Language::Chinese, games.into_iter().flatten()), 1.0);
}

#[test]
fn the_thirty_commonest_sentences_are_at_most_a_fifth_of_the_talk() {
    let mut counts = BTreeMap::<String, usize>::new();
    for game in talk(&TOWN, Language::English, sample_size(40)) {
        for (_, speech, _) in speeches(&game) {
            let text =
                game.names().iter().fold(speech.to_string(), |it, name| it.replace(name, "X"));
            for sentence in text.split_terminator(['.', '!', '?']) {
                *counts.entry(sentence.trim().to_lowercase()).or_default() += 1;
            }
        }
    }
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let share = counts[..30].iter().sum::<usize>() as f64 / counts.iter().sum::<usize>() as f64;
    println!("{share:.3} of the talk, in {} sentences", counts.len());
    assert!(share <= 0.2, "{share}");
}

#[test]
fn a_ballots_thought_names_its_target_its_odds_and_anyone_likelier() {
    for whole in talk(&TOWN, Language::English, 6) {
        for (at, pair) in whole.log().windows(2).enumerate() {
            let Event::Voted { seat, target: Some(target), .. } = pair[1] else { continue };
            let Event::Thought { ref text, .. } = pair[0] else { panic!("{pair:?}") };
            assert!(text.contains(whole.name(target)) && text.contains('%'), "{text}");
            if role(&whole, seat).side() == Side::Village {
                let mut game = Game::new(&TOWN);
                game.extend(whole.log()[..at].iter().cloned());
                let odds = Bot::new(None, 0).suspicions(&mut record(&game), game.sight(seat));
                let own = suspicion(&game, seat, target);
                assert!(text.contains(&format!("{:.0}%", 100.0 * own)), "{text}");
                let likeliest = format!("{:.0}%", 100.0 * odds[0].1);
                assert!(odds[0].1 < own + 0.03 || text.contains(&likeliest), "{text}");
            }
        }
    }
}

#[test]
fn a_thought_explains_a_broken_call_and_a_call_against_a_packmate() {
    let (mut changes, mut betrayals) = (0, 0);
    for game in talk(&TOWN, Language::English, 8) {
        let mut record = Record::of_table(game.sight(guest()));
        for [before, event] in game.log().array_windows() {
            let thinks_of = |seat| matches!(before, Event::Thought { text, .. } if text.contains(game.name(seat)));
            match *event {
                Event::Voted { seat, target, .. } => {
                    let left = record.promises.target_of(seat).filter(|&it| Some(it) != target);
                    changes += left.iter().len();
                    assert!(left.is_none_or(thinks_of), "{before:?}");
                }
                Event::Spoke { seat, text: Some(ref speech), .. } => {
                    let is_wolf = |it| role(&game, it).is_in_pack();
                    if let Some(Remark::Votes(target)) = speech.remarks().next()
                        && is_wolf(seat)
                        && is_wolf(target)
                        && !record
                            .of(target)
                            .today
                            .accusers
                            .or(record.of(target).today.defenders)
                            .contains(seat)
                    {
                        betrayals += 1;
                        assert!(thinks_of(target), "{before:?}");
                    }
                }
                _ => {}
            }
            if event.audience() == crate::game::Audience::Everyone {
                record.read(event);
            }
        }
    }
    assert!(changes > 0 && betrayals > 0, "{changes} {betrayals}");
}

/// What each persona would say for the remarks in Cora's seat on day 2, after these speeches.
/// Everyone voted Fabian out on day 1.
fn replies(earlier: &[(Seat, &[Remark])], remarks: &[Remark]) -> Vec<String> {
    let (mut game, [wolf, _, cora, doctor, victim, outcast, ..]) = town();
    game.night(victim, wolf, doctor);
    game.day(Some(outcast));
    game.night(doctor, wolf, doctor);
    game.extend(earlier.iter().map(|&(seat, remarks)| Event::Spoke {
        seat,
        text: Some(Speech::meaning("Well.", remarks)),
        missed: false,
    }));
    let play = Move::Speak(Some(Speech::meaning("", remarks)));
    let reply = |(persona, seed)| {
        let voice = voice::Voice::new(persona, seed);
        match voice.say(&record(&game), game.sight(cora), play.clone()) {
            Move::Speak(Some(speech)) => speech.to_string(),
            other => panic!("{other:?}"),
        }
    };
    PERSONAS.iter().zip(0..).map(reply).collect()
}

fn recalls(about: Seat, act: Act) -> Remark {
    Remark::Recalls(Statement { about, act })
}

#[test]
fn a_question_about_a_ballot_is_answered_about_that_ballot() {
    let (_, [_, bruno, cora, _, _, fabian, ..]) = town();
    for reply in replies(&[(bruno, &[recalls(cora, Act::Voted(fabian)), Remark::Asks(cora)])], &[])
    {
        assert!(reply.contains("Fabian") && reply.contains("Bruno"), "{reply}");
    }
}

#[test]
fn a_falsehood_is_quoted_beside_the_record() {
    let (_, [agnes, bruno, cora, _, edith, ..]) = town();
    for (about, remarks, quoted) in [
        (cora, &[][..], ["I voted for Edith", "I did not vote for Edith"]),
        (agnes, &[Remark::Votes(bruno)], ["Agnes voted for Edith", "Agnes did not vote for Edith"]),
    ] {
        let lie = [recalls(about, Act::Voted(edith)), Remark::Accuses(about)];
        for reply in replies(&[(bruno, &lie)], remarks) {
            assert!(quoted.iter().all(|it| reply.contains(it)), "{reply}");
        }
    }
}

#[test]
fn whoever_began_a_push_does_not_say_that_it_follows() {
    let (_, [agnes, bruno, cora, dorian, _, _, greta, _]) = town();
    let vote = &[Remark::Votes(greta)][..];
    let followers = [(agnes, vote), (bruno, vote), (dorian, vote)];
    let follows = |(persona, reply): (&Persona, &String)| {
        let wordings = [&persona.phrases, Language::English.phrases()].map(|it| it.of("vote.join"));
        wordings.into_iter().flatten().any(|it| reply.contains(&it.text.replace("{x}", "Greta")))
    };
    assert!(PERSONAS.iter().zip(&replies(&followers, vote)).any(follows));
    let doubt = [Remark::Accuses(greta)];
    let began = [&[(cora, &doubt[..])], &followers[..]].concat();
    assert!(!PERSONAS.iter().zip(&replies(&began, vote)).any(follows));
}

#[test]
fn the_words_are_the_same_whatever_the_speakers_role() {
    let mut roles = TOWN.deck.clone();
    let mut twins = [(); 2].map(|()| {
        roles.reverse();
        dealt_under(&TOWN, &roles, &mut SmallRng::seed_from_u64(0))
    });
    for (seat, speech, _) in speeches(&talk(&TOWN, Language::English, 1).next().unwrap()) {
        let [one, other] = twins.each_mut().map(|game| {
            let voice = voice::Voice::new(&PERSONAS[seat.index()], 0);
            let said =
                voice.say(&record(game), game.sight(seat), Move::Speak(Some(speech.clone())));
            game.extend([Event::Spoke { seat, text: Some(speech.clone()), missed: false }]);
            said
        });
        assert_eq!(one, other);
    }
}
