//! Gut against Bayes, and how a resolved case turned out.

use super::{Heading, Table, challenge};
use crate::analysis::curve::count_before;
use crate::analysis::grounds::Ground;
use crate::analysis::score::{Forecaster, Scorecard, Track};
use crate::case::{Chance, Place, long_date, magnitude, points, round_to};
use crate::inference::Model;

pub fn guts(model: &Model, place: Place) -> Table {
    let mut walk = model.walk();
    let mut row = |gut: &crate::case::Gut| {
        let felt = gut.p(place.id, model.case().hypotheses())?;
        let bayes = walk.at(count_before(model, gut), gut.date);
        Some(vec![
            long_date(gut.date),
            Chance::of(felt).brief(),
            bayes.chance(place).narrow(),
            points(felt - bayes.p(place)),
        ])
    };
    let rows = model
        .case()
        .frame()
        .guts
        .iter()
        .filter(|gut| gut.date <= model.as_of())
        .filter_map(|gut| row(gut));
    Table::new(
        [
            Heading::left(format!("{} on", model.name(place))),
            ">Gut".into(),
            ">Bayes".into(),
            ">Gap".into(),
        ],
        rows,
    )
}

pub fn forecaster(forecaster: &Forecaster) -> String {
    match forecaster {
        Forecaster::Recorded => "Bayes, as recorded".to_owned(),
        Forecaster::Hindsight => "Bayes, in hindsight".to_owned(),
        Forecaster::Person(name) => name.to_string(),
        Forecaster::Gut => "Gut".to_owned(),
        Forecaster::Alternative(name) => format!("Alternative: {name}"),
    }
}

pub fn verdict(model: &Model, card: &Scorecard) -> String {
    let hypotheses = model.case().hypotheses();
    let name = &hypotheses[card.truth].name;
    let was_true = format!("{name} was true, on {}.", long_date(card.resolution.date));
    match beforehand(model, card) {
        Some(expected) => format!("{was_true} {expected}"),
        None => was_true,
    }
}

/// What the case had made of the hypothesis that was true.
pub fn beforehand(model: &Model, card: &Scorecard) -> Option<String> {
    let hypotheses = model.case().hypotheses();
    let track = card.tracks.first()?;
    let chance = |p: f64| Chance::of(p.min(1.0 - f64::EPSILON));
    let scored = chance(track.last().log.exp());
    let gave = |given: Chance| match track.forecaster {
        Forecaster::Recorded => format!("Beforehand, the case gave it {given}."),
        _ => format!("The case gives it {given}, with no trail to show what it said beforehand."),
    };
    if card.truth == card.resolution.truth {
        return Some(gave(scored));
    }
    let own = match card.chance_of_truth() {
        Some(p) => gave(chance(p)),
        None => "It had no estimate of its own.".to_owned(),
    };
    let whole = &hypotheses[card.resolution.truth].name;
    Some(format!("{own} It is scored as {whole}, at {scored}."))
}

pub const SCORES_ARE: &str = "0 is perfect. Brier rises to 2, and the log score falls.";
pub const SCORES_MEAN: &str =
    "0 is perfect. Brier rises to 2, and the log score falls. Means are by day.";

pub fn number(score: f64) -> String {
    if score.is_finite() {
        format!("{:.3}", round_to(score, 3))
    } else {
        "worst".to_owned()
    }
}

/// Each mean has that of Bayes over the same days beside it, since forecasters start on different
/// dates.
pub fn scores(card: &Scorecard) -> Table {
    let row = |track: &Track| {
        let start = track.first().date;
        let last = track.last();
        let ((brier, log), (bayes, _)) = (track.mean_from(start), card.tracks[0].mean_from(start));
        let scores = [brier, bayes, log, last.brier, last.log].map(number);
        [
            forecaster(&track.forecaster),
            start.strftime("%-d %b %y").to_string(),
        ]
        .into_iter()
        .chain(scores)
        .collect()
    };
    Table::new(
        [
            "",
            ">From",
            ">Mean Brier",
            ">(Bayes)",
            ">log",
            ">Last Brier",
            ">log",
        ],
        card.tracks.iter().map(row),
    )
}

/// The Brier score of each forecaster, on up to `most` dates.
pub fn over_time(card: &Scorecard, most: usize) -> Table {
    let mut dates: Vec<_> = card
        .tracks
        .iter()
        .flat_map(|track| track.points.iter().map(|point| point.date))
        .collect();
    dates.sort_unstable();
    dates.dedup();
    let shown = most.min(dates.len());
    let row = |n: usize| {
        let date = dates[n * (dates.len() - 1) / (shown - 1).max(1)];
        let cell = |track: &Track| {
            track
                .on(date)
                .map(|point| format!("{} / {}", number(point.brier), number(point.log)))
                .unwrap_or_default()
        };
        [long_date(date)]
            .into_iter()
            .chain(card.tracks.iter().map(cell))
            .collect()
    };
    let names = card
        .tracks
        .iter()
        .map(|track| Heading::right(forecaster(&track.forecaster)));
    Table::new(
        [">Brier / log".into()].into_iter().chain(names),
        (0..shown).map(row),
    )
}

/// The `most` that helped most, and the `most` that misled most.
pub fn post_mortem(model: &Model, card: &Scorecard, most: usize) -> Table {
    let (helped, misled) = card
        .post_mortem
        .split_at(card.post_mortem.partition_point(|(_, help)| *help > 0.0));
    let row = |(ground, help): &(Ground, f64)| {
        vec![
            challenge::ground(model, ground),
            if *help > 0.0 { "helped" } else { "misled" }.to_owned(),
            if help.is_finite() {
                format!("{} times", magnitude(help.abs()))
            } else {
                "decisively".to_owned()
            },
        ]
    };
    Table::new(
        ["Post-mortem", ">", ">By"],
        helped
            .iter()
            .take(most)
            .chain(&misled[misled.len().saturating_sub(most)..])
            .map(row),
    )
}
