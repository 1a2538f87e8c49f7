//! A source's record across cases, in words.

use crate::analysis::source_record::{ENOUGH_CASES, Pointing, SourceRecord};
use crate::case::{Chance, Source};
use crate::casework::caseload::{Appearance, CaseTag, Dossier, Stage, Unreadable};
use crate::files::name_of;
use crate::text::{count, list};

/// "B", "B, trust 80%" or "C, many outlets".
pub fn grade(source: &Source) -> String {
    let trust = source.trust.as_ref();
    let parts = [
        source.grade.map(|grade| grade.to_string()),
        trust.map(|trust| format!("trust {}", Chance::of(trust.mid()).brief())),
        source.category.then(|| "many outlets".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// How a case has judged it.
pub fn standing(appearance: &Appearance) -> String {
    match (appearance.is_burned(), appearance.is_graded()) {
        (true, true) => format!("burned ({})", grade(&appearance.grading)),
        (true, false) => "burned".to_owned(),
        (false, true) => grade(&appearance.grading),
        (false, false) => "not graded".to_owned(),
    }
}

/// "3 items (1 retracted), 2 retellings".
pub fn items(appearance: &Appearance) -> String {
    let mut words = count(appearance.items + appearance.retracted, "item");
    if appearance.retracted > 0 {
        words += &format!(" ({} retracted)", appearance.retracted);
    }
    if appearance.retellings > 0 {
        words += &format!(", {}", count(appearance.retellings, "retelling"));
    }
    words
}

/// Where the case stands and, once it is resolved, how the source did.
pub fn outcome(appearance: &Appearance) -> &'static str {
    match (appearance.stage, appearance.showing.map(|it| it.pointed)) {
        (Stage::Open, _) => "open",
        (Stage::Annulled, _) => "annulled",
        (Stage::Resolved, None) => "resolved, and no test of it",
        (Stage::Resolved, Some(Pointing::Toward)) => "pointed toward the truth",
        (Stage::Resolved, Some(Pointing::Away)) => "pointed away from the truth",
        (Stage::Resolved, Some(Pointing::Neither)) => "pointed neither way",
    }
}

/// "2 of 3 cases (5 of 7 reports): too few to tell". `None` if no case has tested it.
pub fn tally(record: SourceRecord) -> Option<String> {
    let SourceRecord { cases, reports } = record;
    let caveat = if record.is_too_few() {
        ": too few to tell"
    } else {
        ""
    };
    (cases.decided() > 0).then(|| {
        format!(
            "{} of {} ({} of {}){caveat}",
            cases.toward,
            count(cases.decided(), "case"),
            reports.toward,
            count(reports.decided(), "report")
        )
    })
}

/// One sentence on how often it was right.
pub fn record(dossier: &Dossier) -> String {
    let record = dossier.record();
    match tally(record) {
        Some(tally) => format!("It pointed toward the truth in {tally}."),
        None if record.cases.neither > 0 => {
            "It has pointed neither way in any resolved case.".to_owned()
        }
        None if dossier.appearances.iter().all(|it| it.grading.category) => {
            "It names many outlets, so it has no one record.".to_owned()
        }
        None => "No resolved case has tested it yet.".to_owned(),
    }
}

/// What [`record`] counts, and what it leaves out.
pub fn rule(dossier: &Dossier) -> String {
    let mut words = format!(
        "In each resolved case, its reports are taken together at their word, retracted or not, as \
         they stood before the answer was known. It takes {ENOUGH_CASES} cases to tell anything."
    );
    let SourceRecord { cases, reports } = dossier.record();
    let neutral = [(cases.neither, "case"), (reports.neither, "report")];
    let neutral = neutral.into_iter().filter(|(n, _)| *n > 0);
    let neutral = list(neutral.map(|(n, noun)| count(n, noun)));
    if !neutral.is_empty() {
        words += &format!(" Left out, for pointing neither way: {neutral}.");
    }
    words
}

/// "Heron is burned in a.case", if it is anywhere.
pub fn burned(dossier: &Dossier) -> Option<String> {
    let cases = list(dossier.burns().map(|it| &it.case));
    (!cases.is_empty()).then(|| format!("{} is burned in {cases}", dossier.name))
}

/// "Heron is graded B in a.case", and whether others disagree.
pub fn graded(dossier: &Dossier, latest: &Appearance) -> String {
    let mut words = format!(
        "{} is graded {} in {}",
        dossier.name,
        grade(&latest.grading),
        latest.case
    );
    let differs = |it: &&Appearance| it.is_graded() && grade(&it.grading) != grade(&latest.grading);
    match dossier.appearances.iter().filter(differs).count() {
        0 => {}
        others => words += &format!(", and otherwise in {}", count(others, "other case")),
    }
    words
}

pub fn unread(case: &Unreadable) -> String {
    let why = case.why.what();
    match name_of(&case.path) {
        name if why.contains(&name) => why.to_owned(),
        name => format!("{name}: {why}"),
    }
}

pub fn older_copy(copy: &CaseTag) -> String {
    format!("{copy} is an older copy of another case, and is left out")
}
