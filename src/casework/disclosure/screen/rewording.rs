//! Items and frames as they are written for others: every word in them passes through here.

use std::sync::Arc;

use foldhash::HashMap;

use super::Screen;
use crate::case::{
    Basis, Change, Conclusion, Edit, Field, Frame, HypId, Item, ItemId, ItemWordsMut, Name, Named,
    Panel, Prob, Return, SharedList, SharedMap, Source, Submission, Wording, marking,
    never_an_override,
};
use crate::exchange::naming::Names;

pub const WITHHELD: &str = "Withheld";

/// What was made of each shared value, by its address, so that copies go on sharing. Holding the
/// original keeps its address from being used again.
type Made<T> = HashMap<usize, (Arc<T>, Arc<T>)>;

#[derive(Debug, Default)]
pub struct Copies {
    items: HashMap<(ItemId, usize), (Arc<Item>, Arc<Item>)>,
    frames: Made<Frame>,
    panels: Made<Panel>,
    notes: Latest<Arc<str>>,
    sources: Latest<SharedMap<Name, Source>>,
    clusters: Latest<SharedMap<Name, Prob>>,
    origins: Latest<SharedMap<Name, Name>>,
    assumptions: Latest<SharedMap<Name, Prob>>,
    alternatives: Latest<SharedMap<Name, Vec<Change>>>,
    marks: Latest<SharedMap<Name, usize>>,
    returns: Latest<SharedList<Arc<Return>>>,
    submissions: Latest<SharedList<Arc<Submission>>>,
}

/// The version of a collection that was last reworded, and what was made of it. The next record's
/// differs little, and so costs little.
#[derive(Debug, Default)]
struct Latest<Collection> {
    original: Collection,
    copy: Collection,
}

impl<T: Clone> Latest<SharedMap<Name, T>> {
    fn reword(
        &mut self,
        map: &SharedMap<Name, T>,
        entry: impl FnMut(&Name, &T) -> Option<(Name, T)>,
    ) -> SharedMap<Name, T> {
        self.copy.follow(&self.original, map, entry);
        self.original = map.clone();
        self.copy.clone()
    }

    fn rename(
        &mut self,
        map: &SharedMap<Name, T>,
        kind: Named,
        names: &mut Names,
    ) -> SharedMap<Name, T> {
        self.reword(map, |name, value| {
            Some((names.of(kind, name), value.clone()))
        })
    }
}

impl<T> Latest<SharedList<Arc<T>>> {
    fn reword(
        &mut self,
        list: &SharedList<Arc<T>>,
        member: impl Fn(&Arc<T>) -> Arc<T>,
    ) -> SharedList<Arc<T>> {
        self.copy.follow(&self.original, list, member);
        self.original = list.clone();
        self.copy.clone()
    }
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

/// An item that weighs the same, and says only `text`.
pub fn stand_in(item: &Item, text: &str) -> Item {
    let mut blank = item.clone();
    for (_, words) in blank.words_mut() {
        words.clear();
    }
    text.clone_into(&mut blank.text);
    blank.classification.clear();
    blank
}

impl Screen<'_> {
    pub fn text(&self, text: &str) -> String {
        self.names.text(text)
    }

    /// A rationale, a note or a reason.
    pub fn remark(&self, text: &str) -> String {
        self.text(&self.quotations.out_of_remark(text))
    }

    fn report(&self, text: &str) -> String {
        self.text(&self.quotations.out_of_report(text))
    }

    fn once<T>(
        &mut self,
        made: fn(&mut Copies) -> &mut Made<T>,
        original: &Arc<T>,
        make: impl FnOnce(&mut Self, &T) -> T,
    ) -> Arc<T> {
        if let Some((_, copy)) = made(&mut self.copies).get(&address(original)) {
            return copy.clone();
        }
        let copy = Arc::new(make(self, original));
        made(&mut self.copies).insert(address(original), (original.clone(), copy.clone()));
        copy
    }

