//! A panel in words and tables.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::{Heading, Table, challenge, outcome};
use crate::analysis::grounds::Ground;
use crate::analysis::panel::{Dispute, Member, PanelStanding, Pool};
use crate::analysis::score::Scored;
use crate::case::{Fate, Name, Place, magnitude, round_to};
use crate::inference::Model;
use crate::text::{count, list};

/// A member's name or, with names hidden, their place in the list, which says nothing of who handed
/// in when.
pub fn name(member: &Member, place: usize, named: bool) -> String {
    if named {
        member.name.to_string()
    } else {
        format!("Member {}", place + 1)
    }
}

/// The three pools, and the case's own analyst, who is in none of them.
pub fn pools(main: &Model, panel: &PanelStanding, columns: &[Place]) -> Table {
    some_pools(main, panel, &Pool::ALL, columns)
}

pub fn some_pools(main: &Model, panel: &PanelStanding, pools: &[Pool], columns: &[Place]) -> Table {
    let pools = pools
        .iter()
        .filter_map(|&pool| Some((format!("Panel {}", pool.name()), panel.pooled(pool)?)));
    let rows = pools
        .chain([("The analyst".to_owned(), main.posterior().clone())])
        .map(|(label, belief)| {
            std::iter::once(label)
                .chain(columns.iter().map(|&k| belief.chance(k).narrow()))
                .collect()
        });
    Table::new(
        std::iter::once(Heading::left(count(
            panel
                .members
                .iter()
                .filter(|member| member.is_pooled())
                .count(),
            "member",
        )))
        .chain(columns.iter().map(|&k| Heading::right(main.name(k)))),
        rows,
    )
}

/// Who is left out of what, and what stands in for their blanks.
pub fn exceptions(panel: &PanelStanding, named: bool) -> Vec<String> {
    let who = |is_meant: fn(&Member) -> bool| {
        let members = panel.members.iter().filter(|member| is_meant(member));
        let names: Vec<&Name> = members.map(|member| &member.name).collect();
        match names.len() {
            0 => None,
            _ if named => Some(list(names)),
            many => Some(count(many, "member")),
        }
    };
    let mut sentences = Vec::new();
    if let Some(who) = who(|member| !member.is_pooled()) {
        sentences.push(format!("In no pool, having rated no item: {who}."));
    }
    if let Some(who) = who(|member| member.is_pooled() && member.posterior().has_zero()) {
        sentences.push(format!(
            "Left out of the pooled odds, for holding an exact 0: {who}."
        ));
    }
    for (name, why) in &panel.set_aside {
        sentences.push(format!(
            "Left out altogether: {}, as {}.",
            if named { name } else { "a member" },
            why.what()
        ));
    }
    if panel.uses_case_prior() {
        sentences.push("No member gave a prior, so estimates borrow the case's own.".to_owned());
    } else if let Some(who) = who(|member| !member.has_own_prior) {
        sentences.push(format!(
            "Given the panel's typical prior, for want of their own: {who}."
        ));
    }
    if let Some(who) = who(|member| member.is_pooled() && member.rated < member.steps.len()) {
        sentences.push(format!(
            "Given the panel's typical answer for the items left blank: {who}."
        ));
    }
    if let Some(who) = who(|member| member.has_rescaled_prior) {
        sentences.push(format!(
            "Given the case's prior for a hypothesis that joined after their own: {who}."
        ));
    }
    if let Some(who) = who(|member| member.has_partial_rating) {
        sentences.push(format!(
            "Given the panel's typical value for a hypothesis that they did not rate: {who}."
        ));
    }
    let uncovered = panel.members.iter().flat_map(|member| &member.uncovered);
    let uncovered = list(uncovered.collect::<BTreeSet<_>>());
    if !uncovered.is_empty() {
        sentences.push(format!(
            "Not counted until the panel has rated every hypothesis: {uncovered}."
        ));
    }
    sentences
}

/// Each member's score, by name. It is empty until the case is resolved.
pub type Scores = HashMap<Name, Scored>;

