//! Sources and assumptions, in words and tables. Sentences here leave out their full stops.

use foldhash::HashMap;

use super::{Heading, Table};
use crate::analysis::grounds;
use crate::analysis::sources::Influence;
use crate::case::{Chance, ItemId, Place, magnitude, points};
use crate::inference::{Model, SourceStanding, Testimony, Trust, Variation};
use crate::text::{count, list};

/// "5:1", "no cap" or "nothing".
pub fn worth(trust: Trust) -> String {
    match trust.cap() {
        None => "no cap".to_owned(),
        Some(_) if trust.sound == 0.0 => "nothing".to_owned(),
        Some(cap) => format!("{}:1", magnitude(cap.ln())),
    }
}

/// As [`worth_so_far`], unless the source is burned and has said nothing since.
pub fn worth_or_burned(model: &Model, source: &SourceStanding) -> String {
    let is_silent = source.items.is_empty() && source.retellings.is_empty();
    match (
        model.case().frame().source(&source.name).is_burned(),
        is_silent,
    ) {
        (true, true) => "burned".to_owned(),
        (true, false) => format!("burned, yet {}", worth_so_far(source)),
        (false, _) => worth_so_far(source),
    }
}

/// As [`worth`], and whether the source has reached it.
pub fn worth_so_far(source: &SourceStanding) -> String {
    let worth = worth(source.trust);

    if source.is_category && source.trust.sound == 1.0 {
        format!("{worth}, a category")
    } else if source.trust.sound == 0.0 || source.trust.sound == 1.0 {
        worth
    } else if source.is_category {
        format!("{worth} each")
    } else if let Some(reached) = cap_reached(source) {
        format!("{reached}, reached")
    } else {
        worth
    }
}

/// Whether a source that counts for something has said more than it can be worth.
pub fn is_capped(source: &SourceStanding) -> bool {
    source.trust.sound > 0.0 && source.testimony.as_ref().is_some_and(Testimony::is_capped)
}

/// The cap that holds a source back, if one does.
fn cap_reached(source: &SourceStanding) -> Option<String> {
    let testimony = source.testimony.as_ref().filter(|_| is_capped(source))?;
    Some(worth(testimony.binding_trust()))
}

/// The most that a source can be worth.
pub fn most_worth(model: &Model, source: &SourceStanding) -> String {
    let name = &source.name;
    let trust = source.trust;
    let worth = worth(trust);
    if trust.sound == 0.0 {
        return format!("{name} counts for nothing, whatever it says");
    }

    if trust.sound == 1.0 && source.is_category {
        return format!(
            "Each report from {name} stands alone, and is taken at its word unless it is graded"
        );
    }
    if trust.sound == 1.0 {
        return format!("{name} is taken at its word, so there is no cap on what it can be worth");
    }
    if source.is_category {
        return format!("Each report from {name} stands alone, and is worth at most {worth}");
    }
    let while_it_lasts = if model.case().frame().is_changing() {
        " about any one situation"
    } else {
        ""
    };
    let most = format!("However much {name} says{while_it_lasts}, it is worth at most");
    match trust.pushes {
        Some(pushed) => {
            let toward = self::worth(Trust {
                pushes: None,
                ..trust
            });
            format!(
                "{most} {toward} toward {}, and {worth} against it",
                model.name(pushed)
            )
        }
        None => format!("{most} {worth}"),
    }
}

/// That a voice has said more than its cap allows.
pub fn cap_binds(model: &Model, testimony: &Testimony) -> String {
    let said = testimony.said.widest(model.leaves());
    let said = model.generalised(said, &testimony.said);
    let face_value = if said.log_ratio.is_finite() {
        format!("{}:1", magnitude(said.log_ratio))
    } else {
        "decisive".to_owned()
    };

    let as_aged = if model.fades() || model.case().frame().is_changing() {
        ", allowing for their age,"
    } else {
        ""
    };
    format!(
        "At face value{as_aged} its reports would be {face_value} for {}. They stand or fall \
         together, so they count for at most {}, and more of the same adds little",
        model.name(said.favoured),
        worth(testimony.binding_trust())
    )
}

pub fn muted(model: &Model, best_fit: Place) -> String {
    format!(
        "Its reports best fit {}, which the rest of the case all but rules out, so it says \
         little about the others",
        model.name(best_fit)
    )
}

pub fn reversal(id: ItemId) -> String {
    format!(
        "With {id} it goes back on what it had been saying. Though it is doubted, that counts as \
         a sign that things have changed"
    )
}

