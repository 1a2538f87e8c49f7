//! A case among others, in a line or two.

use std::path::Path;

use jiff::civil::Date;

use crate::Error;
use crate::analysis::watch::Concern;
use crate::case::{ItemId, long_date};
use crate::casework::caseload::{Matter, SinceOpened};
use crate::files::name_of;
use crate::inference::Model;
use crate::report::{judgment, words};
use crate::text::{capitalise, count, list};

/// The judgment in `room` columns or, for a closed case, how it ended.
pub fn standing(model: &Model, room: usize) -> String {
    let frame = model.case().frame();
    match (frame.resolution, frame.annulled) {
        (Some(resolution), _) => format!(
            "Resolved on {}: {}",
            long_date(resolution.date),
            frame.hypotheses[resolution.truth].name
        ),
        (None, Some(date)) => format!("Annulled on {}.", long_date(date)),
        (None, None) => judgment::short_sentence(model, room),
    }
}

/// "up from 48.0% on 3 Jan".
pub fn since_opened(since: SinceOpened, today: Date) -> String {
    let day = since.day.strftime("%-d %b");
    let way = if since.now > since.then { "up" } else { "down" };
    let from = since.then.narrow();
    match (since.has_moved(), since.day == today) {
        (false, true) => "opened today".to_owned(),
        (false, false) => format!("no move since {day}"),
        (true, true) => format!("{way} from {from} today"),
        (true, false) => format!("{way} from {from} on {day}"),
    }
}

/// Why a case cannot be read, for a line under its name.
pub fn unreadable(path: &Path, why: &Error) -> String {
    capitalise(&why.what().replace(&path.display().to_string(), "this file"))
}

/// What matters most comes first, since the line may be cut.
pub fn matter(model: &Model, matter: &Matter) -> String {
    match matter {
        Matter::Warning(level) => format!(
            "Warning: {} is at {}, {}",
            model.short_name(level.place),
            model.posterior().chance(level.place),
            words::threshold(level)
        ),
        Matter::Deadline(place, window) => format!(
            "Time ran out for {} on {}: say how it turned out",
            model.short_name(*place),
            long_date(window.until)
        ),
        Matter::Burned(source) => format!(
            "{} is burned in {}. Without it, {}",
            source.name,
            list(source.burned_in.iter().take(1).map(|path| name_of(path))),
            words::shift(
                &source.prospect.hypothesis,
                source.prospect.now,
                source.prospect.then
            )
        ),
        Matter::Items(concern, ids) => items(model, *concern, ids),
    }
}

fn items(model: &Model, concern: Concern, ids: &[ItemId]) -> String {
    let (noun, trouble) = match concern {
        Concern::Overdue => ("indicator", "overdue"),
        Concern::Unassessed => ("item", "unassessed"),
        Concern::Premise => ("item", "judged on one that has since changed"),
        Concern::Due => ("item", "due for review"),
        Concern::Provisional => ("item", "with provisional numbers"),
        Concern::Faded => ("item", "stale"),
    };
    let mut text = format!("{} {trouble}", count(ids.len(), noun));
    if let Some(&id) = ids.first()
        && let Some(item) = model.case().get(id)
    {
        let link = if ids.len() == 1 { ":" } else { ", first" };
        text += &format!("{link} {id} {}", item.marked_text());
    }
    text
}

/// What scripts call a matter.
pub fn kind(matter: &Matter) -> &'static str {
    match matter {
        Matter::Warning(_) => "warning",
        Matter::Deadline(..) => "deadline",
        Matter::Burned(_) => "burned",
        Matter::Items(concern, _) => concern.name(),
    }
}

/// "2 of 5 cases need attention".
pub fn tally(needing: usize, all: usize) -> String {
    match (needing, all) {
        (0, _) => "Nothing needs attention".to_owned(),
        (1, 1) => "1 case needs attention".to_owned(),
        (1, _) => format!("1 of {all} cases needs attention"),
        _ => format!("{needing} of {all} cases need attention"),
    }
}
