//! Putting the names back into a file that was written for others.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use crate::case::{Case, Frame, Item, ItemId, ItemWordsMut, Name, Named, SharedMap};
use crate::exchange::naming::{Aliases, QUOTATION, WITHHELD_SOURCE};
use crate::exchange::{Incoming, Label};
use crate::journal::History;

/// The file as the case would have written it for itself.
pub fn undo<'a>(history: &History, incoming: &'a Incoming) -> Cow<'a, Incoming> {
    let mut incoming = Cow::Borrowed(incoming);
    for aliases in Aliases::ever_in(history) {
        let reversal = Reversal::of(history, &aliases);
        let file = incoming.to_mut();
        reversal.frame(&mut file.frame, history.case().frame());
        for (index, row) in file.rows.iter_mut().enumerate() {
            let (id, is_ours) = match row.label {
                Some(Label::Ours(id)) => (id, true),
                _ => (ItemId::at(index), false),
            };
            let row = Arc::make_mut(&mut row.item);
            let called = row.source.clone();
            reversal.item(row, id);
            if let Some(own) = history.case().get(id)
                && (is_ours || row.source != called)
                && row.source == own.source
                && row.date.period() == own.date.period()
                && aliases.are_betrayed_by(own, history.case().frame())
            {
                add_to_unseen(&mut row.links, &own.links);
                add_to_unseen(&mut row.files, &own.files);
            }
        }
    }
    restore_withheld(history.case(), &mut incoming);
    incoming
}

/// Whoever filled in a cell that went out blank did not mean to replace what they never saw.
fn add_to_unseen<T: Clone + PartialEq>(in_file: &mut Box<[T]>, unseen: &[T]) {
    if !in_file.is_empty() {
        let added = in_file.iter().filter(|it| !unseen.contains(it));
        *in_file = unseen.iter().chain(added).cloned().collect();
    }
}

/// Its prose, and then its sensors' names.
fn texts(item: &Item) -> impl Iterator<Item = &str> {
    let sensors = item.readings.iter().map(|reading| &*reading.sensor);
    item.prose().chain(sensors)
}

/// In the order of [`texts`].
fn texts_mut(item: &mut Item) -> impl Iterator<Item = &mut String> {
    let mut prose = Vec::new();
    let mut sensors = Vec::new();
    for (_, words) in item.words_mut() {
        match words {
            ItemWordsMut::Prose(text) => prose.push(text),
            ItemWordsMut::Sensors(all) => sensors.extend(all.iter_mut().map(|it| &mut it.sensor)),
            ItemWordsMut::Links(_) | ItemWordsMut::Files(_) | ItemWordsMut::Names(..) => {}
        }
    }
    prose.into_iter().chain(sensors)
}

struct Reversal<'a> {
    aliases: &'a Aliases,
    /// Each item's versions, the latest first.
    versions: HashMap<ItemId, Vec<&'a Item>>,
    /// Each text that the case has had, by how it is written for others.
    originals: HashMap<Cow<'a, str>, &'a str>,
}

impl<'a> Reversal<'a> {
    fn of(history: &'a History, aliases: &'a Aliases) -> Self {
        let changes = history.entries().iter().rev();
        let changes = changes.flat_map(|entry| &entry.delta.items);
        let mut versions: HashMap<ItemId, Vec<&Item>> = HashMap::default();
        let mut originals = HashMap::default();
        for change in changes {
            let Some(item) = change.after.as_deref() else {
                continue;
            };
            versions.entry(change.id).or_default().push(item);
            for text in texts(item) {
                originals.entry(aliases.text(text)).or_insert(text);
            }
        }
        Self {
            aliases,
            versions,
            originals,
        }
    }

    fn name(&self, kind: Named, name: &mut Name) {
        *name = self.aliases.original(kind, name).clone();
    }

    fn keyed<T: Clone>(&self, kind: Named, map: &mut SharedMap<Name, T>) {
        let entry =
            |(name, value): (&Name, &T)| (self.aliases.original(kind, name).clone(), value.clone());
        *map = map.iter().map(entry).collect();
    }

