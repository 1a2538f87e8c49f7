//! Users' text made safe to show, and small helpers for sentences.

use std::borrow::Cow;
use std::fmt::Display;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Characters that drive a terminal or reorder the text around them.
fn is_instruction(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}'
        )
}

/// The text with its line breaks kept, and every other control character made visible and harmless.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| c != '\n' && is_instruction(c)) {
        return Cow::Borrowed(text);
    }
    let visible = |c| match c {
        '\n' | '\r' | '\u{2028}' | '\u{2029}' => '\n',
        '\t' => ' ',
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        c if is_instruction(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    Cow::Owned(text.replace("\r\n", "\n").chars().map(visible).collect())
}

/// [`inert`] text on a single line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let text = inert(text);
    if text.contains('\n') {
        Cow::Owned(text.replace('\n', " "))
    } else {
        text
    }
}

/// One line of at most `width` terminal columns, ending in an ellipsis if it was cut.
pub fn clip(text: &str, width: usize) -> String {
    let text = one_line(text);
    if text.width() <= width {
        return text.into_owned();
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < width
    };
    let kept: String = text.graphemes(true).take_while(fits).collect();
    if width == 0 { kept } else { kept + "…" }
}

/// As [`clip`], but a number is kept whole or left out, since a part of one reads as another.
pub fn clip_between_numbers(text: &str, width: usize) -> String {
    let text = one_line(text);
    let clipped = clip(&text, width);
    let Some(kept) = clipped.strip_suffix('…').filter(|_| text.width() > width) else {
        return clipped;
    };
    let is_in_number = |c: char| c.is_ascii_digit() || ".,:%^-–".contains(c);
    let lost = text[kept.len()..].chars().take_while(|&c| is_in_number(c));
    if lost.into_iter().any(|c| c.is_ascii_digit() || c == '%') {
        return format!("{}…", kept.trim_end_matches(is_in_number));
    }
    clipped
}

/// As [`clip`], but the cut comes before the last word, which often tells two labels apart.
pub fn clip_before_last_word(text: &str, width: usize) -> String {
    let text = one_line(text);
    match text.rsplit_once(' ') {
        Some((start, last)) if text.width() > width && last.width() < width / 2 => {
            format!("{} {last}", clip(start, width - last.width() - 1))
        }
        _ => clip(&text, width),
    }
}

/// Whole words that fit, without any that would leave the reader hanging at the end.
pub fn first_words(text: &str, width: usize) -> String {
    const HANGING: [&str; 22] = [
        "a", "an", "the", "of", "in", "on", "at", "to", "for", "by", "from", "with", "and", "or",
        "that", "is", "are", "was", "were", "has", "have", "its",
    ];
    let text = one_line(text);
    let cut = clip(&text, width + 1);
    if text.width() <= width + 1 {
        return cut;
    }
    let mut kept: Vec<&str> = cut.split(' ').collect();
    kept.pop();
    let is_hanging = |word: &&str| HANGING.contains(word) || word.parse::<f64>().is_ok();
    while kept.last().is_some_and(is_hanging) {
        kept.pop();
    }
    if kept.is_empty() {
        return cut;
    }
    format!("{}…", kept.join(" ").trim_end_matches([',', ';', ':', '.']))
}

/// Exactly `width` columns, filled on the right.
pub fn pad(text: &str, width: usize) -> String {
    let text = clip(text, width);
    let fill = width.saturating_sub(text.width());
    text + &" ".repeat(fill)
}

/// Exactly `width` columns, filled on the left.
pub fn pad_left(text: &str, width: usize) -> String {
    let text = clip(text, width);
    " ".repeat(width.saturating_sub(text.width())) + &text
}

/// A short quotation for a message.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", clip(text, 60))
}

/// "A", "A and B", "A, B and C"; a long list ends in "and 12 more".
pub fn list<T: Display>(things: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 12;
    let mut things = things.into_iter();
    let mut named: Vec<String> = things
        .by_ref()
        .take(MOST)
        .map(|thing| thing.to_string())
        .collect();
    match things.count() {
        0 => {}
        rest => named.push(format!("{} more", thousands(rest as u64))),
    }
    match named.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// "1 item", "2 items".
pub fn count(n: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(n as u64),
        if n == 1 { "" } else { "s" }
    )
}

pub fn thousands(n: u64) -> String {
    let mut digits = n.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub fn capitalise(text: &str) -> String {
    let first_word = text
        .split(' ')
        .next()
        .unwrap_or("")
        .trim_end_matches(['.', ',', ':']);
    let mut letters = text.chars();
    match letters.next() {
        // A file's name must stay as it is spelt.
        Some(first) if !first_word.contains(['.', '/']) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

/// A file name made of the first few words of a text.
pub fn slug(text: &str) -> String {
    let words: Vec<String> = text
        .unicode_words()
        .take(6)
        .map(|word| word.replace(|c: char| !c.is_alphanumeric(), ""))
        .collect();
    let slug: String = words.join("-").to_lowercase().chars().take(48).collect();
    if slug.is_empty() {
        "case".to_owned()
    } else if is_a_windows_device(&slug) {
        slug + "-case"
    } else {
        slug
    }
}

/// No file there can have such a name, whatever its extension. A case may be sent there from anywhere.
fn is_a_windows_device(name: &str) -> bool {
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_port = port.is_some_and(|it| it.parse().is_ok_and(char::is_numeric));
    is_port || ["con", "prn", "aux", "nul"].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(
            one_line("\x1b[31mred\r\nnext\tcell\u{202e}\u{9b}"),
            "␛[31mred next cell��"
        );
    }

    #[test]
    fn wide_characters_keep_columns_straight() {
        assert_eq!(pad("休暇の取り消し", 6), "休暇… ");
        assert_eq!(pad_left("cafe\u{301}", 5), " cafe\u{301}");
        assert_eq!(clip("abc", 0), "");
    }

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!(
            [thousands(999), thousands(1000), thousands(1_234_567)],
            ["999", "1,000", "1,234,567"]
        );
        assert_eq!(list(["a", "b", "c"]), "a, b and c");
        assert!(list(1..=20).ends_with("12 and 8 more"));
    }
}