/// What needs saying about any source, wherever the estimate is shown.
pub fn remarks(model: &Model, sources: &[SourceStanding]) -> Vec<String> {
    let mut remarks = Vec::new();

    let with_cap =
        |source: &SourceStanding| Some(format!("{} ({})", source.name, cap_reached(source)?));
    let capped = list(sources.iter().filter_map(with_cap));
    if !capped.is_empty() {
        remarks.push(format!(
            "Held to a cap, so more of the same adds little: {capped}"
        ));
    }

    let is_discarded = |source: &&SourceStanding| {
        source.trust.sound == 0.0 && source.items.len() + source.retellings.len() > 0
    };
    let discarded = list(
        sources
            .iter()
            .filter(is_discarded)
            .map(|source| &source.name),
    );
    if !discarded.is_empty() {
        remarks.push(format!(
            "Not trusted at all, so counting for nothing: {discarded}"
        ));
    }
    let mut muted = Vec::new();
    let mut reversed = Vec::new();
    for source in sources.iter().filter(|source| source.trust.sound > 0.0) {
        if let Some(best_fit) = source.testimony.as_ref().and_then(|it| it.muted_by(model)) {
            muted.push(format!("{} ({})", source.name, model.name(best_fit)));
        }
        if let Some(id) = source.reversal {
            reversed.push(format!("{} ({id})", source.name));
        }
    }
    if !muted.is_empty() {
        remarks.push(format!(
            "Saying little, since it best fits what is all but ruled out: {}",
            list(muted)
        ));
    }
    if !reversed.is_empty() {
        remarks.push(format!(
            "Doubted, and its reversal counts as a sign of change: {}",
            list(reversed)
        ));
    }
    remarks
}

/// A source's whole standing.
pub fn about(model: &Model, source: &Influence, place: Place) -> Vec<String> {
    let without = source.without.as_ref();
    let without = without.map(|belief| belief.chance(place).to_string());
    about_with(model, &source.standing, without.as_deref(), place)
}

/// The same, with a gap for the estimate without it, which is still being worked out.
pub fn about_so_far(model: &Model, standing: &SourceStanding, place: Place) -> Vec<String> {
    about_with(model, standing, Some("…"), place)
}

fn about_with(
    model: &Model,
    standing: &SourceStanding,
    without: Option<&str>,
    place: Place,
) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some(grade) = model.case().frame().source(&standing.name).grade {
        sentences.push(format!("Grade {grade}: {}", grade.meaning()));
    }
    sentences.push(most_worth(model, standing));
    let mut told = vec![count(standing.items.len(), "item")];
    if !standing.retellings.is_empty() {
        told.push(count(standing.retellings.len(), "retelling"));
    }
    sentences.push(match without {
        Some(without) if standing.items.len() + standing.retellings.len() > 0 => {
            format!(
                "Without its {}, {} would be {without}",
                list(told),
                model.name(place)
            )
        }
        _ => "Nothing that it has said moves the estimate".to_owned(),
    });
    let Some(testimony) = standing
        .testimony
        .as_ref()
        .filter(|_| standing.trust.sound > 0.0)
    else {
        return sentences;
    };
    if testimony.is_capped() {
        sentences.push(cap_binds(model, testimony));
    }
    if let Some(best_fit) = testimony.muted_by(model) {
        sentences.push(muted(model, best_fit));
    }
    if let Some(id) = standing.reversal {
        sentences.push(reversal(id));
    }
    if let Some(revised) = standing.revised_trust {
        sentences.push(format!(
            "You trust it {}, and cross-checking puts that at {}",
            Chance::of(standing.trust.sound).brief(),
            Chance::of(revised)
        ));
    }
    sentences
}

/// Every assumption, with the estimate if it fails.
pub fn assumptions(model: &Model, place: Place) -> Table {
    let resting = HashMap::from_iter(grounds::assumptions(model));
    let row = |name: &crate::case::Name| {
        let items = resting.get(name).map_or(&[][..], Vec::as_slice);
        let without = model.posterior_if(Variation::Without(items));
        vec![
            name.to_string(),
            Chance::of(model.case().frame().holds(name)).brief(),
            without
                .as_ref()
                .map_or_else(|| "cannot be".to_owned(), |it| it.chance(place).narrow()),
            without
                .map(|it| points(it.p(place) - model.posterior().p(place)))
                .unwrap_or_default(),
            if items.is_empty() {
                "no counted item".to_owned()
            } else {
                list(items)
            },
        ]
    };
    Table::new(
        [
            "Assumption".into(),
            ">Holds".into(),
            Heading::right(format!("{} if it fails", model.name(place))),
            ">Change".into(),
            "Resting on it".into(),
        ],
        model.case().assumptions().into_iter().map(row),
    )
}
