//! Copying an item to another case. What was observed goes, and what it means stays behind.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::attachments::CaseFolder;
use super::disclosure::Covers;
use super::grading::judged_source;
use crate::case::{Case, Change, Grade, Item, ItemId, Name, Named, REDACTED, Source, marking};
use crate::exchange::naming::{self, Mentions};
use crate::inference::Model;
use crate::journal::{self, History, Journal, Stamp};
use crate::{Result, files, refuse};

/// As many digits of a head hash as `verify --head` needs.
const HEAD_DIGITS: usize = 12;

/// An item that is ready to be copied, with all that it needs of its case.
#[derive(Clone, Debug)]
pub struct Parcel {
    item: Item,
    case_file: PathBuf,
    /// Its own source, and the others with an alias that its words name.
    sources: Vec<(Name, Source)>,
    /// Every text and date that it has had, by which an earlier copy is known.
    versions: Vec<Arc<Item>>,
    /// Where it comes from, for the other case's trail.
    origin: String,
}

/// Why a copy waits for the user's word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    /// The other case has it already, or had it and redacted it.
    Duplicate(ItemId),
    /// The other case holds nothing so highly marked, and its readers may not be cleared for it.
    AboveItsBanner { marking: String, banner: String },
}

/// The objections that the user has overruled.
#[derive(Clone, Copy, Debug, Default)]
pub struct Consent {
    pub to_duplicate: bool,
    pub to_raise_banner: bool,
}

#[derive(Debug)]
pub enum Delivery {
    /// Nothing has changed.
    Held(Objection),
    Copied {
        id: ItemId,
        model: Box<Model>,
        notes: Vec<String>,
    },
}

/// Refuses what is not a case file before anything tries to read it.
pub fn check_destination(path: &Path) -> Result<()> {
    if path.exists() && !(path.is_file() && journal::is_case_file(path)) {
        refuse!("{} is not a case file", path.display(); "name a .case file");
    }
    Ok(())
}

/// Each version of an item that a history has held.
fn versions_in(history: &History) -> impl Iterator<Item = (ItemId, &Arc<Item>)> {
    let changes = history.entries().iter().flat_map(|it| &it.delta.items);
    changes.filter_map(|change| Some((change.id, change.after.as_ref()?)))
}

/// The names of the sources that have an alias.
fn aliased(case: &Case) -> impl Iterator<Item = (&Name, &Source)> {
    let sources = case.frame().sources.iter();
    sources.filter(|(_, source)| source.alias.is_some())
}

/// Whether a text names a source, in whole or by a distinctive part.
fn names(text: &str, source: &Name) -> bool {
    let mut mentions = Mentions::default();
    for name in naming::distinctive(source).into_iter().chain([&**source]) {
        mentions.insert(name, "");
    }
    mentions.run_into(text)
}

/// A file is often named after its question, so a marked case goes by its head hash instead.
fn origin(history: &History, case_file: &Path, id: ItemId) -> String {
    let case = history.case();
    let name = files::name_of(case_file);
    let mut markings = case.frame().own_markings();
    if markings.all(|it| marking::covers("", it)) && !aliased(case).any(|it| names(&name, it.0)) {
        return format!("copied from {id} of {name}");
    }
    match history.last().hash.map(|hash| hash.to_string()) {
        Some(head) => format!("copied from {id} of the case whose head was {head:.HEAD_DIGITS$}"),
        None => format!("copied from {id} of another case"),
    }
}

impl Parcel {
    pub fn of(history: &History, case_file: &Path, id: ItemId) -> Result<Self> {
        let case = history.case();
        let original = case.item(id)?;
        if original.text == REDACTED {
            refuse!("{id} was redacted, so there is nothing of it to copy");
        }
        if original.retracted {
            refuse!("{id} is retracted, and a copy would not say why"; "restore it first");
        }
        let covered = Covers::of(case, Some(history)).copy_of(id, original);
        let mut classification = covered.effective_marking();
        if original.classification.is_empty() && marking::leading_mark(&original.text).is_none() {
            // Until now it went by its case's marking.
            classification = marking::banner(&case.frame().classification, covered.markings());
        }
        let item = Item {
            classification,
            ..original.observation()
        };

        let mut sources = Vec::new();
        if let Some(name) = &item.source {
            let mut source = case.frame().source(name).clone();
            source.pushes = None;
            source.ruling = None;
            sources.push((name.clone(), source));
        }
        for (name, source) in aliased(case).filter(|it| item.source.as_ref() != Some(it.0)) {
            let sensors = item.readings.iter().map(|it| it.sensor.as_str());
            let mut words = item.provenance().chain(sensors).chain(item.prose());
            if words.any(|text| names(text, name)) {
                let mut only_alias = Source::UNJUDGED;
                only_alias.alias.clone_from(&source.alias);
                sources.push((name.clone(), only_alias));
            }
        }
        let versions = versions_in(history).filter(|&(other, _)| other == id);
        Ok(Self {
            item,
            case_file: case_file.to_owned(),
            sources,
            versions: versions.map(|(_, item)| item.clone()).collect(),
            origin: origin(history, case_file, id),
        })
    }

