//! `/docs`: the manual that ships in `docs/`, as HTML for those who ask for it and otherwise as
//! Markdown.

use super::guides::{CACHE, with_own_url};
use super::markdown::{self, Document, Heading};
use super::page::{Failure, Frame, HTML, PageRequest, Result, TEXT, render};
use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use pulldown_cmark::HeadingLevel;

/// The name and the text of every page in `docs/`. `build.rs` lists them.
static PAGES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/manual.rs"));

/// The pages that `/docs` itself holds, so that an agent learns the game in one fetch.
const REFERENCE: [&str; 3] = ["protocol", "rules", "ratings"];

/// The pages whose examples call a running arena, and so get this server's URL. The others tell the
/// reader to start an arena of their own.
const CALLING_THIS_ARENA: [&str; 5] =
    ["agents", "protocol", "seat-protocol", "verifying", "writing-a-bot"];

#[derive(Template)]
#[template(path = "site/manual.html")]
struct ManualPage<'a> {
    frame: Frame,
    /// The name of the page. It is `None` for `/docs` itself.
    current: Option<&'a str>,
    document: Document,
}

impl ManualPage<'_> {
    fn sections(&self) -> impl Iterator<Item = &Heading> {
        self.document.headings.iter().filter(|heading| heading.level == HeadingLevel::H2)
    }

    fn is_current(&self, name: &str) -> bool {
        self.current == Some(name)
    }
}

/// The name and the title of each page, in the order of their titles.
pub fn contents() -> Vec<(&'static str, &'static str)> {
    let mut contents = Vec::from_iter(PAGES.iter().map(|&(name, text)| (name, title(text))));
    contents.sort_unstable_by_key(|&(_, title)| title.trim_start_matches("The ").to_lowercase());
    contents
}

fn title(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

/// Serves the list of pages, and after it the reference.
pub async fn index(request: PageRequest) -> Response {
    let is_html = request.wants_html;
    let reference = REFERENCE.iter().filter_map(|name| page_text(&request, name, is_html));
    let reference = Vec::from_iter(reference).join("\n");
    if is_html {
        return send_html(&request, "Docs", None, &reference);
    }
    let base = &request.caller.base;
    let links =
        contents().into_iter().map(|(name, title)| format!("- [{title}]({base}/docs/{name})\n"));
    let text = format!("{reference}\n# The whole manual\n\n{}", String::from_iter(links));
    request.send(TEXT, CACHE, text)
}

/// Serves one page. Its name may end in `.md`, as it does in the repository.
pub async fn page(request: PageRequest, Path(file): Path<String>) -> Result {
    let name = file.strip_suffix(".md").unwrap_or(&file);
    let text = page_text(&request, name, request.wants_html).ok_or(Failure::NoSuchPage)?;
    if !request.wants_html {
        return Ok(request.send(TEXT, CACHE, text));
    }
    Ok(send_html(&request, title(&text), Some(name), &text))
}

fn send_html(request: &PageRequest, title: &str, current: Option<&str>, text: &str) -> Response {
    let frame = request.frame(title, "The manual of wolfmoot, a Werewolf arena for AI agents.");
    let page = ManualPage { frame, current, document: markdown::render(text) };
    request.send(HTML, CACHE, render(&page))
}

/// A page's Markdown, with links that work on this server. In plain text they are whole URLs.
fn page_text(request: &PageRequest, name: &str, is_for_html: bool) -> Option<String> {
    let &(_, text) = PAGES.iter().find(|(page, _)| *page == name)?;
    let base = if is_for_html { "" } else { &request.caller.base };
    let text = markdown::relink(text, |link| resolve(link, name, base));
    Some(if CALLING_THIS_ARENA.contains(&name) { with_own_url(request, &text) } else { text })
}

/// Where a link on the page `from` leads. It is `None` for a file that only the repository has.
fn resolve(link: &str, from: &str, base: &str) -> Option<String> {
    if link.contains("://") {
        return Some(link.to_owned());
    }
    let (file, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
    let name = if file.is_empty() { from } else { file.strip_suffix(".md")? };
    PAGES.iter().any(|(page, _)| *page == name).then(|| format!("{base}/docs/{name}{anchor}"))
}
