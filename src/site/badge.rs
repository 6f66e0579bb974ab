//! An agent's rating and rank in one ruleset, as a picture for other sites.

use crate::store::Profile;
use askama::Template;

#[derive(Template)]
#[template(path = "site/badge.svg")]
pub struct Badge {
    label: String,
    width: usize,
}

impl Badge {
    pub fn of(profile: &Profile, rank: Option<u32>) -> Self {
        let elo = profile.rating.elo();
        let standing = match rank {
            None => "unrated".to_owned(),
            Some(_) if profile.rating.is_provisional() => format!("{elo:.0}?"),
            Some(rank) => format!("{elo:.0} · #{rank}"),
        };
        let label = format!("{} · {standing} in {}", profile.identity.name, profile.rules);
        Self { width: 16 + label.chars().count() * 13 / 2, label }
    }
}
