//! The banner lines above and below a sheet's table.

use crate::case::marking::{self, banner_line, is_marking_heading, mark_under, marks_in};
use crate::exchange::grid::Row;

/// The marking that a row consists of, in one cell or beside a label.
fn banner_of<'a>(row: &Row<'a>) -> Option<&'a str> {
    if row.count_filled() > 2 {
        return None;
    }
    let mut cells = row.filled().map(|(_, cell)| cell);
    let first = cells.next()?;
    match cells.next() {
        None => banner_line(first),
        Some(value) if is_marking_heading(first) => mark_under(first, value).or(Some(value)),
        Some(_) => None,
    }
}

pub fn is_banner(row: &Row) -> bool {
    banner_of(row).is_some()
}

/// Takes the banners out of `body`, and gives a marking that covers them and all that is above the
/// header.
pub fn take<'a>(above: &[Row<'a>], body: &mut Vec<Row<'a>>) -> String {
    let mut marks: Vec<&str> = above.iter().filter_map(banner_of).collect();
    for (_, cell) in above.iter().flat_map(|row| row.filled()) {
        match banner_line(cell) {
            Some(mark) => marks.push(mark),
            None => marks.extend(marks_in(cell)),
        }
    }
    body.retain(|row| {
        // A bare list of items may have one called "Secret", or "C".
        let is_plainly_one = |mark: &&str| {
            marks.contains(mark) || (mark.len() > 2 && !mark.contains(char::is_lowercase))
        };
        let mark = banner_of(row).filter(is_plainly_one);
        marks.extend(mark);
        mark.is_none()
    });
    marking::banner(marks.first().copied().unwrap_or(""), marks)
}