    fn frame(&self, file: &mut Frame, own: &Frame) {
        if file.question == self.aliases.text(&own.question) {
            file.question.clone_from(&own.question);
        }
        if let Some((theirs, ours)) = file.conclusion.as_mut().zip(own.conclusion.as_ref()) {
            let texts = Arc::make_mut(theirs).texts_mut();
            for (text, own) in texts.into_iter().zip(ours.texts()) {
                if *text == self.aliases.text(own) {
                    own.clone_into(text);
                }
            }
        }
        for hypothesis in &mut file.hypotheses.0 {
            self.name(Named::Hypothesis, &mut hypothesis.name);
            let twin = own.hypotheses.find(&hypothesis.name).ok();
            if let Some(own) = twin.and_then(|id| own.hypotheses[id].basis.as_ref())
                && let Some(basis) = &mut hypothesis.basis
                && basis.from == self.aliases.text(&own.from)
            {
                basis.from.clone_from(&own.from);
            }
        }
        self.keyed(Named::Source, &mut file.sources);
        self.keyed(Named::Cluster, &mut file.clusters);
        self.keyed(Named::Cluster, &mut file.origins);
        self.keyed(Named::Assumption, &mut file.assumptions);
        self.keyed(Named::Alternative, &mut file.alternatives);
        file.origins
            .edit_all(|origin| self.name(Named::Source, origin));
    }

    /// `id` is the item that the row's ID or its place suggests.
    fn item(&self, row: &mut Item, id: ItemId) {
        let versions = self.versions.get(&id).map_or(&[][..], Vec::as_slice);
        let is_like = |it: &&&Item| {
            it.date.period() == row.date.period() || self.aliases.text(&it.text) == row.text
        };
        let versions: Vec<&Item> = versions.iter().filter(is_like).copied().collect();
        if let Some(source) = &mut row.source {
            // Those who share an alias are numbered otherwise where some of them are withheld.
            let own = versions.first().and_then(|it| it.source.as_ref());
            match own.filter(|own| self.aliases.may_call(own, source)) {
                Some(own) => source.clone_from(own),
                None => self.name(Named::Source, source),
            }
        }
        for (_, words) in row.words_mut() {
            if let ItemWordsMut::Names(kind, names) = words
                && kind != Named::Source
            {
                for name in names {
                    self.name(kind, name);
                }
            }
        }
        for (place, text) in texts_mut(row).enumerate() {
            let had = versions.iter().filter_map(|it| texts(it).nth(place));
            *text = self.text(text, &had.collect::<Vec<_>>());
        }
    }

    /// `had` holds what the item has had in this text's place.
    fn text(&self, text: &str, had: &[&str]) -> String {
        let own = had.iter().find(|own| self.aliases.text(own) == text);
        if let Some(&original) = own.or(self.originals.get(text)) {
            return original.to_owned();
        }
        // It was edited. An alias is ordinary words too, so only those that we wrote are put back.
        let mut restored = String::new();
        let mut rest = text;
        let replaced = had.first().map(|own| self.aliases.replaced_in(own));
        for (name, alias) in replaced.unwrap_or_default() {
            if let Some((before, after)) = rest.split_once(&alias) {
                restored.extend([before, &name]);
                rest = after;
            }
        }
        restored + rest
    }
}

/// A text from which something was withheld never replaces the whole one.
fn restore_withheld(case: &Case, incoming: &mut Cow<Incoming>) {
    let has_gap = |text: &str| text.contains(QUOTATION) || text.contains(WITHHELD_SOURCE);
    if !incoming.rows.iter().any(|it| texts(&it.item).any(has_gap)) {
        return;
    }
    let mut by_occasion: HashMap<_, Vec<&Item>> = HashMap::default();
    for (_, item) in case.items() {
        let occasion = (item.date.period(), item.source.clone());
        by_occasion.entry(occasion).or_default().push(item);
    }
    for row in &mut incoming.to_mut().rows {
        let named = match row.label {
            Some(Label::Ours(id)) => case.get(id),
            _ => None,
        };
        let alike = by_occasion.get(&(row.item.date.period(), row.item.source.clone()));
        for (place, text) in texts_mut(Arc::make_mut(&mut row.item)).enumerate() {
            if !has_gap(text) {
                continue;
            }
            let items = named.iter().chain(alike.into_iter().flatten());
            let mut wholes = items.filter_map(|item| texts(item).nth(place));
            if let Some(whole) = wholes.find(|whole| fills_gaps(whole, text)) {
                whole.clone_into(text);
            }
        }
    }
}

fn fills_gaps(whole: &str, gapped: &str) -> bool {
    let gapped = gapped.replace(WITHHELD_SOURCE, QUOTATION);
    let mut rest = whole;
    for piece in gapped.split(QUOTATION) {
        // The number of a second withheld source is part of the gap.
        let piece = piece.trim_start_matches(|c: char| c.is_ascii_digit() || " ()".contains(c));
        match rest.split_once(piece) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    !whole.is_empty()
}
