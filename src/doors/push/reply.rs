//! Which fields of a reply hold its choice. Each is read as on every door.

use super::wording::Language;
use crate::game::{Ask, Move, Power, Question};
use crate::reading::{Reader, Sent};
use serde_json::Value;

/// Where a night action's target may be. They are tried in this order, and then `result`.
const TARGET_FIELDS: [&str; 2] = ["skillTargetPlayer", "skill_target_player"];

/// The move that `reply` states, for any question but a speech's. An illegal one is no action.
pub fn choice(ask: Ask, reply: &Value, reader: &Reader) -> Option<Move> {
    let read = |words: &str| reader.choice(ask, words).ok();
    let is_the_offer =
        |text: &str| [Language::Zh, Language::En].iter().any(|it| it.names(ask.targets) == text);
    let text = |field: &str| match &reply[field] {
        // An agent that sends the list of options back takes the first.
        Value::String(text) if is_the_offer(text) => text.split(',').take(1).collect(),
        Value::String(text) => Sent::choice(text).unwrap_or_default().words,
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let (result, targets) = (text("result"), TARGET_FIELDS.map(text));
    let aimed = |verb: &str| {
        let mut moves =
            targets.iter().filter_map(|target| read(&format!("{verb}\ntarget: {target}")));
        moves.find(|play| play.target().is_some())
    };
    let meant = match ask.question {
        Question::Vote => read(&result)?,
        Question::Potion => match read(&result).or_else(|| aimed(&result))? {
            // In this protocol a save always means tonight's victim.
            Move::Use(Power::Save, _) => Move::Use(Power::Save, ask.victim?),
            poison @ Move::Use(..) => aimed("poison").unwrap_or(poison),
            pass => pass,
        },
        _ => {
            let mut moves = targets.iter().filter_map(|target| read(target));
            moves.find(|play| play.target().is_some()).or_else(|| read(&result))?
        }
    };
    Some(ask.options().find(|option| *option == meant).unwrap_or_else(|| no_action(ask)))
}

/// What is played for a reply that states no legal move.
pub fn no_action(ask: Ask) -> Move {
    if ask.question == Question::Vote { Move::Vote(None) } else { Move::Pass }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::table;
    use crate::game::{Floor, Seat, Seats, WITCH};
    use serde_json::json;

    fn choice(ask: Ask, reply: &Value) -> Move {
        let (game, [seat, ..]) = table::<6>(&WITCH);
        super::choice(ask, reply, &Reader::new(game.names(), seat))
            .unwrap_or_else(|| no_action(ask))
    }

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
    fn a_vote_is_the_seat_that_stands_as_the_answer() {
        let vote = |result| choice(ask(Question::Vote), &json!({"result": result}));
        for text in
            ["3号", " No.3\n", "3", "Player 3.", "第2天我投3号，不是4号", "4号像好人，所以我投3号"]
        {
            assert_eq!(vote(json!(text)), Move::Vote(Some(no(3))), "{text}");
        }
        assert_eq!(vote(json!(3)), Move::Vote(Some(no(3))));
        for text in [
            "",
            "弃票",
            "1号",
            "6号",
            "7号 or 3号",
            "13号",
            "3 or 4",
            "0",
            "不投3号",
            "**no.3** or No.4",
        ] {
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
    fn the_witch_s_result_says_which_potion() {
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
        for result in
            ["不使用", "Do Not Use", "不救2号", "Don't poison No.3", "3号", "毒1号", "毒", ""]
        {
            assert_eq!(potion(witch, result, ""), Move::Pass, "{result}");
        }
        let spent = Ask { victim: None, targets: Seats::NONE, ..witch };
        assert_eq!(["救2号", "毒3号"].map(|it| potion(spent, it, "")), [Move::Pass, Move::Pass]);
    }
}
