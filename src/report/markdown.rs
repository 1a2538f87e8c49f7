//! Keeping users' text from being read as Markdown.

use std::fmt::{self, Write};

use crate::case::WebAddress;

#[derive(Clone, Copy, Debug, Default)]
pub struct Escaper;

impl askama::filters::Escaper for Escaper {
    fn write_escaped_str<W: Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        for (at, c) in text.char_indices() {
            // At the start of a line, these would open a list or a rule.
            let opens_block = at == digits
                && text[at + c.len_utf8()..].starts_with([' ', '-', '='])
                && if digits == 0 {
                    "-+=".contains(c)
                } else {
                    ".)".contains(c)
                };
            match c {
                '\n' => out.write_str("<br>")?,
                '<' => out.write_str("&lt;")?,
                '>' => out.write_str("&gt;")?,
                '&' => out.write_str("&amp;")?,
                ':' if is_in_other_address(text, at) => out.write_str("\\:")?,
                _ if opens_block
                    || "\\`*_[]|~$".contains(c)
                    || (c == '#' && !text[at + 1..].starts_with(|c: char| c.is_ascii_digit())) =>
                {
                    write!(out, "\\{c}")?
                }
                _ => out.write_char(c)?,
            }
        }
        Ok(())
    }
}

/// Whether the colon at `at` is that of an address which is no ordinary web address. Some readers
/// make a link of any that stands bare.
fn is_in_other_address(text: &str, at: usize) -> bool {
    let Some(rest) = text[at..].strip_prefix("://") else {
        return false;
    };
    let mut words_before = text[..at].rsplit(|c: char| !c.is_ascii_alphabetic());
    let scheme = words_before.next().unwrap_or_default();
    let mut parts_after = rest.split(|c: char| c.is_whitespace() || c == '/');
    let host = parts_after.next().unwrap_or_default();
    let host = host.trim_end_matches(|c: char| c.is_ascii_punctuation());
    WebAddress::parse(&format!("{scheme}://{host}")).is_none()
}

/// An image that travels inside the text.
pub fn data_address(svg: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-.,:/=".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    format!(
        "data:image/svg+xml,{}",
        svg.bytes().map(encode).collect::<String>()
    )
}