    /// A version of an item under the marking that covers it, or else its stand-in.
    pub fn item(&mut self, id: ItemId, item: &Arc<Item>) -> Arc<Item> {
        let own = &item.classification;
        // A marking typed among its words shows there, unless the field says something lower.
        let is_typed = |marking| own.is_empty() && item.markings().any(|it| it == marking);
        let is_marked_enough = self.markings(id, item).all(|it| it == own || is_typed(it));
        if is_marked_enough && self.names.change_nothing() {
            return item.clone();
        }
        let key = (id, address(item));
        if let Some((_, copy)) = self.copies.items.get(&key) {
            return copy.clone();
        }
        let mut copy = if self.withholds(id, item) {
            stand_in(item, WITHHELD)
        } else {
            Item::clone(item)
        };
        if !is_marked_enough && !self.withholds(id, item) {
            copy.classification = marking::banner(own, self.markings(id, item));
        }
        for (field, words) in copy.words_mut() {
            self.reword(field, words);
        }
        if self.untraceable.contains(&id) {
            copy.clear_provenance();
        }
        if copy == **item {
            return item.clone();
        }
        let copy = Arc::new(copy);
        self.copies.items.insert(key, (item.clone(), copy.clone()));
        copy
    }

    fn optional(&mut self, kind: Named, name: Option<&Name>) -> Option<Name> {
        name.map(|name| self.names.of(kind, name))
    }

    fn reword(&mut self, field: Field, words: ItemWordsMut) {
        match words {
            ItemWordsMut::Prose(text) if field == Field::Text => *text = self.report(text),
            ItemWordsMut::Prose(text) => *text = self.remark(text),
            ItemWordsMut::Sensors(readings) => {
                for reading in readings {
                    // Semicolons separate the readings in a sheet's cell.
                    reading.sensor = self.text(&reading.sensor).replace(';', ",");
                }
            }
            ItemWordsMut::Names(kind, names) => {
                for name in names {
                    *name = self.names.of(kind, name);
                }
            }
            // An address would no longer lead anywhere, so it goes out whole or not at all.
            ItemWordsMut::Links(_) | ItemWordsMut::Files(_) => {}
        }
    }

    fn basis(&self, basis: &Basis) -> Box<Basis> {
        Box::new(Basis {
            from: self.text(&basis.from),
            ..basis.clone()
        })
    }

    /// As [`Self::frame`], for one that many records may share.
    pub fn shared_frame(&mut self, frame: &Arc<Frame>) -> Arc<Frame> {
        if self.names.change_nothing() {
            return frame.clone();
        }
        self.once(|copies| &mut copies.frames, frame, Self::frame)
    }

    pub fn frame(&mut self, frame: &Frame) -> Frame {
        let mut copy = frame.clone();
        if self.names.change_nothing() {
            return copy;
        }
        copy.question = self.text(&frame.question);
        copy.notes = self.case_notes(&frame.notes);

        if self.withholds_text(&frame.question) {
            WITHHELD.clone_into(&mut copy.question);
        }
        if self.is_above(&frame.classification) {
            WITHHELD.clone_into(&mut copy.question);
            copy.notes = Arc::default();
            copy.classification.clear();
        }
        copy.conclusion = self.conclusion(frame);
        for id in (0..frame.hypotheses.0.len()).map(HypId) {
            let hypothesis = &mut copy.hypotheses[id];
            hypothesis.name = self.names.of(Named::Hypothesis, &hypothesis.name);
            let label = hypothesis.label.as_ref();
            hypothesis.label = label.map(|label| self.names.of(Named::Hypothesis, label));
            hypothesis.basis = hypothesis.basis.as_ref().map(|basis| self.basis(basis));
        }
        self.rename_within(&mut copy);
        copy.alternatives = self.alternatives(frame);
        copy.alternative = self.optional(Named::Alternative, frame.alternative.as_ref());
        copy.panel = self.once(|it| &mut it.panels, &frame.panel, Self::panel);
        copy.wording = frame.wording.as_ref().map(|wording| {
            Arc::new(Wording {
                population: self.text(&wording.population),
                are: self.text(&wording.are),
                show: self.text(&wording.show),
            })
        });
        copy
    }

    fn case_notes(&mut self, notes: &Arc<str>) -> Arc<str> {
        if self.copies.notes.original != *notes {
            let copy = if self.withholds_text(notes) {
                Arc::default()
            } else {
                self.remark(notes).into()
            };
            self.copies.notes = Latest {
                original: notes.clone(),
                copy,
            };
        }
        self.copies.notes.copy.clone()
    }

