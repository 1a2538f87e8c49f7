//! Removing words from every record that holds them.
//!
//! A rewritten record keeps the hash that it had, so the chain after it and every head hash that
//! was handed out still stand. The record of the redaction vouches for the rewritten lines.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use memchr::memmem;

use super::chain::Chain;
use super::history::{Entry, History};
use super::record::{Act, Hash, Record, Redaction};
use super::transcript::{Signature, Transcript};
use crate::case::{Delta, Eraser, Fate, ItemId, Judgment, REDACTED, Submission, Words};
use crate::{Error, Result, refuse};

/// Shorter wordings, such as "none", are too likely to be someone else's words as well.
const DISTINCTIVE: usize = 8;

/// What a redaction did.
#[derive(Debug)]
pub struct Erased {
    /// How many records were rewritten.
    pub records: usize,
    /// The records that hold some of the same words as part of something else.
    pub elsewhere: Vec<usize>,
    wordings: IndexSet<String>,
}

impl Erased {
    /// Whether a file may hold some of the words, even cut short.
    pub fn shows_in(&self, bytes: &[u8]) -> bool {
        let holds = |text: &str| {
            memmem::find(bytes, text.as_bytes()).is_some()
                || memmem::find(bytes, as_stored(text).as_bytes()).is_some()
        };
        self.wordings.iter().any(|wording| {
            let start: String = wording.chars().take(DISTINCTIVE).collect();
            let mut words = wording.split_whitespace();
            holds(&start) || words.any(|word| word.len() >= DISTINCTIVE && holds(word))
        })
    }

    /// The bytes without any whole wording, if they held one.
    pub fn blanked(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut blanked = bytes.to_vec();
        for wording in &self.wordings {
            // A short one is looked for with its quotation marks.
            let mark = if wording.len() < DISTINCTIVE {
                "\""
            } else {
                ""
            };
            let stored = format!("{mark}{}{mark}", as_stored(wording));
            for at in memmem::find_iter(bytes, &stored) {
                blanked[at + mark.len()..at + stored.len() - mark.len()].fill(b'#');
            }
        }
        (blanked != bytes).then_some(blanked)
    }

    fn distinctive(&self) -> impl Iterator<Item = &String> {
        let wordings = self.wordings.iter();
        wordings.filter(|wording| wording.len() >= DISTINCTIVE)
    }
}

/// Text as it stands between the quotation marks in a record.
fn as_stored(text: &str) -> String {
    let quoted = ron::to_string(text).unwrap_or_default();
    let inside = quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inside.unwrap_or(text).to_owned()
}

impl Transcript {
    /// For an item, this removes every wording of it, its rationale and notes, and the reasons that
    /// were given for changes to it alone.
    pub fn redact(&mut self, words: Words, signature: Signature) -> Result<Erased> {
        let history = self.history();
        let mut submissions = Vec::new();
        match words {
            Words::Item(id) if id >= history.case().next_id() => {
                history.case().item(id)?;
            }
            Words::Item(id) => submissions = submissions_of(history, id),
            Words::Reason(n) => {
                history.entry(n)?;
            }
            Words::Notes | Words::Conclusion => {}
        }
        let chain = Chain::of(self.bytes())?;
        let entries = self.history().entries();
        let mut eraser = Eraser::new(words, submissions);
        let mut records = Vec::with_capacity(entries.len());
        for (link, entry) in chain.links.iter().zip(entries) {
            let mut record = Record::read(link.line)?;
            let is_changed = erase(&mut record, entry, words, &mut eraser);
            records.push((record, is_changed));
        }
        let mut erased = Erased {
            records: 0,
            elsewhere: Vec::new(),
            wordings: eraser.removed,
        };
        if signature.origin.is_none() && erased.wordings.is_empty() {
            refuse!("there are no words to remove from {words}");
        }
        let is_quoted = |wording: &String| signature.reason.contains(wording);
        if signature.origin.is_none() && erased.distinctive().any(is_quoted) {
            refuse!("the reason repeats the words that are to be removed";
                "say why without them");
        }

        let stored: Vec<String> = erased.distinctive().map(|it| as_stored(it)).collect();
        let mut bytes = Vec::with_capacity(self.bytes().len());
        let mut rewritten = Vec::new();
        let mut previous = None;
        for (link, (mut record, mut is_changed)) in chain.links.iter().zip(records) {
            for wording in erased.distinctive() {
                is_changed |= record.reason.contains(wording);
                record.reason = record.reason.replace(wording, REDACTED);
            }
            let start = bytes.len();
            let n = record.n;
            if is_changed {
                rewritten.push((n, record.rewrite(previous, link.hash, &mut bytes)?));
            } else {
                bytes.extend_from_slice(link.line);
                bytes.push(b'\n');
            }
            let holds = |words: &String| memmem::find(&bytes[start..], words.as_bytes()).is_some();
            if stored.iter().any(holds) {
                erased.elsewhere.push(n);
            }
            previous = Some(link.hash);
        }
        erased.records = rewritten.len();
        self.replace_with(bytes, words, rewritten, signature)?;
        Ok(erased)
    }

