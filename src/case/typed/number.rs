//! The numerals inside typed values.

/// Lower case, with the look-alike characters that word processors and other keyboards produce made
/// plain.
pub fn tidy(text: &str) -> String {
    let plain = |c: char| match c {
        '‐'..='―' | '−' | '~' | '〜' => '-',
        '！'..='ｚ' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        '٠'..='٩' => char::from_u32(u32::from(c) - 0x660 + 0x30).unwrap_or(c),
        '٪' => '%',
        '٫' => ',',
        c if c.is_whitespace() => ' ',
        c => c,
    };
    let text = text.trim();
    // A tilde between numbers is a range, but in front of one it only means "about".
    let text = text.strip_prefix(['~', '≈']).unwrap_or(text).trim_start();
    let mut plainer = String::with_capacity(text.len());
    plainer.extend(text.chars().map(plain));
    let text = with_plain_powers(plainer.to_lowercase());
    for word in ["about ", "around ", "approx. "] {
        if let Some(rest) = text.strip_prefix(word) {
            return rest.to_owned();
        }
    }
    text
}

/// `10⁻³` as `10^-3`.
fn with_plain_powers(text: String) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
    if text.is_ascii() {
        return text;
    }
    let mut plain = String::new();
    let mut was_raised = false;
    for c in text.chars() {
        let mut pairs = RAISED.chars().zip("0123456789-".chars());
        let lowered = pairs.find_map(|(raised, low)| (raised == c).then_some(low));
        if lowered.is_some() && !was_raised {
            plain.push('^');
        }
        was_raised = lowered.is_some();
        plain.push(lowered.unwrap_or(c));
    }
    plain
}

/// An unsigned number with a decimal point or comma, and perhaps an exponent.
pub fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let value: f64 = text
        .parse()
        .or_else(|_| text.replacen(',', ".", 1).parse())
        .ok()?;
    // A value too small to hold must not turn into the exact 0 that rules a hypothesis out.
    let vanished = value == 0.0
        && text
            .split(['e', 'E'])
            .next()?
            .contains(|c| ('1'..='9').contains(&c));
    (value.is_finite() && !vanished).then_some(value)
}

/// A count, where a separator before three digits means thousands: `20,000`, `20.000`,
/// `2.4 million`.
pub fn count(text: &str) -> Option<f64> {
    let text = text.trim();
    if let Some(value) = large(text) {
        return Some(value);
    }
    match without_thousands(text) {
        Some(digits) => decimal(&digits),
        None => decimal(text),
    }
}

const MAGNITUDES: [(&str, f64); 4] = [
    ("thousand", 1e3),
    ("million", 1e6),
    ("billion", 1e9),
    ("trillion", 1e12),
];

/// Whether it ends in a word such as "million".
pub fn has_magnitude(text: &str) -> bool {
    MAGNITUDES.iter().any(|(word, _)| text.ends_with(word))
}

/// A number with a word or a power of ten: `2.4 million`, `a billion`, `10^9`, `3 x 10^-4`.
fn large(text: &str) -> Option<f64> {
    if text == "one" {
        return Some(1.0);
    }
    for (word, unit) in MAGNITUDES {
        if let Some(lead) = text.strip_suffix(word).map(str::trim) {
            return match lead {
                "" | "a" => Some(unit),
                _ if has_magnitude(lead) => None,
                _ => Some(unit * factor(lead)?),
            };
        }
    }
    let (lead, power) = text.split_once("10^")?;
    let power: i16 = power.trim().parse().ok()?;
    let lead = match lead.trim() {
        "" => 1.0,
        lead => decimal(lead.strip_suffix(['x', '×', '*', '·'])?)?,
    };
    decimal(&format!("{lead}e{power}"))
}

/// The ratio for a number of decibels, which may have a sign.
pub fn from_decibels(text: &str) -> Option<f64> {
    /// How far from even a ratio may lie.
    const MOST: f64 = 1000.0;
    let text = text.trim();
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let level = decimal(text.strip_prefix(['+', '-']).unwrap_or(text))?;
    (level <= MOST).then(|| 10f64.powf(sign * level / 10.0))
}

