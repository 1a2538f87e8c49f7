//! What may be written for others. Every brief, export and worksheet is made from a [`Disclosure`],
//! so that no writer holds anything that it must leave out.

mod briefing;
mod cover;
mod quotations;
mod remnants;
mod screen;
mod trail;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;

pub use self::briefing::Briefing;
pub use self::cover::Covers;
pub(super) use self::quotations::Quotations;
use self::screen::Screen;
pub use self::trail::Trail;
use crate::case::marking::{self, Marking};
use crate::case::{Case, Item, ItemId};
use crate::inference::Model;
use crate::journal::History;
use crate::text::{count, quote};
use crate::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// It gives the case's own estimate, and nothing that was undone, retracted or reworded.
    Brief,
    /// A brief with its annex: every item, and the trail.
    FullBrief,
    Export,
    Worksheet,
    /// A lesson's picture. Like a brief it gives the case's own estimate, but it has no trail.
    Slide,
}

impl Output {
    fn is_brief(self) -> bool {
        matches!(self, Self::Brief | Self::FullBrief)
    }

    fn keeps_estimate(self) -> bool {
        self.is_brief() || self == Self::Slide
    }

    fn shows(self, item: &Item) -> bool {
        !item.retracted || matches!(self, Self::FullBrief | Self::Export)
    }
}

/// What an output is made from.
#[derive(Clone, Copy, Debug)]
pub struct Material<'a> {
    /// What to write out, which may be a past state or an alternative.
    pub model: &'a Model,
    /// The main assessment as it is now. Its markings and aliases hold for the past too.
    pub present: &'a Case,
    /// The whole history, and the record that `model` is of.
    pub history: Option<(&'a History, usize)>,
}

#[derive(Debug)]
pub struct Disclosure {
    /// Its classification is the banner, and its frame says what is withheld.
    pub model: Model,
    /// Only a brief of a case file has one.
    pub trail: Option<Trail>,
    pub output: Output,
    /// The items of `model` that only stand in for withheld ones, to keep a brief's estimate.
    pub stand_ins: BTreeSet<ItemId>,
    /// What whoever asked for it should know.
    pub notes: Vec<String>,
}

impl Disclosure {
    /// With `up_to`, it holds only what a reader of that marking may see.
    pub fn of(material: Material, output: Output, up_to: Option<&str>) -> Result<Self> {
        let Material { model, present, .. } = material;
        let history = material.history.map(|(history, _)| history);
        let covers = Covers::of(present, history);
        let ceiling = up_to
            .map(|typed| ceiling(typed, material, &covers))
            .transpose()?;
        let mut screen = Screen::new(material, &covers, ceiling);
        if let Some(name) = &model.case().frame().alternative
            && screen.withholds_alternative(name)
        {
            refuse!("the alternative {} concerns what is withheld", quote(name);
                "write out the main assessment, or allow a higher marking");
        }

        let mut markings = IndexSet::new();
        let mut withheld = Withheld::default();
        let mut case = screen.current(model, output, &mut markings, &mut withheld);
        let trail = material
            .history
            .filter(|_| output.is_brief())
            .map(|(history, record)| {
                Trail::of(history, record, model, output, &mut screen, &mut markings)
            })
            .transpose()?;
        withheld.records = trail.as_ref().map_or(0, Trail::records_withheld);

        let mut frame = case.frame().clone();
        markings.insert(present.frame().classification.clone());
        markings.extend(frame.own_markings().map(str::to_owned));
        let lost_notes = frame.notes.is_empty() && !model.case().frame().notes.is_empty();
        withheld.notes = usize::from(lost_notes && output != Output::Worksheet);
        let lost_conclusion =
            frame.conclusion.is_none() && model.case().frame().conclusion.is_some();
        withheld.conclusions = usize::from(lost_conclusion && output != Output::Worksheet);
        frame.classification =
            marking::banner(&frame.classification, markings.iter().map(String::as_str));
        frame.withheld = up_to.and_then(|typed| withheld.notice(typed.trim(), output));
        if let Some(notice) = frame.withheld.as_ref().filter(|_| output == Output::Export) {
            frame.notes = format!("{notice} {}", frame.notes).trim_end().into();
        }
        if output.is_brief() {
            frame.panel = Arc::new(frame.panel.without_lone_answers());
        }
        let mut notes = Vec::from_iter(frame.withheld.clone());
        if output == Output::Export && screen.uses_aliases() {
            notes.push("sources go by their aliases, and only the case has their names".to_owned());
        }
        if matches!(output, Output::FullBrief | Output::Export) {
            notes.extend(screen.note_on_provenance());
        }
        case = case.reframed(frame);
        notes.extend(remnants::warnings(
            screen.name_parts(),
            &case,
            trail.as_ref(),
        ));
        Ok(Self {
            model: Model::near(case, model.as_of(), Some(model)),
            trail,
            output,
            stand_ins: withheld.stand_ins,
            notes,
        })
    }

