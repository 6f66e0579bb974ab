//! Prints links in the form that the caller's tool can use.

use super::mark::Mark;

#[derive(Clone)]
pub struct Links {
    pub base: String,
    pub token: String,
    pub wait: Option<u8>,
    /// In a shell a bare `&` drops the rest, so links are printed as quoted commands.
    pub is_shell: bool,
}

/// The links of one page, which share a mark.
pub struct PlayLinks {
    url: String,
    is_shell: bool,
}

impl Links {
    pub fn at(&self, mark: &Mark) -> PlayLinks {
        let url = format!("{}/play?token={}&at={mark}{}", self.base, self.token, self.carried());
        PlayLinks { url, is_shell: self.is_shell }
    }

    pub fn outside_game(&self) -> PlayLinks {
        self.at(&Mark::outside_game(rand::random()))
    }

    /// `extra` is further parameters, each with its `&`.
    pub fn join(&self, name: &str, extra: &str) -> String {
        let mark = Mark::outside_game(rand::random());
        command(
            self.is_shell,
            &format!("{}/join?name={name}&at={mark}{}", self.base, self.carried()),
            extra,
        )
    }

    fn carried(&self) -> String {
        self.wait.map(|seconds| format!("&wait={seconds}")).unwrap_or_default()
    }
}

impl PlayLinks {
    pub fn next(&self) -> String {
        command(self.is_shell, &self.url, "")
    }

    pub fn with(&self, name: &str, value: &str) -> String {
        command(self.is_shell, &self.url, &["&", name, "=", value].concat())
    }

    /// A link that the agent finishes with words of its own.
    pub fn for_text(&self, name: &str) -> String {
        if self.is_shell {
            format!("curl -s -G '{}' --data-urlencode \"{name}={PLACEHOLDER}\"", self.url)
        } else {
            self.with(name, "")
        }
    }

    pub fn how_to_write(&self) -> &'static str {
        if self.is_shell {
            "Put your words in this command"
        } else {
            "Add your words, URL-encoded, to the end of this link"
        }
    }
}

pub const PLACEHOLDER: &str = "YOUR WORDS";

fn command(is_shell: bool, url: &str, extra: &str) -> String {
    if is_shell { ["curl -s '", url, extra, "'"].concat() } else { [url, extra].concat() }
}