    fn conclusion(&self, frame: &Frame) -> Option<Arc<Conclusion>> {
        if self.withholds_conclusion(frame) {
            return None;
        }
        let mut conclusion = frame.conclusion.as_deref()?.clone();
        for text in conclusion.texts_mut() {
            *text = self.remark(text);
        }
        Some(Arc::new(conclusion))
    }

    /// Renames a frame's sources, clusters, assumptions and marks.
    fn rename_within(&mut self, frame: &mut Frame) {
        let Self { copies, names, .. } = self;
        frame.sources = copies.sources.reword(&frame.sources, |name, source| {
            let mut source = source.clone();
            source.alias = None;
            Some((names.of(Named::Source, name), source))
        });
        frame.clusters = copies
            .clusters
            .rename(&frame.clusters, Named::Cluster, names);
        frame.assumptions = copies
            .assumptions
            .rename(&frame.assumptions, Named::Assumption, names);
        frame.marks = copies.marks.rename(&frame.marks, Named::Point, names);
        frame.origins = copies.origins.reword(&frame.origins, |cluster, source| {
            Some((
                names.of(Named::Cluster, cluster),
                names.of(Named::Source, source),
            ))
        });
    }

    /// No output gives a member's reasons or address, or a submission's words.
    fn panel(&mut self, panel: &Panel) -> Panel {
        let returns = self.copies.returns.reword(&panel.returns, |sent| {
            let mut copy = sent.clone();
            if !sent.reasons.is_empty() || sent.address.is_some() {
                let copy = Arc::make_mut(&mut copy);
                copy.reasons.clear();
                copy.address = None;
            }
            copy
        });
        let submissions = self.copies.submissions.reword(&panel.submissions, |sent| {
            Arc::new(Submission {
                member: sent.member.clone(),
                item: Item::new(WITHHELD, sent.item.date.clone()),
                fate: sent.fate,
            })
        });
        Panel {
            returns,
            submissions,
            former: panel.former.clone(),
        }
    }

    fn alternatives(&mut self, frame: &Frame) -> SharedMap<Name, Vec<Change>> {
        let mut latest = std::mem::take(&mut self.copies.alternatives);
        let alternatives = latest.reword(&frame.alternatives, |name, overrides| {
            if self.withholds_alternative(name) || self.withholds_any(overrides) {
                return None;
            }
            let overrides = overrides.iter().map(|it| self.overriding(it)).collect();
            Some((self.names.of(Named::Alternative, name), overrides))
        });
        self.copies.alternatives = latest;
        alternatives
    }

    fn overriding(&mut self, change: &Change) -> Change {
        match change {
            Change::Many(changes) => {
                Change::Many(changes.iter().map(|it| self.overriding(it)).collect())
            }
            Change::Revise(id, edits) => {
                let mut edits: Vec<Edit> = edits.iter().map(|it| self.edit(it)).collect();
                if self.untraceable.contains(id) {
                    edits.retain(|it| !matches!(it, Edit::Links(_) | Edit::Files(_)));
                }
                Change::Revise(*id, edits)
            }
            Change::Basis(id, Some(basis)) => Change::Basis(*id, Some(self.basis(basis))),
            Change::Source(name, edits) => {
                Change::Source(self.names.of(Named::Source, name), edits.clone())
            }
            Change::Cluster(name, overlap) => {
                Change::Cluster(self.names.of(Named::Cluster, name), overlap.clone())
            }
            Change::Origin(cluster, source) => Change::Origin(
                self.names.of(Named::Cluster, cluster),
                self.optional(Named::Source, source.as_ref()),
            ),
            Change::Assumption(name, holds) => {
                Change::Assumption(self.names.of(Named::Assumption, name), holds.clone())
            }
            Change::Retract(_)
            | Change::Restore(_)
            | Change::HalfLife(_)
            | Change::Grades(_)
            | Change::Prior(..)
            | Change::Basis(_, None)
            | Change::Window(..)
            | never_an_override!() => change.clone(),
        }
    }

    fn edit(&mut self, edit: &Edit) -> Edit {
        let mut copy = edit.clone();
        if let Some((field, words)) = edit.field().zip(copy.words_mut()) {
            self.reword(field, words);
        }
        copy
    }
}