    /// Adds it to another case as that stands under the lock, in one record.
    pub fn deliver(
        &self,
        journal: &mut Journal,
        (stamp, reason): (&Stamp, &str),
        consent: Consent,
    ) -> Result<Delivery> {
        let path = journal.path().to_owned();
        if same_file::is_same_file(&path, &self.case_file).unwrap_or(false) {
            refuse!("{} is the case that the item is in", path.display(); "name another case");
        }
        let reason = match reason.trim() {
            "" => self.origin.clone(),
            reason => format!("{}: {reason}", self.origin),
        };
        let mut objection = None;
        let mut id = journal.case().next_id();
        let mut notes = Vec::new();
        let model = journal.commit(stamp, &reason, |history| {
            objection = self.objection(history, consent);
            if objection.is_some() {
                return Ok(Change::all([]).into());
            }
            let case = history.case();
            id = case.next_id();
            let mut changes = self.source_changes(case, &mut notes);
            changes.push(Change::Add(self.item_for(case, &path)?.into()));
            Ok(Change::all(changes).into())
        })?;
        match (objection, model.map(Box::new)) {
            (Some(objection), _) => Ok(Delivery::Held(objection)),
            (None, Some(model)) => Ok(Delivery::Copied { id, model, notes }),
            (None, None) => refuse!("{} did not take the item", path.display()),
        }
    }

    fn objection(&self, history: &History, consent: Consent) -> Option<Objection> {
        let case = history.case();
        if !consent.to_duplicate
            && let Some(id) = self.earlier_copy(history)
        {
            return Some(Objection::Duplicate(id));
        }
        let banner = Covers::of(case, Some(history)).banner_over(case, false);
        let marking = self.item.effective_marking();
        let is_borne = consent.to_raise_banner || marking::covers(&banner, &marking);
        (!is_borne).then_some(Objection::AboveItsBanner { marking, banner })
    }

    /// It is known even if either has been reworded since.
    fn earlier_copy(&self, history: &History) -> Option<ItemId> {
        let is_copy = |theirs: &Item| {
            self.versions.iter().any(|ours| {
                let is_redacted = theirs.text == REDACTED && theirs.source == ours.source;
                (is_redacted || theirs.text == ours.text)
                    && theirs.date.period() == ours.date.period()
            })
        };
        let mut held = versions_in(history).filter(|&(id, _)| history.case().get(id).is_some());
        held.find(|(_, item)| is_copy(item)).map(|(id, _)| id)
    }

    /// A source that the case knows keeps its own judgment there, and gains only a missing alias.
    fn source_changes(&self, case: &Case, notes: &mut Vec<String>) -> Vec<Change> {
        let known = sources_known_to(case);
        let mut changes = Vec::new();
        for (name, ours) in &self.sources {
            let theirs = case.frame().source(name);
            let mut new = ours.clone();
            if known.contains(name) {
                new = theirs.clone();
                new.alias = new.alias.or(ours.alias.clone());
                notes.extend(difference(name, ours, theirs));
            }
            let edits = theirs.edits_to(&new);
            if !edits.is_empty() {
                changes.push(Change::Source(name.clone(), edits));
            }
        }
        changes
    }

    fn item_for(&self, case: &Case, case_file: &Path) -> Result<Item> {
        let mut item = self.item.clone();
        let [from, to] = [self.case_file.as_path(), case_file].map(CaseFolder::of);
        for file in &mut item.files {
            *file = to.adopt(file, &from)?;
        }
        // An item's letter would also stand for the source's other reports in that case.
        if judged_source(case, &item).is_some_and(|it| sources_known_to(case).contains(it)) {
            item.grade = item.grade.and_then(Grade::credibility);
        }
        Ok(item)
    }
}

fn sources_known_to(case: &Case) -> HashSet<Name> {
    let used = case.items().flat_map(|(_, item)| naming::used_by(item));
    let all = used.chain(naming::listed_in(case.frame()));
    let sources = all.filter(|(kind, _)| *kind == Named::Source);
    sources.map(|(_, name)| name).collect()
}

/// What the user might otherwise take to have come along.
fn difference(name: &Name, ours: &Source, theirs: &Source) -> Option<String> {
    if theirs.is_burned() {
        return Some(format!("{name} is burned there"));
    }
    let is_judged = ours.grade.is_some() || ours.trust.is_some();
    let judgment = |source: &Source| match (source.grade, &source.trust) {
        (Some(grade), Some(trust)) => format!("graded {grade} and trusted {trust}"),
        (Some(grade), None) => format!("graded {grade}"),
        (None, Some(trust)) => format!("trusted {trust}"),
        (None, None) => "ungraded".to_owned(),
    };
    let [here, there] = [ours, theirs].map(judgment);
    (is_judged && here != there).then(|| format!("{name} stays {there} there, and is {here} here"))
}
