//! Reads the crate's modules from its sources, and finds what each one imports.
//!
//! It works on tokens, so it sees paths inside macros and none inside comments or strings. Code
//! under `#[cfg(test)]` is left out.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// A path from the crate's root, such as `["arena", "table"]`.
pub type Path = Vec<String>;

/// One module's use of something in another.
pub struct Import {
    pub file: String,
    pub from: Path,
    /// The path as the source gives it, made absolute.
    pub written: Path,
    /// The module that defines the item, after following re-exports.
    pub to: Path,
}

impl std::fmt::Display for Import {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "src/{} imports {}", self.file, self.written.join("::"))
    }
}

/// Returns every import in the crate. `read` gives the text of a file below `src`, if it exists.
pub fn imports(read: impl Fn(&str) -> Option<String>) -> Vec<Import> {
    let mut sources = Sources { read: &read, modules: BTreeMap::new() };
    sources.add_file(&[]);
    let mut imports = Vec::new();
    for (from, module) in &sources.modules {
        for written in sources.paths_used_by(from) {
            let to = sources.definer(&written);
            imports.push(Import { file: module.file.clone(), from: from.clone(), written, to });
        }
    }
    imports
}

#[derive(Default)]
struct Module {
    file: String,
    /// Each path of two or more segments, as written, with `use` groups expanded.
    paths: Vec<Path>,
    /// The names that its `use` items bring in, and where from.
    bindings: BTreeMap<String, Path>,
    /// The paths that it imports with `*`.
    globs: Vec<Path>,
    /// The names of the items that it defines.
    items: BTreeSet<String>,
    /// Every identifier in it, which tells what a glob import is used for.
    words: BTreeSet<String>,
}

struct Sources<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Path, Module>,
}

impl Sources<'_> {
    fn add_file(&mut self, path: &[String]) {
        let stem = if path.is_empty() { "lib".to_owned() } else { path.join("/") };
        let (file, text) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
            .into_iter()
            .find_map(|file| (self.read)(&file).map(|text| (file, text)))
            .unwrap_or_else(|| panic!("no file for the module {stem}"));
        self.add_module(path, file, text.parse().unwrap());
    }

    fn add_module(&mut self, path: &[String], file: String, source: TokenStream) {
        let mut module = Module { file, ..Module::default() };
        let tokens = without_test_code(source);
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            rest = match (word(first).as_deref(), after) {
                (Some("mod"), [name, body, after @ ..]) => {
                    let child = joined(path, &[name.to_string()]);
                    match body {
                        TokenTree::Group(body) => {
                            self.add_module(&child, module.file.clone(), body.stream());
                        }
                        _ => self.add_file(&child),
                    }
                    after
                }
                (Some("struct" | "enum" | "trait" | "type" | "fn" | "const" | "static"), _) => {
                    module.items.extend(after.first().and_then(word));
                    after
                }
                _ => module.read_next(rest),
            };
        }
        self.modules.insert(path.to_vec(), module);
    }

    /// Makes absolute a path that `from` wrote, unless it starts at another crate or at a type.
    fn absolute(&self, from: &[String], path: &[String]) -> Option<Path> {
        let (first, rest) = path.split_first()?;
        match first.as_str() {
            "crate" => Some(rest.to_vec()),
            "self" => Some(joined(from, rest)),
            "super" => {
                let parent = from.split_last()?.1;
                self.absolute(parent, rest).or(Some(joined(parent, rest)))
            }
            _ if self.modules.contains_key(&joined(from, &path[..1])) => Some(joined(from, path)),
            _ => None,
        }
    }

    fn paths_used_by(&self, from: &[String]) -> BTreeSet<Path> {
        let module = &self.modules[from];
        let mut used = BTreeSet::new();
        for path in &module.paths {
            // After `use crate::arena`, the path `arena::Table` names more than the `use` did.
            let through_use = || {
                let start = self.absolute(from, module.bindings.get(&path[0])?)?;
                self.modules.contains_key(&start).then(|| joined(&start, &path[1..]))
            };
            used.extend(self.absolute(from, path).or_else(through_use));
        }
        for source in self.glob_sources(from) {
            let words = module.words.iter().filter(|word| !module.names(word));
            let offered = words.filter(|word| self.offers(&source, word));
            used.extend(offered.map(|word| joined(&source, std::slice::from_ref(word))));
        }
        used
    }

    /// Lists the modules that `module` imports with `*`.
    fn glob_sources(&self, module: &[String]) -> impl Iterator<Item = Path> {
        let globs = self.modules[module].globs.iter();
        let sources = globs.filter_map(move |glob| self.absolute(module, glob));
        sources.filter(|source| self.modules.contains_key(source))
    }

    /// Tells whether a glob import of `module` brings in `name`.
    fn offers(&self, module: &[String], name: &str) -> bool {
        self.modules[module].names(name)
            || self.glob_sources(module).any(|source| self.modules[&source].items.contains(name))
    }

    /// Finds the module that defines what an absolute path names.
    fn definer(&self, path: &[String]) -> Path {
        let depth = (0..=path.len()).rfind(|&n| self.modules.contains_key(&path[..n])).unwrap();
        let (home, rest) = path.split_at(depth);
        let (module, Some(name)) = (&self.modules[home], rest.first()) else {
            return home.to_vec();
        };
        let by_name = module.bindings.get(name).and_then(|source| self.absolute(home, source));
        let by_glob = || self.glob_sources(home).find(|it| self.modules[it].items.contains(name));
        by_name.or_else(by_glob).map_or(home.to_vec(), |source| self.definer(&source))
    }
}

