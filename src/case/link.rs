//! Where an item can be looked up: a web address, or any other reference.

use std::fmt::{self, Display};
use std::net::Ipv6Addr;
use std::ops::Deref;

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::text::inert;

/// What would end an address early in HTML, in Markdown or on a command line.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'`')
    .add(b'|')
    .add(b'^')
    .add(b'{')
    .add(b'}');

/// Any text. Only one that gives a [`WebAddress`] is ever opened, or made clickable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Link(Box<str>);

/// An `http` or `https` address with a host, and with no credentials, spaces or control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebAddress(String);

/// The entries of a typed list. A semicolon within a word, as in some addresses, separates nothing.
pub fn entries(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(['\n', '\r']).flat_map(|line| line.split("; "));
    parts
        .map(|part| part.trim_matches(|c: char| c == ';' || c.is_whitespace()))
        .filter(|part| !part.is_empty())
}

/// What follows `http://` or `https://`.
fn after_scheme(text: &str) -> Option<&str> {
    let (scheme, rest) = text.split_once("://")?;
    let is_web = scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
    is_web.then_some(rest)
}

/// A host's name or number, and perhaps a port.
fn is_host(authority: &str) -> bool {
    let host = match authority.rsplit_once(':') {
        Some((host, port)) if !port.starts_with('+') && port.parse::<u16>().is_ok() => host,
        _ => authority,
    };
    if let Some(number) = host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        return number.parse::<Ipv6Addr>().is_ok();
    }
    let is_allowed = |c: char| c.is_alphanumeric() || "-._".contains(c);
    host.starts_with(char::is_alphanumeric) && host.chars().all(is_allowed)
}

impl Link {
    /// Reads a list, each link once. Between web addresses, a space or a bare semicolon will do.
    pub fn parse_list(text: &str) -> Vec<Self> {
        let text = text
            .replace(";http://", "; http://")
            .replace(";https://", "; https://");
        let mut links = IndexSet::new();
        for entry in entries(&text) {
            let words: Vec<&str> = entry.split_whitespace().collect();
            if words.len() > 1 && words.iter().all(|word| after_scheme(word).is_some()) {
                let addresses = words.iter().map(|word| word.trim_end_matches([',', ';']));
                links.extend(addresses.map(|address| Self(address.into())));
            } else {
                links.insert(Self(entry.into()));
            }
        }
        links.into_iter().collect()
    }

    pub fn web_address(&self) -> Option<WebAddress> {
        WebAddress::parse(self)
    }

    /// Without the start that most addresses share.
    pub fn distinctive_part(&self) -> &str {
        after_scheme(self).map_or(&self.0, |rest| rest.trim_start_matches("www."))
    }
}

impl WebAddress {
    pub fn parse(text: &str) -> Option<Self> {
        let rest = after_scheme(text)?;
        // A browser reads a backslash as a slash, and so would see another host than a reader does.
        let is_plain = !text.contains(|c: char| c.is_whitespace() || c == '\\');
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        if !is_plain || inert(text) != text || !is_host(authority) {
            return None;
        }
        let scheme = text[..text.len() - rest.len()].to_ascii_lowercase();
        let path = utf8_percent_encode(path, UNSAFE);
        Some(Self(format!("{scheme}{authority}{path}")))
    }
}

impl Deref for Link {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Display for WebAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_address_is_written_so_that_nothing_can_end_it_early() {
        for (typed, written) in [
            ("https://example.org", "https://example.org"),
            (
                "HTTP://example.org:81/A?b=1&c#d",
                "http://example.org:81/A?b=1&c#d",
            ),
            ("https://[2001:db8::1]/@ann", "https://[2001:db8::1]/@ann"),
            (
                "https://example.org/\"><b>é",
                "https://example.org/%22%3E%3Cb%3E%C3%A9",
            ),
        ] {
            assert_eq!(WebAddress::parse(typed).unwrap().to_string(), written);
        }
    }

    #[test]
    fn nothing_else_is_a_web_address() {
        for text in [
            "javascript:alert(1)//https://example.org",
            "data:text/html,x",
            "file:///etc/passwd",
            "smb://example.org/share",
            "-https://example.org",
            "https://-x",
            "https://",
            "https:///path",
            "https:example.org",
            "https://ann:secret@example.org/",
            "https://example.org@example.net/",
            "https://example.org\\@example.net/",
            "https://example.org:port/",
            "https://example.org/a b",
            "https://example.org/\x1b[31m",
            "https://example.org/\u{202e}fdp.exe",
            "Cable 12/345",
        ] {
            assert_eq!(WebAddress::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_list_is_split_only_between_its_links() {
        for (typed, read) in [
            (
                "Cable 12, p. 3; https://a.org/x;v=1;",
                "Cable 12, p. 3|https://a.org/x;v=1",
            ),
            (
                "https://a.org/x, https://b.org/y",
                "https://a.org/x|https://b.org/y",
            ),
            (
                "https://a.org/x;https://b.org/y",
                "https://a.org/x|https://b.org/y",
            ),
            ("one\r\ntwo\none", "one|two"),
            (" ; ", ""),
        ] {
            let links = Link::parse_list(typed);
            let links: Vec<&str> = links.iter().map(Deref::deref).collect();
            assert_eq!(links.join("|"), read);
        }
    }
}
