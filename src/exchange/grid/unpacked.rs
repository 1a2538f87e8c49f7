//! Sizing up a workbook before any of it is held in memory.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::{Error, Result, limits};

pub fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it cannot be read as a workbook ({cause})"))
        .fix("save it again, without a password, as .xlsx, .ods or .csv")
}

/// The sizes that an archive states need not be true, so its parts are also unpacked into nothing and counted.
pub fn check_size(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    limits::WORKBOOK.check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(limits::WORKBOOK.most as u64 + 1);
        total += io::copy(&mut part, &mut io::sink()).map_err(unreadable)? as usize;
        limits::WORKBOOK.check(total)?;
    }
    Ok(())
}

fn number(tag: &BytesStart, attribute: &str) -> usize {
    let given = tag.try_get_attribute(attribute).ok().flatten().and_then(|given| given.value.parse::<u32>().ok());
    given.unwrap_or(1) as usize
}

/// An ODS file can say in a few bytes that a cell repeats a billion times, and the reader would lay out every one.
pub fn check_repeats(bytes: &[u8]) -> Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut reader =
        quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(unreadable)?));
    // How far the present row and cell reach, how often each repeats, and the corner of all that holds a value.
    let (mut reach, mut repeats, mut corner) = ([0usize; 2], [1usize; 2], [0usize; 2]);
    let (mut earlier_sheets, mut text, mut buffer) = (0usize, 0usize, Vec::new());
    loop {
        buffer.clear();
        let held = match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Eof => return Ok(()),
            Event::Text(text) if !text.trim_ascii().is_empty() => text.len(),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    (earlier_sheets, reach, corner) = (earlier_sheets + corner[0] * corner[1], [0; 2], [0; 2]);
                    continue;
                }
                "table:table-row" => {
                    repeats = [number(&tag, "table:number-rows-repeated"), 1];
                    reach = [reach[0].saturating_add(repeats[0]), 0];
                    continue;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    repeats[1] = number(&tag, "table:number-columns-repeated");
                    reach[1] = reach[1].saturating_add(repeats[1]);
                    if tag.contains("value") || tag.contains("formula") { tag.len() } else { continue }
                }
                "text:s" => number(&tag, "text:c"),
                _ => continue,
            },
            _ => continue,
        };
        corner = [reach[0], corner[1].max(reach[1])];
        text = text.saturating_add(held.saturating_mul(repeats[0]).saturating_mul(repeats[1]));
        limits::CELLS
            .check(corner[0].saturating_mul(corner[1]).saturating_add(earlier_sheets))
            .and(limits::WORKBOOK.check(text))?;
    }
}
