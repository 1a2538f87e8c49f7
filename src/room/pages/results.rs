//! A member's private page.

use super::{Block, PhonePage, SummaryRow, drill, round};
use crate::case::Name;
use crate::casework::classroom::{Classroom, Debrief, Departure, OwnResult};
use crate::report::chart::Spread;

pub fn of(classroom: &Classroom, member: &Name) -> PhonePage {
    let mut blocks = Vec::new();
    if let Some(debrief) = &classroom.paper().debrief
        && let Some(own) = debrief.members.get(member)
    {
        blocks.extend(estimate(classroom, debrief, own));
        blocks.extend(departures(classroom, debrief, own));
        blocks.extend(score(classroom, debrief, own));
    }
    let solutions = classroom.register().solutions_of(member);
    if !solutions.is_empty() {
        blocks.push(Block::Heading("The drill".to_owned()));
        blocks.extend(drill::score(&solutions, false));
    }
    if blocks.is_empty() {
        blocks.push(Block::Words("You gave no answers.".to_owned()));
    }
    PhonePage {
        stage: "Only you see this page".to_owned(),
        heading: "Your results".to_owned(),
        blocks,
        ..PhonePage::new(classroom)
    }
}

fn estimate(classroom: &Classroom, debrief: &Debrief, own: &OwnResult) -> Vec<Block> {
    let name = classroom.paper().name(debrief.subject);
    let Some(estimate) = own.estimate else {
        let words = "Nobody gave a starting estimate, so there is no curve to draw.";
        return vec![Block::Words(words.to_owned())];
    };
    let mut words = format!("Your numbers put {name} at {}.", estimate.whole());
    let Some(curves) = &debrief.curves else {
        let few = "Too few answered to show the class without giving them away.";
        return vec![Block::Words(words), Block::Aside(few.to_owned())];
    };
    if let Some((_, mean)) = curves.pooled.last() {
        words += &format!(" The class's average is {}.", mean.whole());
    }
    let spread = Spread {
        curves,
        subject: debrief.subject.id,
        pool_name: "class",
        analyst: Vec::new(),
        selected: (own.curve, "you".to_owned()),
        is_in_log_odds: false,
    };
    let svg = spread.chart().narrow_svg(&words).ok().map(Block::Svg);
    [Block::Words(words)].into_iter().chain(svg).collect()
}

fn departures(classroom: &Classroom, debrief: &Debrief, own: &OwnResult) -> Vec<Block> {
    if debrief.curves.is_none() && own.departures.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading("Where you differed most".to_owned())];
    for Departure { question, values } in &own.departures {
        let mut rows = Vec::new();
        for &(place, own, median) in values {
            rows.push(SummaryRow {
                label: classroom.paper().name(place).to_string(),
                value: format!("you {}, class {}", own.whole(), median.whole()),
                link: None,
            });
        }
        blocks.push(Block::Quotations(vec![round::label(classroom, *question)]));
        blocks.push(Block::Rows(rows));
    }
    if own.departures.is_empty() {
        let words = "Nowhere: every answer of yours weighed about as the class's did.";
        blocks.push(Block::Words(words.to_owned()));
    }
    blocks
}

fn score(classroom: &Classroom, debrief: &Debrief, own: &OwnResult) -> Vec<Block> {
    let heading = Block::Heading("Your score".to_owned());
    let (Some(truth), Some(brier)) = (debrief.truth, own.brier) else {
        let words = "It comes when the instructor says how the case turned out.";
        let waiting = [heading, Block::Aside(words.to_owned())];
        return waiting
            .into_iter()
            .filter(|_| debrief.truth.is_none())
            .collect();
    };
    let mut words = format!(
        "The answer was {}. This is a Brier score: 0 is perfect, and 2 is sure and wrong.",
        classroom.paper().name(truth)
    );
    if let Some(typical) = debrief.typical_score {
        words += &format!(" The class's middle score is {typical:.2}.");
    }
    let verdict = Block::Verdict(format!("{brier:.2}"), None);
    vec![heading, verdict, Block::Words(words)]
}