    pub fn banner(&self) -> &str {
        &self.model.case().frame().classification
    }
}

/// Reads the highest marking allowed. Refuses one that looks mistyped, or that the question itself
/// is above.
fn ceiling(typed: &str, material: Material, covers: &Covers) -> Result<Marking> {
    const EXAMPLES: &str =
        "give one such as UNCLASSIFIED, S//NF, OFFICIAL, NATO SECRET or TLP:AMBER";
    if typed.trim().is_empty() {
        refuse!("the highest marking to include is blank"; "{EXAMPLES}");
    }
    let ceiling = Marking::parse(typed);
    let in_use: Vec<Marking> = covers.ever().map(Marking::parse).collect();
    for unranked in ceiling.unranked() {
        if !in_use
            .iter()
            .flat_map(Marking::unranked)
            .any(|it| it == unranked)
        {
            refuse!("{} is on no ladder, and nothing in the case is so marked", quote(unranked);
                "{EXAMPLES}");
        }
    }
    for case in [material.present, material.model.case()] {
        let frame = case.frame();
        let own = &frame.question_marking();
        if !ceiling.covers(&Marking::parse(own)) {
            refuse!(
                "the case itself is marked {own}, so its question cannot go out at {}", typed.trim();
                "allow {}, or mark the case only as high as its question, hypotheses, notes and \
                 unmarked items need: the banner rises to the other items by itself",
                quote(&marking::banner(typed.trim(), [own.as_str()]))
            );
        }
    }
    Ok(ceiling)
}

/// What an output would have held, but for its ceiling.
#[derive(Debug, Default)]
struct Withheld {
    items: usize,
    /// How many of those count in the case's estimate.
    counted: usize,
    stand_ins: BTreeSet<ItemId>,
    notes: usize,
    conclusions: usize,
    alternatives: usize,
    records: usize,
}

impl Withheld {
    /// It names the ceiling, and never the markings above it, which may be secrets themselves.
    fn notice(&self, ceiling: &str, output: Output) -> Option<String> {
        let kinds = [
            (self.items, "item"),
            (self.notes, "case note"),
            (self.conclusions, "conclusion"),
            (self.alternatives, "alternative"),
            (self.records, "record"),
        ];
        let kinds = kinds.into_iter().filter(|&(number, _)| number > 0);
        let what = crate::text::list(kinds.map(|(number, noun)| count(number, noun)));
        if what.is_empty() {
            return None;
        }
        let estimate = match output {
            _ if self.counted == 0 => "The estimate does not use what is withheld.",
            Output::Brief | Output::FullBrief | Output::Slide => {
                "The estimate uses withheld evidence."
            }
            Output::Export => {
                "The case's own estimate uses withheld evidence; one worked out from this file \
                 does not, and may differ."
            }
            Output::Worksheet => "The case's own estimate uses withheld evidence.",
        };
        Some(format!(
            "Withheld, as not releasable at {ceiling}: {what}. {estimate}"
        ))
    }
}
