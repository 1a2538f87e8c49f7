//! Columns that are headed only with a hypothesis's name. A column of numbers is taken for one only
//! when that is clear.

use super::ach;
use super::ratios::Unit;
use crate::case::{HypId, Hypotheses, Prob, Scale, denied};
use crate::exchange::sheet::columns::{Column, Columns, Survey};
use crate::exchange::sheet::headings::{self, Heading};
use crate::exchange::sheet::told;
use crate::exchange::sheet::vocabulary::{is_filler, words};

/// Whether a name is like `H2` or `H2: Sabotage`.
pub fn is_numbered(name: &str) -> bool {
    words(name).next().is_some_and(|word| {
        let number = word.strip_prefix('h').unwrap_or("");
        !number.is_empty() && number.chars().all(char::is_numeric)
    })
}

/// The places of a name and of its denial, if there is such a pair.
pub fn opposites(names: &[&str]) -> Option<[usize; 2]> {
    names.iter().enumerate().find_map(|(denial, name)| {
        let denied = denied(name)?.to_lowercase();
        let plain = names.iter().position(|it| it.to_lowercase() == denied)?;
        Some([plain, denial])
    })
}

pub fn look_like_hypotheses(names: &[&str]) -> bool {
    names.len() > 1 && (opposites(names).is_some() || names.iter().all(|it| is_numbered(it)))
}

fn holds_probabilities(column: &Column, scale: &Scale) -> bool {
    let all = column.values().count();
    let good = column
        .values()
        .filter(|it| Prob::parse(it, scale).is_ok())
        .count();
    let is_other_numbers =
        good * 4 < all * 3 && column.values().all(|cell| cell.parse::<u64>().is_ok());
    good > 0 && good * 2 >= all && !column.counts_rows() && !is_other_numbers
}

fn mostly(column: &Column, is_so: impl Fn(&str) -> bool) -> bool {
    column.values().filter(|cell| is_so(cell)).count() * 2 > column.values().count()
}

fn adopt(column: &mut Column) {
    adopt_as(column, column.title.to_owned());
}

fn adopt_as(column: &mut Column, name: String) {
    column.heading = if mostly(column, |cell| cell.to_lowercase().ends_with("db")) {
        Heading::Ratio(name, Unit::Decibels)
    } else {
        Heading::Likelihood(name)
    };
}

/// Gives each column that is a hypothesis's its role, and asks about those that may be.
pub fn find(survey: &Survey, columns: &mut Columns) {
    let is_explicit = |column: &Column| match &column.heading {
        Heading::Likelihood(name) | Heading::Ratio(name, _) => !name.is_empty() && !column.is_told,
        heading => matches!(heading, Heading::Test(..)),
    };
    columns.has_bare_names = !columns.all.iter().any(is_explicit);
    let is_of_tests = |it: &Column| matches!(it.heading, Heading::Test(..));
    if let Some(target) = survey.target {
        for column in columns.all.iter_mut().filter(|column| !column.is_told) {
            let is_open = columns.has_bare_names && !matches!(column.heading, Heading::Field(_))
                || column.heading.may_be_a_name() && column.holds_values(survey.scale);
            if is_open && target.find(column.title).is_ok() {
                adopt(column);
            }
        }
        if columns.has_bare_names {
            adopt_shortened(survey, target, columns);
        }
    } else if columns.has_bare_names {
        if !adopt_rated(columns) {
            adopt_numeric(survey, columns);
        }
    } else if !columns.all.iter().any(is_of_tests) {
        question_strays(survey, columns);
    }
}

/// Whether a heading is a run of a name's words, and leaves out no denial.
fn shortens(heading: &str, name: &str) -> bool {
    const DENIALS: [&str; 6] = ["no", "not", "non", "never", "without", "nobody"];
    let short: Vec<_> = words(heading).collect();
    let long: Vec<_> = words(name).collect();
    let drops_a_denial = long
        .iter()
        .any(|word| DENIALS.contains(&&**word) && !short.contains(word));
    !short.is_empty() && !drops_a_denial && long.windows(short.len()).any(|run| run == short)
}