/// From the highest on hypothesis `place` or, once the case is resolved, from the best score.
pub fn order(panel: &PanelStanding, scores: &Scores, place: Place) -> Vec<usize> {
    let key = |member: &Member| match scores.get(&member.name) {
        Some(score) => score.brier,
        None if scores.is_empty() => -member.posterior().ln(place),
        None => f64::INFINITY,
    };
    let keys: Vec<f64> = panel.members.iter().map(|member| key(member)).collect();
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
    order
}

/// Some rows of the members, in the given [`order`].
pub fn members(
    main: &Model,
    panel: &PanelStanding,
    scores: &Scores,
    k: Place,
    order: &[usize],
    rows: Range<usize>,
    named: bool,
) -> Table {
    let row = |place: usize| {
        let member = &panel.members[order[place]];
        let scores = scores
            .get(&member.name)
            .into_iter()
            .flat_map(|score| [score.brier, score.log].map(outcome::number));
        [
            name(member, place, named),
            member.posterior().chance(k).narrow(),
            format!("{}/{}", member.rated, panel.items),
            if member.has_own_prior {
                member.model.prior().chance(k).narrow()
            } else {
                "none".to_owned()
            },
        ]
        .into_iter()
        .chain(scores)
        .collect()
    };
    let scores = scores
        .iter()
        .take(1)
        .flat_map(|_| [">Brier".into(), ">Log".into()]);
    Table::new(
        [
            "Member".into(),
            Heading::right(main.name(k)),
            ">Rated".into(),
            ">Prior".into(),
        ]
        .into_iter()
        .chain(scores),
        rows.map(row),
    )
}

pub fn dispute_label(main: &Model, dispute: &Dispute) -> String {
    dispute.item.map_or_else(
        || "The prior".to_owned(),
        |id| challenge::ground(main, &Ground::Item(id)),
    )
}

/// By what factor a member's weight for it typically differs from the panel's.
pub fn spread(dispute: &Dispute) -> String {
    match round_to(10f64.powf(dispute.disagreement / 10.0), 1) {
        ..=1.0 => "none".to_owned(),
        factor => format!("{}-fold", magnitude(factor.ln())),
    }
}

/// Each hypothesis's column is the middle half of the answers.
pub fn disputes<'a>(
    main: &Model,
    disputes: impl Iterator<Item = &'a Dispute>,
    columns: &[Place],
) -> Table {
    let row = |dispute: &Dispute| {
        let halves = columns
            .iter()
            .map(|&k| dispute.quartiles(k))
            .map(|[low, _, high]| challenge::span(low, high));
        [
            dispute_label(main, dispute),
            dispute.rated().to_string(),
            spread(dispute),
        ]
        .into_iter()
        .chain(halves)
        .collect()
    };
    Table::new(
        ["Most disputed first", ">Rated", ">Spread"]
            .map(Heading::from)
            .into_iter()
            .chain(columns.iter().map(|&k| Heading::right(main.name(k)))),
        disputes.map(row),
    )
}

pub fn submissions(main: &Model, rows: Range<usize>, named: bool) -> Table {
    let row = |index: usize| {
        let submission = &main.case().frame().panel.submissions[index];
        let fate = match submission.fate {
            Fate::Waiting => "waiting".to_owned(),
            Fate::Accepted(id) => format!("accepted as {id}"),
            Fate::Merged(id) => format!("merged with {id}"),
            Fate::Declined => "declined".to_owned(),
        };
        let item = &submission.item;
        let member = if named {
            submission.member.to_string()
        } else {
            String::new()
        };
        vec![
            format!("{:>2}  {}", index + 1, item.marked_text()),
            item.date.long(),
            item.source.as_deref().unwrap_or("").to_owned(),
            member,
            fate,
        ]
    };
    Table::new(
        [
            "Submitted",
            ">Date",
            "Source",
            if named { "By" } else { "" },
            ">",
        ],
        rows.map(row),
    )
}
