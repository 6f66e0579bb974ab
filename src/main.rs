mod game;
mod rating;
mod text;
fn main() {}
