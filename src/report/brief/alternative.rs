//! The answer that comes second, what would put it first, and the red cell's views.

use super::page::{Point, Section, Topic};
use super::phrases::{brief_name, is_how_likely, name, quotation};
use crate::analysis::alternative::Alternative;
use crate::analysis::flip::Flip;
use crate::analysis::grounds::{Ground, Support};
use crate::analysis::review::Review;
use crate::analysis::subject;
use crate::analysis::tipping::{Line, best_rival};
use crate::case::{ItemId, Place};
use crate::casework::disclosure::Disclosure;
use crate::inference::{Belief, Model};
use crate::report::words;
use crate::text::{count, first_words, thousands};

/// The columns that the alternative's name may take.
const WHOLE_NAME: usize = 120;

/// In a larger case, a count of the items that would have to go tells a reader nothing, and takes
/// long to find.
const MOST_ITEMS_SEARCHED: usize = 100;

pub fn section(disclosure: &Disclosure, supports: &[Support], review: &Review) -> Option<Section> {
    let model = &disclosure.model;
    let rival = best_rival(model, model.posterior());
    if rival == model.leader() {
        return None;
    }
    let mut section = Section::new(Topic::Alternative, "The nearest alternative");
    let mut sentences = vec![standing(model, rival)];
    sentences.extend(the_rest(model, rival));
    if let Some((winner, lost)) = overtaking(disclosure, rival, supports, review) {
        if winner == rival && rival != subject(model) {
            sentences.insert(1, format!("It would lead but for {lost}."));
        } else {
            let winner = name(model, winner);
            sentences.push(format!("{winner} would lead but for {lost}."));
        }
    }
    section.add(|| Point::plain(&sentences.join(" ")));

    for title in model.case().frame().alternatives.keys() {
        if section.is_full() {
            section.left_out += 1;
        } else if let Ok(other) = Alternative::named(title, model.case(), model)
            && let Ok(theirs) = &other.model
        {
            section.add(|| red_cell(model, title, theirs));
        }
    }
    Some(section)
}

fn standing(model: &Model, rival: Place) -> String {
    // Of two hypotheses, the judgment may be worded for the one that is behind.
    let other = if rival == subject(model) {
        model.leader()
    } else {
        rival
    };
    let how_likely = is_how_likely(model, model.posterior().chance(other));
    // Nothing else on the page spells it out.
    let other = format!("“{}”", first_words(model.name(other), WHOLE_NAME));
    if model.tops().len() == 2 {
        let pause = if how_likely.starts_with(':') { "" } else { "," };
        return format!("The only other answer, {other}{pause}{how_likely}.");
    }
    format!("{other}{how_likely}.")
}

/// The fewest items whose loss changes the leader, and the estimate without them.
fn fewest_to_lose(model: &Model, supports: &[Support]) -> Option<(Vec<ItemId>, Belief)> {
    if model.steps().len() <= MOST_ITEMS_SEARCHED {
        return Flip::find(model, &Line::Lead).map(|flip| (flip.items, flip.then));
    }
    supports
        .iter()
        .find_map(|support| match (&support.ground, &support.without) {
            (Ground::Item(id), Some(then)) if Line::Lead.is_crossed_by(model, then) => {
                Some((vec![*id], then.clone()))
            }
            _ => None,
        })
}

/// Which would take the lead most easily, and in words what would have to be lost.
fn overtaking(
    disclosure: &Disclosure,
    rival: Place,
    supports: &[Support],
    review: &Review,
) -> Option<(Place, String)> {
    let model = &disclosure.model;
    let belief = model.posterior();
    if belief.chance(rival).whole() == belief.chance(model.leader()).whole() {
        return None;
    }
    let (items, then) = fewest_to_lose(model, supports)?;
    let winner = model.leader_in(&then);
    let is_in_doubt = review.open().any(|it| it.if_right.is_some());
    let all = model.steps().len();
    let lost = match items[..] {
        [id] if disclosure.stand_ins.contains(&id) => "one item, which is withheld".to_owned(),
        [_] if all == 1 => "the one item of evidence".to_owned(),
        [id] => {
            let item = words::observation(model.case().get(id)?);
            format!("one item: {}", quotation(&item))
        }
        // A number of items would suggest more safety than the review allows.
        _ if is_in_doubt => return None,
        _ if items.len() == all => "the evidence as a whole".to_owned(),
        _ => format!(
            "a particular {} of the {}",
            thousands(items.len() as u64),
            count(all, "item")
        ),
    };
    Some((winner, lost))
}

fn the_rest(model: &Model, rival: Place) -> Option<String> {
    let mut rest = model.tops().to_vec();
    rest.retain(|&place| place != rival && place != model.leader());
    let chance = model.posterior().chance_of(&rest).whole();
    match rest[..] {
        [] => None,
        [only] => Some(format!(
            "The last answer, {}, has {chance}.",
            name(model, only)
        )),
        _ => Some(format!("The other {} answers share {chance}.", rest.len())),
    }
}

fn red_cell(main: &Model, title: &str, theirs: &Model) -> Point {
    let mut judged = subject(theirs);
    if main.tops().len() == 2 {
        judged = theirs.place(subject(main).id).unwrap_or(judged);
    }
    let chance = theirs.posterior().chance(judged);
    Point::plain(&format!(
        "In the red-cell view “{}”, {}{}.",
        brief_name(title),
        name(theirs, judged),
        is_how_likely(theirs, chance)
    ))
}
