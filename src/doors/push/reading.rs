//! Reads a choice from a reply, which is often a model's raw output. A choice that is unclear or
//! illegal is no action.

use super::wording::{mentions, numbered, numbers};
use crate::game::{Ask, Move, Power, Question, Seat};
use serde_json::Value;

/// Where a night action's target may be, in the order in which they are tried.
const SKILL_FIELDS: [&str; 3] = ["skillTargetPlayer", "skill_target_player", "result"];

/// The move that `reply` makes. Any question but a speech's.
pub fn choice(ask: Ask, reply: &Value) -> Move {
    let (fields, nothing) = match ask.question {
        Question::Vote => (&["result"][..], Move::Vote(None)),
        _ => (&SKILL_FIELDS[..], Move::Pass),
    };
    let target = fields.iter().find_map(|field| named_in(&reply[field])).flatten();
    let aimed = target.and_then(|target| ask.question.aimed_at(target));
    let meant = match ask.question {
        Question::Potion if has_verb(reply, "救", "save") => {
            ask.victim.map(|victim| Move::Use(Power::Save, victim))
        }
        Question::Potion => aimed.filter(|_| has_verb(reply, "毒", "poison")),
        _ => aimed,
    };
    meant.filter(|meant| ask.options().any(|option| option == *meant)).unwrap_or(nothing)
}

fn has_verb(reply: &Value, zh: &str, en: &str) -> bool {
    let result = reply["result"].as_str().unwrap_or_default().trim_start();
    result.starts_with(zh) || result.get(..en.len()).is_some_and(|it| it.eq_ignore_ascii_case(en))
}

/// The first seat name, or else the only number. `Some(None)` is a seat that does not exist.
fn named_in(field: &Value) -> Option<Option<Seat>> {
    let text = match field {
        Value::String(text) => text,
        Value::Number(number) => &number.to_string(),
        _ => return None,
    };
    let lone = || match &Vec::from_iter(numbers(text).take(2))[..] {
        [digits] => Some(numbered(&text[digits.clone()])),
        _ => None,
    };
    mentions(text).next().map(|mention| mention.seat).or_else(lone)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Floor, Seats};
    use serde_json::json;

    fn no(number: usize) -> Seat {
        Seat::new(number - 1).unwrap()
    }

    /// To No.1, with No.6 dead and No.2 tonight's victim.
    fn ask(question: Question) -> Ask {
        let (targets, victim) = (Seats::first(5).without(no(1)), Some(no(2)));
        let victim = victim.filter(|_| question == Question::Potion);
        Ask { turn: 1, question, floor: Floor::Turn, targets, victim, may_pass: true }
    }

    #[test]
    fn a_vote_is_the_first_seat_name_or_a_lone_digit() {
        let vote = |result| choice(ask(Question::Vote), &json!({"result": result}));
        for text in
            ["3号", " No.3\n", "3", "Player 3.", "第2天我投3号，不是4号", "**no.3** or No.4"]
        {
            assert_eq!(vote(json!(text)), Move::Vote(Some(no(3))), "{text}");
        }
        assert_eq!(vote(json!(3)), Move::Vote(Some(no(3))));
        for text in ["", "弃票", "1号", "6号", "7号 or 3号", "13号", "3 or 4", "0"] {
            assert_eq!(vote(json!(text)), Move::Vote(None), "{text}");
        }
        assert_eq!([json!(null), json!(["3号"])].map(vote), [Move::Vote(None), Move::Vote(None)]);
    }

    #[test]
    fn a_skill_tries_its_three_fields_in_order() {
        let peek = |reply| choice(ask(Question::Use(Power::Peek)), &reply);
        let all =
            json!({"skillTargetPlayer": "2号", "skill_target_player": "3号", "result": "4号"});
        assert_eq!(peek(all), Move::Use(Power::Peek, no(2)));
        let old = json!({"skillTargetPlayer": null, "skill_target_player": "3号", "result": "4号"});
        assert_eq!(peek(old), Move::Use(Power::Peek, no(3)));
        let bare = json!({"skillTargetPlayer": "", "result": "4号"});
        assert_eq!(peek(bare), Move::Use(Power::Peek, no(4)));
        assert_eq!(peek(json!({"skillTargetPlayer": "6号", "result": "4号"})), Move::Pass);
    }

    #[test]
    fn the_witch_s_verb_starts_her_result() {
        let witch = ask(Question::Potion);
        let potion = |ask, result: &str, target: &str| {
            choice(ask, &json!({"result": result, "skillTargetPlayer": target}))
        };
        for result in ["救2号", " SAVE No.2", "救5号", "save"] {
            assert_eq!(potion(witch, result, "5号"), Move::Use(Power::Save, no(2)), "{result}");
        }
        for (result, target) in [("毒3号", "3号"), ("poison No.3", ""), ("Poison", "No.3")] {
            assert_eq!(potion(witch, result, target), Move::Use(Power::Poison, no(3)), "{result}");
        }
        for result in ["不使用", "Do Not Use", "不救2号", "I poison No.3", "3号", "毒1号", "毒", ""]
        {
            assert_eq!(potion(witch, result, ""), Move::Pass, "{result}");
        }
        let spent = Ask { victim: None, targets: Seats::NONE, ..witch };
        assert_eq!(["救2号", "毒3号"].map(|it| potion(spent, it, "")), [Move::Pass, Move::Pass]);
    }
}