    /// The redaction's own record is made on the old history, whose estimates are the same, and the
    /// whole is then replayed, which also proves that it still opens.
    fn replace_with(
        &mut self,
        mut bytes: Vec<u8>,
        of: Words,
        rewritten: Vec<(usize, Hash)>,
        signature: Signature,
    ) -> Result<()> {
        let end = self.bytes().len();
        self.append(signature, Act::Redact(Redaction { of, rewritten }.into()))?;
        bytes.extend_from_slice(&self.bytes()[end..]);
        let unsound = |error: Error| error.at(format!("{of} cannot be redacted"));
        *self = Self::of(bytes, Path::new("the result")).map_err(unsound)?;
        Ok(())
    }
}

/// True if the record is now different.
fn erase(record: &mut Record, entry: &Entry, words: Words, eraser: &mut Eraser) -> bool {
    let before = (record.act.clone(), record.reason.clone());
    match &mut record.act {
        Act::Open(frame) => eraser.erase_in_frame(Arc::make_mut(frame)),
        Act::Do(change) => eraser.erase(change, entry.delta.first_free),
        Act::Merge(merge) => {
            eraser.erase_in_judgments(&mut merge.settled);
            eraser.erase_in_judgments(&mut merge.rest);
        }
        Act::Undo(_) | Act::Redo(_) | Act::Redact(_) | Act::Lost(_) => {}
    }
    let is_about_it = match words {
        Words::Item(id) => is_about_one_item(&entry.delta, id),
        Words::Reason(n) => n == entry.n,
        Words::Notes | Words::Conclusion => false,
    };
    if is_about_it {
        eraser.replace(&mut record.reason, REDACTED);
    }
    before.0 != record.act || before.1 != record.reason
}

/// Whether a change touched this item and no other, or set aside or reopened a finding on it alone.
fn is_about_one_item(delta: &Delta, id: ItemId) -> bool {
    if !delta.items.is_empty() {
        return delta.items.iter().all(|item| item.id == id);
    }
    if delta.before.dismissals == delta.after.dismissals {
        return false;
    }
    let writes = delta.writes();
    matches!(&writes[..], [Judgment::Dismissed(finding, _)] if finding.items() == [id])
}

/// The submissions that were ever accepted as the item, or merged with it.
fn submissions_of(history: &History, id: ItemId) -> Vec<Arc<Submission>> {
    let mut found: Vec<Arc<Submission>> = Vec::new();
    for entry in history.entries() {
        let earlier = &entry.delta.before.panel.submissions;
        for sent in entry.delta.after.panel.submissions.changed_since(earlier) {
            let is_its = sent.fate == Fate::Accepted(id) || sent.fate == Fate::Merged(id);
            if is_its && !found.contains(sent) {
                found.push(sent.clone());
            }
        }
    }
    found
}
