//! Values that were computed with Node, apart from this program.

use super::*;
use nostr_sdk::nips::nip04;
use std::collections::BTreeMap;

#[test]
fn the_commit_is_that_of_the_vector() {
    let wire_roles =
        [WireRole::Wolf, WireRole::Seer, WireRole::Doctor, WireRole::Villager, WireRole::Villager];
    let roles = BTreeMap::from_iter((1..).map(|secret| keys(secret).public_key()).zip(wire_roles));
    assert_eq!(
        wire::commit(&roles, &"ab".repeat(32)),
        "84191ec90f7bd4a0353b1ab2492883c220c8bebefe6359aa0d3e04d07a34dcdf"
    );
}

#[test]
fn the_conversation_key_and_the_ciphertext_are_those_of_the_vector() {
    assert_eq!(
        wire::conversation_key(&keys(6), &keys(2).public_key()).unwrap(),
        "d01115d548e7561b15c38f004d734633687cf4419620095bc5b0f47070afe85a"
    );
    let ciphertext = "schrLs7ikey3JGzBk98s+w==?iv=AAAAAAAAAAAAAAAAAAAAAA==";
    let plain = nip04::decrypt(keys(2).secret_key(), &keys(6).public_key(), ciphertext);
    assert_eq!(plain.unwrap(), r#"{"game":"g1"}"#);
}

#[test]
fn a_profile_lists_its_host_only_as_a_bot_with_twenty_bits_of_work() {
    use super::super::follow::is_listing;
    let mut profile = worked_profile();
    assert!(profile.id.to_hex().starts_with("00000") && is_listing(&profile));
    let idle = nostr_sdk::EventBuilder::new(profile.kind, &profile.content);
    assert!(!is_listing(&idle.custom_created_at(START.into()).sign_with_keys(&keys(1)).unwrap()));
    profile.content = r#"{"name":"ada"}"#.to_owned();
    assert!(!is_listing(&profile));
}
