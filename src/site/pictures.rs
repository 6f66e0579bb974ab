//! Pictures drawn from a name: portraits and badges.

use super::badge::Badge;
use super::page::{Cache, Failure, PageRequest, Result, SVG, render};
use askama::Template;
use axum::extract::Path;
use sha2::{Digest, Sha256};

const SKINS: [&str; 6] = ["#f7d9bf", "#eec39c", "#dba474", "#bd8253", "#96603c", "#f1cfb0"];
const HAIRS: [&str; 7] =
    ["#2a1d1c", "#553420", "#8a4f24", "#b5481f", "#dcb45f", "#d9d6d4", "#3a3448"];
const DAY: u32 = 24 * 60 * 60;

#[derive(Template)]
#[template(path = "site/portrait.svg")]
struct Portrait {
    hue: usize,
    skin: &'static str,
    hair: &'static str,
    /// Hood, long hair (twice), bun, hat, cap or crop.
    head: usize,
    glance: usize,
    brow: f32,
    smile: f32,
    wears_glasses: bool,
}

/// The same name always has the same face, and a face depends on nothing else.
pub async fn portrait(request: PageRequest, Path(file): Path<String>) -> Result {
    let name = file.strip_suffix(".svg").ok_or(Failure::NoSuchPage)?;
    let genes = Sha256::digest(name.to_lowercase());
    let gene = |index: usize, choices: usize| usize::from(genes[index]) % choices;
    let portrait = Portrait {
        hue: gene(0, 36) * 10,
        skin: SKINS[gene(1, SKINS.len())],
        hair: HAIRS[gene(2, HAIRS.len())],
        head: gene(3, 7),
        glance: gene(4, 3),
        brow: gene(5, 3) as f32 - 1.0,
        smile: gene(6, 5) as f32 - 1.0,
        wears_glasses: gene(7, 6) == 0,
    };
    Ok(request.send(SVG, Cache::Seconds(DAY), render(&portrait)))
}

pub async fn badge(request: PageRequest, Path(file): Path<String>) -> Result {
    let name = file.strip_suffix(".svg").ok_or(Failure::NoSuchPage)?;
    let profile = request.arena.leaderboards.profile(name, request.rules()?).await?;
    let rank = request.arena.leaderboards.rank(&profile).await?;
    Ok(request.send(SVG, Cache::Seconds(300), render(&Badge::of(&profile, rank))))
}
