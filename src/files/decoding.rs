//! Bytes as text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;

use crate::text::quote;
use crate::{Error, ErrorKind, Result, SheetChoice};

#[derive(Debug)]
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// Names the encoding, if it was guessed and is not UTF-8.
    pub note: Option<String>,
}

pub fn encoding_called(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::new(format!("{} is not an encoding", quote(label)))
            .fix("name one such as utf-8, utf-16le, windows-1252, windows-1251 or shift_jis")
    })
}

/// A byte order mark decides, then the user's choice, and then the detector.
pub fn decode<'a>(bytes: &'a [u8], chosen: Option<&'static Encoding>) -> Result<Decoded<'a>> {
    // The detector would come to the same, but only after trying every other encoding.
    if chosen.is_none()
        && let (text, false) = encoding_rs::UTF_8.decode_with_bom_removal(bytes)
    {
        return Ok(Decoded { text, note: None });
    }
    let (text, encoding, is_malformed) = chosen.unwrap_or_else(|| guess(bytes)).decode(bytes);
    let name = encoding.name();
    if is_malformed {
        return Err(Error::new(format!(
            "it was read as {name} text, but holds bytes that are not"
        ))
        .fix("save it again as UTF-8, or name its encoding with --encoding")
        .of_kind(ErrorKind::Ambiguous(SheetChoice::Encoding)));
    }
    let is_sure =
        chosen.is_some() || encoding == encoding_rs::UTF_8 || Encoding::for_bom(bytes).is_some();
    let note = (!is_sure).then(|| {
        format!("the text is not UTF-8, and was taken for {name} (--encoding names another)")
    });
    Ok(Decoded { text, note })
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow past the first letter that is not ASCII, and needs only a sample.
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + 32_768)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let country = country_of(sys_locale::get_locales());
    detector.guess(Some(country.as_bytes()), Utf8Detection::Allow)
}

/// The detector takes its hint as a country's domain. With none it reads `¬H` as one Chinese
/// character, so a locale that names no country counts as Western. So does India's, whose domain
/// tells the detector nothing.
fn country_of(locales: impl Iterator<Item = String>) -> String {
    let is_country = |part: &&str| part.len() == 2 && part.bytes().all(|c| c.is_ascii_uppercase());
    locales
        .take_while(|locale| !["C", "POSIX"].contains(&locale.as_str()))
        .find_map(|locale| locale.split('-').find(is_country).map(str::to_lowercase))
        .filter(|country| country != "in")
        .unwrap_or_else(|| "us".to_owned())
}