/// An estimate and the two ends of its interval, from `3.0 (1.8-5.1)` or `3.0 [95% ci 1.8, 5.1]`.
pub fn with_interval(tidied: &str) -> Option<[&str; 3]> {
    let (estimate, interval) = tidied.strip_suffix([')', ']'])?.split_once(['(', '['])?;
    let labels = ["ci", "cri", "range"].into_iter();
    let labelled = labels.filter_map(|label| interval.split_once(label)).next();
    let interval = labelled.map_or(interval, |(_, ends)| ends);
    let interval = interval.trim_start_matches([' ', ':', ',', '=']);
    let has_both = |(low, high): &(&str, &str)| !low.is_empty() && !high.is_empty();
    let cuts = range_cuts(interval).map(|(low, _, high)| (low, high));
    let listed = [", ", ";", ","].map(|mark| interval.split_once(mark));
    // The minus sign of an exponent is no cut.
    let (low, high) = cuts
        .filter(|(low, _)| !low.ends_with(['e', '^']))
        .chain(listed.into_iter().flatten())
        .find(has_both)?;
    Some([estimate, low, high].map(str::trim))
}

/// One side of odds or of a ratio. `1.125` is a decimal and `1,000` a thousand; `1,125` could be
/// either.
pub fn factor(text: &str) -> Option<f64> {
    let text = text.trim();
    if let Some(value) = large(text) {
        return Some(value);
    }
    match without_thousands(text) {
        Some(digits)
            if text.len() - digits.len() > 1
                || text.ends_with(",000")
                || text.contains([' ', '\'']) =>
        {
            decimal(&digits)
        }
        Some(_) if text.contains(',') => None,
        _ => decimal(text),
    }
}

fn without_thousands(text: &str) -> Option<String> {
    let separator = text
        .chars()
        .find(|c| matches!(c, ',' | '.' | ' ' | '\'' | '’'))?;
    let (first, rest) = text.split_once(separator)?;
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0');
    let are_threes = rest
        .split(separator)
        .all(|group| group.len() == 3 && digits(group));
    (leads && are_threes).then(|| text.replace(separator, ""))
}

/// The commonest forms, `0.8` and `80%`, read without allocating: the number, and whether it had a
/// percent sign.
#[inline]
pub fn simple(text: &str) -> Option<(f64, bool)> {
    const POWERS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    let percent = text.ends_with('%');
    let digits = text.strip_suffix('%').unwrap_or(text);
    if digits.len() >= POWERS.len() || !digits.as_bytes().last()?.is_ascii_digit() {
        return None;
    }
    let mut whole = 0u64;
    let mut decimals = None;
    for (at, byte) in digits.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + u64::from(byte - b'0'),
            b'.' | b',' if decimals.is_none() => decimals = Some(digits.len() - at - 1),
            _ => return None,
        }
    }
    // Both operands are exact, so the quotient is the correctly rounded value.
    Some((whole as f64 / POWERS[decimals.unwrap_or(0)], percent))
}

/// Each way to cut a tidied text into the two ends of a range: before, the mark, and after.
pub fn range_cuts(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    ["...", "..", "…", " to ", "-"]
        .into_iter()
        .flat_map(move |mark| text.match_indices(mark))
        .map(move |(at, mark)| (&text[..at], mark, &text[at + mark.len()..]))
}

/// Equal to the fifteen digits that survive a trip through a spreadsheet.
pub fn same_number(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-14 * a.max(b)
}

/// A typed count, such as `20,000` or `2.4 million`.
pub fn read_count(text: &str) -> crate::Result<f64> {
    count(&tidy(text)).ok_or_else(|| {
        crate::Error::new(format!("{} is not a count", crate::text::quote(text)))
            .fix("type a number, 0 or more")
    })
}