/// People shorten a long name to head a column. Such headings are taken only if each can mean just
/// one hypothesis, and between them they leave none without a column.
fn adopt_shortened(survey: &Survey, target: &Hypotheses, columns: &mut Columns) {
    let mut wanting: Vec<HypId> = target.leaves().collect();
    let mut strays = Vec::new();
    for column in &mut columns.all {
        match &column.heading {
            Heading::Likelihood(name) | Heading::Ratio(name, _) => {
                wanting.retain(|&id| target.find(name) != Ok(id));
            }
            Heading::Unknown if column.holds_values(survey.scale) && !column.counts_rows() => {
                strays.push(column);
            }
            _ => {}
        }
    }
    let mut pairs = Vec::new();
    for column in strays {
        let is_meant = |&id: &HypId| shortens(column.title, &target[id].name);
        let meant: Vec<HypId> = target.in_play().filter(is_meant).collect();
        let [id] = meant[..] else { return };
        let Some(place) = wanting.iter().position(|&other| other == id) else {
            return;
        };
        wanting.remove(place);
        pairs.push((column, id));
    }
    if wanting.is_empty() {
        for (column, id) in pairs {
            adopt_as(column, target[id].name.to_string());
        }
    }
}

/// In a matrix of ratings, a column of zeros or of unknown words among them is a hypothesis too.
fn adopt_rated(columns: &mut Columns) -> bool {
    let is_open = |it: &Column| it.heading == Heading::Unknown && !it.cells.is_empty();
    let open: Vec<&Column> = columns.all.iter().filter(|it| is_open(it)).collect();
    let rated = ach::rated_among(&open);
    let (Some(&first), Some(&last)) = (rated.first(), rated.last()) else {
        return false;
    };
    for column in columns.all.iter_mut().filter(|column| !column.is_told) {
        let is_among = (first..=last).contains(&column.index);
        let is_one = match column.heading {
            Heading::Unknown if column.cells.is_empty() => false,
            Heading::Unknown => {
                let has_ratings = column.cells.iter().any(|it| ach::is_clear_rating(it));
                rated.contains(&column.index)
                    || is_numbered(column.title)
                    || (has_ratings && !column.says_yes_and_no())
            }
            _ => is_among && column.heading.may_be_a_name() && ach::holds_ratings(column),
        };
        if is_one {
            adopt(column);
        }
    }
    true
}

fn adopt_numeric(survey: &Survey, columns: &mut Columns) {
    let prior_row = survey.prior_row();
    let prior = |column: &Column| {
        let prior = Prob::parse(prior_row?.cell(column.index), survey.scale);
        prior.ok().map(|prior| prior.mid())
    };
    let unknown = columns
        .all
        .iter()
        .filter(|it| it.heading == Heading::Unknown);
    let falls_short = unknown.filter_map(prior).sum::<f64>() < 0.98;
    let is_candidate = |column: &&Column| match column.heading {
        Heading::Unknown => {
            prior(column).is_some() || column.holds_numbers(survey.scale) && !column.counts_rows()
        }
        Heading::Aside => !column.is_told && falls_short && prior(column).is_some(),
        Heading::Likelihood(_) => column.is_told,
        _ => false,
    };
    let candidates: Vec<&Column> = columns.all.iter().filter(is_candidate).collect();
    let titles: Vec<&str> = candidates.iter().map(|column| column.title).collect();
    let pair = opposites(&titles);
    let priors: Vec<f64> = candidates.iter().filter_map(|it| prior(it)).collect();
    let are_all_given = priors.len() > 1 && priors.iter().sum::<f64>() >= 0.98;
    // Two columns beside a ratio are what it was worked out from, which is checked row by row.
    let has_ratios = candidates.len() != 2
        && columns
            .all
            .iter()
            .any(|it| matches!(it.heading, Heading::Ratio(..)));

    let mut adopted = Vec::new();
    for (position, &column) in candidates.iter().enumerate() {
        let is_paired = pair.is_some_and(|pair| pair.contains(&position));
        let is_probable = holds_probabilities(column, survey.scale);
        let is_clear = column.is_told
            || is_paired
            || is_numbered(column.title)
            || (survey.has_parts && is_probable)
            || (prior(column).is_some() && !has_ratios);
        if is_clear {
            adopted.push(column.index);
        } else if !(are_all_given || has_ratios || (pair.is_some() && !is_probable)) {
            let why = match pair {
                Some(_) => Some("stands beside a hypothesis and its denial"),
                None if !is_probable => Some("holds numbers that are not probabilities"),
                None => oddity(column, &candidates),
            };
            match why {
                Some(why) => columns.doubts.push(ask(survey, column, why)),
                None => adopted.push(column.index),
            }
        }
    }
    let among = adopted.first().zip(adopted.last());
    for column in &mut columns.all {
        let is_between = among.is_some_and(|(first, last)| (*first..*last).contains(&column.index));
        if column.is_told {
            continue;
        } else if adopted.contains(&column.index) {
            adopt(column);
        } else if column.heading == Heading::Aside
            && is_between
            && pair.is_none()
            && !are_all_given
            && holds_probabilities(column, survey.scale)
        {
            columns
                .doubts
                .push(ask(survey, column, "stands among the hypotheses"));
        }
    }
}