impl Module {
    /// Tells whether it defines `name` or imports it by name.
    fn names(&self, name: &str) -> bool {
        self.items.contains(name) || self.bindings.contains_key(name)
    }

    /// Reads one `use` item, path or group from the start of `tokens`, and returns the rest.
    fn read_next<'t>(&mut self, tokens: &'t [TokenTree]) -> &'t [TokenTree] {
        match tokens {
            [first, rest @ ..] if word(first).as_deref() == Some("use") => {
                self.read_use(Vec::new(), rest)
            }
            [TokenTree::Ident(_), ..] => {
                let (path, rest) = split_path(tokens);
                self.words.insert(path[0].clone());
                self.paths.extend((path.len() > 1).then_some(path));
                rest
            }
            [TokenTree::Group(group), rest @ ..] => {
                let inner = without_test_code(group.stream());
                let mut inner = &inner[..];
                while !inner.is_empty() {
                    inner = self.read_next(inner);
                }
                rest
            }
            _ => &tokens[1..],
        }
    }

    /// Reads one branch of a `use` item that continues `prefix`, and returns the rest.
    fn read_use<'t>(&mut self, prefix: Path, tokens: &'t [TokenTree]) -> &'t [TokenTree] {
        let (segments, rest) = split_path(tokens);
        let mut path = joined(&prefix, &segments);
        path.pop_if(|last| last == "self" && !prefix.is_empty());
        match rest {
            [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
                let branches = Vec::from_iter(group.stream());
                for branch in branches.split(|it| is(it, ',')).filter(|it| !it.is_empty()) {
                    self.read_use(path.clone(), branch);
                }
                return &rest[1..];
            }
            [star, ..] if is(star, '*') => self.globs.push(path.clone()),
            [TokenTree::Ident(keyword), alias, ..] if keyword == "as" => {
                self.bindings.insert(alias.to_string(), path.clone());
            }
            _ => self.bindings.extend(path.last().map(|name| (name.clone(), path.clone()))),
        }
        self.paths.extend((path.len() > 1).then_some(path));
        rest
    }
}

/// Splits `a::b::c` or `a::b::` off the start of `tokens`.
fn split_path(mut tokens: &[TokenTree]) -> (Path, &[TokenTree]) {
    let mut path = Vec::new();
    while let [TokenTree::Ident(segment), rest @ ..] = tokens {
        path.push(segment.to_string());
        match rest {
            [first, second, rest @ ..] if is(first, ':') && is(second, ':') => tokens = rest,
            _ => return (path, rest),
        }
    }
    (path, tokens)
}

/// Drops each `#[cfg(test)]` with what it marks: an item up to its semicolon or its block, or else
/// a field or a variant up to its comma.
fn without_test_code(source: TokenStream) -> Vec<TokenTree> {
    let (mut kept, mut tokens) = (Vec::new(), source.into_iter().peekable());
    while let Some(token) = tokens.next() {
        let is_marked = |next: &TokenTree| next.to_string().replace(' ', "") == "[cfg(test)]";
        if !(is(&token, '#') && tokens.next_if(is_marked).is_some()) {
            kept.push(token);
            continue;
        }
        let mut is_item = false;
        tokens.find(|token| {
            is_item |= matches!(word(token).as_deref(), Some("fn" | "impl" | "struct" | "type"));
            match token {
                TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
                _ => is(token, ';') || (is(token, ',') && !is_item),
            }
        });
    }
    kept
}

fn word(token: &TokenTree) -> Option<String> {
    matches!(token, TokenTree::Ident(_)).then(|| token.to_string())
}

fn is(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

fn joined(start: &[String], end: &[String]) -> Path {
    [start, end].concat()
}
