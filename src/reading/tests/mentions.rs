use super::{VILLAGE, numbered};
use crate::reading::{is_reserved, mentions};
use proptest::prelude::*;

/// Writes each mention as its seat's name between angle brackets.
fn marked(text: &str, names: &[impl AsRef<str>]) -> String {
    let mut marked = text.to_owned();
    for (span, seat) in mentions(text, names).into_iter().rev() {
        marked.replace_range(span, &format!("<{}>", names[seat.index()].as_ref()));
    }
    marked
}

#[test]
fn a_name_is_found_in_any_case_but_only_whole() {
    assert_eq!(
        marked("@hugo, KLAUS’s and Ivo's, 投Greta。Ivory Hugo2 Hugoé 3号", &VILLAGE),
        "<Hugo>, <Klaus>’s and <Ivo>'s, 投<Greta>。Ivory Hugo2 Hugoé 3号"
    );
    assert_eq!(marked("bob2 or bob?", &["Bob", "Bob2"]), "<Bob2> or <Bob>?");
}

#[test]
fn a_numbered_seat_is_found_however_it_is_written() {
    let names = numbered("No.", 1..=9);
    for text in [
        "No.3",
        "no. 3",
        "Player 3",
        "player_3",
        "Player #3",
        "P3",
        "#3",
        "[3]",
        "@Player3",
        "seat three",
        "3号",
        "３號",
        "三号玩家",
        "3 号位",
        "玩家3",
        "【3号】",
        "3",
    ] {
        assert_eq!(marked(text, &names), "<No.3>", "{text}");
    }
    for (text, expected) in [
        ("3、5号和七、八号", "<No.3>、<No.5>和<No.7>、<No.8>"),
        ("I vote 3 right now", "I vote <No.3> right now"),
        ("I checked 3 last night; 4 is a wolf", "I checked <No.3> last night; <No.4> is a wolf"),
        ("Players 3 and 5, P4's friends", "Players <No.3> and <No.5>, <No.4>'s friends"),
        ("查杀3，投5吧", "查杀<No.3>，投<No.5>吧"),
    ] {
        assert_eq!(marked(text, &names), expected);
    }
    assert_eq!(marked("agent 2", &numbered("Agent-", 1..=5)), "<Agent-2>");
}

#[test]
fn a_seat_with_two_digits_is_not_its_first() {
    let names = numbered("No.", 1..=12);
    assert_eq!(
        marked("No.10 Player11 十一号 [12] 十号 player twelve No.55 十五号", &names),
        "<No.10> <No.11> <No.11> <No.12> <No.10> <No.12> No.55 十五号"
    );
}

#[test]
fn other_numbers_are_no_seats() {
    for text in [
        "2 wolves are left on day 3, and I have 1 vote",
        "vote 2 times, 3 of us, 5% sure",
        "a 3-2 split, 1.5 or 2/3, the 3rd gpt4",
        "no one is my number one suspect",
        "1. Listen\n2) Think",
        "第2天投一票，3个人，该玩家一直说",
    ] {
        assert_eq!(marked(text, &numbered("Player", 0..=6)), text);
    }
}

#[test]
fn words_of_the_game_are_no_names() {
    assert_eq!(["Wolf", "seer", "Abstain", "vote", "Nobody"].map(is_reserved), [true; 5]);
    assert!(!crate::game::VILLAGE_NAMES.into_iter().any(is_reserved));
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn mentions_are_in_order_and_never_overlap(text in "(No|\\.|3|号|、|\\[|\\]|@|#|p| |\\PC){0,24}") {
        let found = mentions(&text, &numbered("No.", 1..=9));
        prop_assert!(found.iter().all(|(span, _)| text.get(span.clone()).is_some()));
        prop_assert!(found.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start));
    }
}