/// What is in brackets at the end of its heading, unless that is a percent sign.
fn unit<'a>(column: &Column<'a>) -> Option<&'a str> {
    let (_, unit) = column
        .title
        .strip_suffix([')', ']'])?
        .rsplit_once(['(', '['])?;
    (unit != "%").then_some(unit)
}

/// Why a column of probabilities may be no hypothesis, if it differs from the others.
fn oddity(column: &Column, all: &[&Column]) -> Option<&'static str> {
    let in_percent = |it: &Column| mostly(it, |cell| cell.ends_with('%'));
    let is_whole = |it: &Column| it.values().all(|cell| cell.parse::<u8>().is_ok());
    let is_small = |it: &Column| {
        it.values()
            .all(|cell| cell.parse::<u8>().is_ok_and(|n| n <= 10))
    };
    let style = |it: &Column| (in_percent(it), is_whole(it), is_small(it));
    let alike = all.iter().filter(|it| style(it) == style(column)).count();
    let has_neighbour = all.iter().any(|it| it.index.abs_diff(column.index) == 1);
    let others = || all.iter().filter(|it| it.index != column.index);
    let is_abstract = column.title.ends_with("ility") || column.title.ends_with("iness");
    let is_scored = |it: &&Column| it.values().all(|cell| matches!(cell, "0" | "1" | "2"));
    let has_a_zero = |it: &&Column| it.cells.contains(&"0");
    let is_vague = words(column.title)
        .all(|word| is_filler(&word) && word.starts_with(char::is_alphabetic) && word.len() > 2);
    let repeats_a_name = others()
        .any(|it| it.title.len() > 2 && column.title.starts_with(&format!("{} ", it.title)));
    if all.iter().all(is_scored) && all.iter().any(has_a_zero) {
        Some("may hold scores, though a 0 would rule it out")
    } else if headings::is_loaded(column.title) || is_vague || (is_abstract && all.len() > 2) {
        Some("is not headed like a hypothesis")
    } else if unit(column).is_some() && others().all(|it| unit(it) == unit(column)) {
        Some("is in a unit that is not known")
    } else if all.len() <= 2 {
        None
    } else if repeats_a_name || follows_from(column, &Vec::from_iter(others().copied())) {
        Some("looks worked out from the columns beside it")
    } else if others().count() > 1 && others().all(|it| is_numbered(it.title)) {
        Some("is not headed like the hypotheses beside it")
    } else if alike == 1 && others().all(|it| style(it) == style(others().next().unwrap_or(it))) {
        Some("has its numbers in another form than the hypotheses")
    } else if !has_neighbour && others().any(|a| others().any(|b| a.index + 1 == b.index)) {
        Some("stands apart from the hypotheses")
    } else {
        None
    }
}

/// Whether a column is the running result of one of the others, from equal priors.
fn follows_from(column: &Column, others: &[&Column]) -> bool {
    const ROWS: usize = 3;
    let number = |it: &Column, row: usize| {
        Some(
            Prob::parse(it.cells.get(row)?, Scale::standard())
                .ok()?
                .mid(),
        )
    };
    let gaps = |own: usize| {
        let mut weights = vec![1.0; others.len()];
        (0..column.cells.len().min(ROWS)).map(move |row| {
            for (weight, other) in weights.iter_mut().zip(others) {
                *weight *= number(other, row)?;
            }
            Some((weights[own] / weights.iter().sum::<f64>() - number(column, row)?).abs())
        })
    };
    let is_followed = |own| gaps(own).all(|gap| gap.is_some_and(|gap| gap < 0.0051));
    column.cells.len() > 1 && others.len() <= 8 && (0..others.len()).any(is_followed)
}

/// Beside `P(E|A)` and `P(E|B)`, a column of probabilities called C may be a third hypothesis.
fn question_strays(survey: &Survey, columns: &mut Columns) {
    let named = columns
        .all
        .iter()
        .filter_map(|column| match &column.heading {
            Heading::Likelihood(name) => Some(name.as_str()),
            _ => None,
        });
    let names: Vec<&str> = named.collect();
    if names.is_empty() || opposites(&names).is_some() {
        return;
    }
    for column in &columns.all {
        if column.heading == Heading::Unknown
            && holds_probabilities(column, survey.scale)
            && !headings::is_loaded(column.title)
        {
            columns
                .doubts
                .push(ask(survey, column, "holds probabilities"));
        }
    }
}

fn ask(survey: &Survey, column: &Column, why: &str) -> crate::Error {
    let why = format!("{why}, so it may or may not be a hypothesis");
    told::ask_column(survey.header, column.index, &why, &["hypothesis", "notes"])
}
