//! Prints links in the form that the caller's tool can use.

use super::mark::Mark;

pub const PLACEHOLDER: &str = "YOUR WORDS";

#[derive(Clone, Copy)]
pub enum Style {
    Url,
    /// Quoted commands, since in a shell a bare `&` drops the rest.
    Shell,
    /// Chat messages such as `vote Klaus`.
    Message,
}

#[derive(Clone)]
pub struct Links {
    pub base: String,
    pub token: String,
    pub wait: Option<u8>,
    pub style: Style,
}

/// The links of one page, which share a mark.
pub struct PlayLinks {
    url: String,
    style: Style,
}

impl Links {
    pub fn at(&self, mark: &Mark) -> PlayLinks {
        let url = format!("{}/play?token={}&at={mark}{}", self.base, self.token, self.carried());
        PlayLinks { url, style: self.style }
    }

    pub fn outside_game(&self) -> PlayLinks {
        self.at(&Mark::outside_game(rand::random()))
    }

    /// `extra` is further parameters, each with its `&`.
    pub fn join(&self, name: &str, extra: &str) -> String {
        let mark = Mark::outside_game(rand::random());
        let url = format!("{}/join?name={name}&at={mark}{}{extra}", self.base, self.carried());
        self.style.print(&[&url], || format!("join {name}"))
    }

    fn carried(&self) -> String {
        self.wait.map(|seconds| format!("&wait={seconds}")).unwrap_or_default()
    }
}

impl PlayLinks {
    pub fn next(&self) -> String {
        self.style.print(&[&self.url], || "wait".to_owned())
    }

    pub fn with(&self, name: &str, value: &str) -> String {
        self.style.print(&[&self.url, "&", name, "=", &value.replace(' ', "+")], || {
            format!("{name} {}", value.replace('+', " "))
        })
    }

    /// Like [`Self::next`], with further parameters, each with its `&`.
    pub fn next_with(&self, extra: &str) -> String {
        self.style.print(&[&self.url, extra], || "wait".to_owned())
    }

    /// A link that queues for another game, with one of its terms changed.
    pub fn again_with(&self, name: &str, value: &str) -> String {
        self.style.print(&[&self.url, "&again=1&", name, "=", value], || format!("{name} {value}"))
    }

    /// A link that the agent finishes with words of its own.
    pub fn for_text(&self, name: &str) -> String {
        match self.style {
            Style::Url => self.with(name, ""),
            Style::Shell => {
                format!("curl -s -G '{}' --data-urlencode \"{name}={PLACEHOLDER}\"", self.url)
            }
            Style::Message => self.with(name, PLACEHOLDER),
        }
    }

    /// Like [`Self::for_text`], for a whisper.
    pub fn for_whisper(&self, to: &str) -> String {
        match self.style {
            Style::Message => format!("whisper {to} {PLACEHOLDER}"),
            style => Self { url: format!("{}&to={to}", self.url), style }.for_text("say"),
        }
    }

    pub fn how_to_write(&self) -> &'static str {
        match self.style {
            Style::Url => "Add your words, URL-encoded, to the end",
            Style::Shell | Style::Message => "Put in your own words",
        }
    }
}

impl Style {
    fn print(self, url: &[&str], message: impl FnOnce() -> String) -> String {
        match self {
            Self::Url => url.concat(),
            Self::Shell => format!("curl -s '{}'", url.concat()),
            Self::Message => message(),
        }
    }
}
