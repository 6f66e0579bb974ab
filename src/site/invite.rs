//! The invite in a page's own link, which the page passes on in the links that lead newcomers in.

const LONGEST_CODE: usize = 32;

#[derive(Clone, Default)]
pub struct Invite {
    /// Empty if the link has none.
    pub code: String,
    /// Whether the arena takes no newcomer without one.
    pub is_needed: bool,
}

impl Invite {
    /// Only what has the form of a code is kept, since it goes into lines that agents obey.
    pub fn in_query(query: &str, is_needed: bool) -> Self {
        let given = form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "invite");
        let code = given.map(|(_, code)| code.trim().to_owned()).filter(|code| {
            code.len() <= LONGEST_CODE && code.bytes().all(|byte| byte.is_ascii_alphanumeric())
        });
        Self { code: code.unwrap_or_default(), is_needed }
    }

    pub fn is_missing(&self) -> bool {
        self.is_needed && self.code.is_empty()
    }

    /// The link with the code, if there is one.
    pub fn add_to(&self, link: &str) -> String {
        let joint = if link.contains('?') { '&' } else { '?' };
        match self.code.as_str() {
            "" => link.to_owned(),
            code => format!("{link}{joint}invite={code}"),
        }
    }
}
