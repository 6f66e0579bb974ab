//! Turns our own Markdown into HTML with anchors, and points its links elsewhere. Nothing that a
//! player wrote comes through here.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::collections::HashMap;

pub struct Heading {
    pub level: HeadingLevel,
    pub id: String,
    pub text: String,
}

pub struct Document {
    pub html: String,
    pub headings: Vec<Heading>,
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

/// Renders a document. Each heading gets the anchor that GitHub gives it, so one link serves in the
/// repository and on the site.
pub fn render(markdown: &str) -> Document {
    let mut events = Vec::from_iter(parse(markdown));
    let (mut headings, mut uses) = (Vec::new(), HashMap::<String, u32>::new());
    for index in 0..events.len() {
        let Event::Start(Tag::Heading { level, .. }) = events[index] else { continue };
        let inside = events[index..].iter();
        let inside = inside.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let text = String::from_iter(inside.filter_map(|event| match event {
            Event::Text(words) | Event::Code(words) => Some(&**words),
            _ => None,
        }));
        let mut id = text.to_lowercase().replace(' ', "-");
        id.retain(|c| c.is_alphanumeric() || "-_".contains(c));
        let earlier = *uses.entry(id.clone()).and_modify(|count| *count += 1).or_default();
        if earlier > 0 {
            id = format!("{id}-{earlier}");
        }
        if let Event::Start(Tag::Heading { id: anchor, .. }) = &mut events[index] {
            *anchor = Some(id.clone().into());
        }
        headings.push(Heading { level, id, text });
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    Document { html, headings }
}

/// Gives each inline link and image the destination that `resolve` returns for it. Where that is
/// `None`, only its text is left.
pub fn relink(markdown: &str, resolve: impl Fn(&str) -> Option<String>) -> String {
    let (mut relinked, mut copied) = (String::new(), 0);
    for (event, range) in parse(markdown).into_offset_iter() {
        let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
            continue;
        };
        let is_nested = range.start < copied;
        let opening = markdown[range.clone()].rsplit_once("](").filter(|_| !is_nested);
        let Some((opening, _)) = opening else { continue };
        relinked += &markdown[copied..range.start];
        match resolve(&dest_url) {
            Some(destination) => relinked += &format!("{opening}]({destination})"),
            None => relinked += opening.split_once('[').map_or(opening, |(_, text)| text),
        }
        copied = range.end;
    }
    relinked + &markdown[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_are_those_of_github() {
        let document = render("# In `seven`\n## 4. Others' agents\n## Limits\n## Limits");
        let ids = document.headings.iter().map(|heading| heading.id.as_str());
        assert_eq!(Vec::from_iter(ids), ["in-seven", "4-others-agents", "limits", "limits-1"]);
        assert!(document.html.starts_with("<h1 id=\"in-seven\">"), "{}", document.html);
    }

    #[test]
    fn links_are_moved_or_dropped_and_code_is_left_alone() {
        let resolve = |link: &str| (link == "a.md").then(|| "/docs/a".to_owned());
        assert_eq!(
            relink("[`A`](a.md), [b](../b.rs), ![c](c.png), `[d](a.md)`", resolve),
            "[`A`](/docs/a), b, c, `[d](a.md)`"
        );
    }
}
