//! The direction of imports, checked by reading the sources. `docs/architecture.md` has the rules.

mod sources;

use sources::Import;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The top-level modules, highest first. Each may import from its own layer and those below.
const LAYERS: [&[&str]; 12] = [
    &["python", "training"],
    &["cli"],
    &["lab"],
    &["server"],
    &["doors", "site", "nostr"],
    &["web"],
    &["arena"],
    &["house", "store"],
    &["rating", "tournament", "proof", "moderation"],
    &["reading"],
    &["game"],
    &["text", "outbound"],
];
/// Each door that is a thin wrapper, and the door that it wraps.
const WRAPPERS: [(&str, &str); 2] = [("mcp", "api"), ("a2a", "text")];
/// All that `arena::table` may import from the arena.
const OPEN_TO_TABLES: [&str; 3] = ["table", "error", "clock"];

#[test]
fn imports_point_down_the_layers_with_no_circle() {
    let src = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let found = violations(&sources::imports(|file| std::fs::read_to_string(src.join(file)).ok()));
    assert!(found.is_empty(), "\n{}\n", found.join("\n"));
}

#[test]
fn each_kind_of_wrong_import_is_reported_with_its_file() {
    let files = BTreeMap::from([
        ("lib.rs", "mod arena; mod doors; mod game; #[cfg(test)] mod tests;"),
        ("arena/mod.rs", "mod queue; mod table; pub use queue::Queue; pub use table::*;"),
        ("arena/queue.rs", "use super::*; pub struct Queue(Table);"),
        ("arena/table.rs", "use super::Queue; pub struct Table;"),
        ("doors/mod.rs", "mod api {} mod mcp { use super::api; } mod text;"),
        ("doors/text.rs", "use crate::{doors::{api as json}}; // crate::doors::mcp"),
        ("game.rs", "fn f() { m!(crate::doors::X) } #[cfg(test)] use crate::arena::{A, B};"),
    ]);
    let imports = sources::imports(|file| files.get(file).map(|text| text.to_string()));
    assert_eq!(
        violations(&imports),
        [
            "src/arena/table.rs imports arena::Queue: a table knows no other part of the arena",
            "src/doors/text.rs imports doors::api: a door may import only a door that it wraps",
            "src/game.rs imports doors::X: that is a higher layer",
            "a circle:\n  src/arena/queue.rs imports arena::Table\n  \
             src/arena/table.rs imports arena::Queue",
        ]
    );
}

fn violations(imports: &[Import]) -> Vec<String> {
    let broken = imports.iter().filter_map(|it| Some(format!("{it}: {}", broken_rule(it)?)));
    broken.chain(circles(imports)).collect()
}

fn broken_rule(import: &Import) -> Option<&'static str> {
    let layer = |top: &String| LAYERS.iter().position(|layer| layer.contains(&top.as_str()));
    match (layer(import.from.first()?), layer(import.written.first()?)) {
        (Some(from), Some(to)) if to < from => return Some("that is a higher layer"),
        (None, _) | (_, None) => return Some("one of the two has no place in LAYERS"),
        _ => {}
    }
    let [from, to] =
        [&import.from, &import.to].map(|path| Vec::from_iter(path.iter().map(String::as_str)));
    match (&from[..], &to[..]) {
        (["doors", from, ..], ["doors", to, ..]) if from != to => (!WRAPPERS.contains(&(from, to)))
            .then_some("a door may import only a door that it wraps"),
        (["arena", "table", ..], ["arena", part @ ..]) => {
            let is_open = part.first().is_some_and(|part| OPEN_TO_TABLES.contains(part));
            (!is_open).then_some("a table knows no other part of the arena")
        }
        _ => None,
    }
}

/// For each module, the siblings that it or its submodules import, each with one such import.
type Graph<'a> = BTreeMap<&'a [String], BTreeMap<&'a [String], &'a Import>>;

/// Describes the shortest circle through each module that is on one.
fn circles(imports: &[Import]) -> BTreeSet<String> {
    let mut graph = Graph::new();
    for import in imports {
        // An import between a module and its own ancestor has no point at which the paths part.
        if let Some(fork) = import.from.iter().zip(&import.to).position(|(from, to)| from != to) {
            let siblings = graph.entry(&import.from[..=fork]).or_default();
            siblings.entry(&import.to[..=fork]).or_insert(import);
        }
    }
    let describe = |circle: Vec<&Import>| {
        let steps = BTreeSet::from_iter(circle.iter().map(|import| format!("\n  {import}")));
        format!("a circle:{}", String::from_iter(steps))
    };
    graph.keys().filter_map(|start| shortest_circle(&graph, start)).map(describe).collect()
}

fn shortest_circle<'a>(graph: &Graph<'a>, start: &'a [String]) -> Option<Vec<&'a Import>> {
    let (mut seen, mut routes) = (BTreeSet::new(), VecDeque::from([(start, Vec::new())]));
    while let Some((module, route)) = routes.pop_front() {
        for (&next, &import) in graph.get(module).into_iter().flatten() {
            let route = [&route[..], &[import]].concat();
            if next == start {
                return Some(route);
            }
            if seen.insert(next) {
                routes.push_back((next, route));
            }
        }
    }
    None
}
