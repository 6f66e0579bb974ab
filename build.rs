//! Lists the pages of the manual, so that every file in `docs/` is served.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // Both are compiled in, and cargo would not notice a new file in either by itself.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=docs");

    let mut pages = Vec::new();
    for file in fs::read_dir("docs")? {
        let file = file?.file_name();
        let name = file.to_str().and_then(|file| file.strip_suffix(".md"));
        // Editors keep hidden files beside the one that is open.
        if let Some(name) = name.filter(|name| !name.starts_with('.')) {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/docs/{name}.md")"#);
            pages.push(format!("({name:?}, include_str!({path}))"));
        }
    }
    pages.sort();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out).join("manual.rs"), format!("&[{}]", pages.join(",\n")))
}
