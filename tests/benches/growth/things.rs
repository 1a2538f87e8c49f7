//! What a case can hold. Whatever can be entered a record at a time is, since that costs the most.

use std::sync::Arc;

use deciban::internals::case::{
    Assessment, Change, Decision, Edit, Fate, Grade, Gut, HypId, Item, ItemId, Name, Prob, Return,
    SourceEdit, Submission, Weakness,
};
use jiff::ToSpan;
use jiff::civil::{Date, date};
use serde_json::{Value, json};

use super::draft::Draft;

pub struct Thing {
    pub name: &'static str,
    /// The smaller of the two counts. The larger is ten times this.
    pub from: usize,
    pub grow: fn(&mut Draft, usize),
}

const fn thing(name: &'static str, from: usize, grow: fn(&mut Draft, usize)) -> Thing {
    Thing { name, from, grow }
}

pub const THINGS: &[Thing] = &[
    thing("items", 1000, items),
    thing("hypotheses", 20, hypotheses),
    thing("parts", 19, parts),
    thing("sources", 1000, sources),
    thing("doubted sources", 400, doubted_sources),
    thing("aliases", 1000, aliases),
    thing("clusters", 1000, clusters),
    thing("assumptions", 1000, assumptions),
    thing("premises", 1000, premises),
    thing("retellings", 500, retellings),
    thing("indicators", 1000, indicators),
    thing("alternatives", 100, alternatives),
    thing("overrides", 400, overrides),
    thing("guts", 1000, guts),
    thing("marks", 1000, marks),
    thing("dismissals", 500, dismissals),
    thing("members", 200, members),
    thing("answers", 1000, answers),
    thing("submissions", 500, submissions),
    thing("readings", 10, readings),
    thing("links", 10, links),
    thing("text", 2000, text),
    thing("half-lives", 200, half_lives),
    thing("dates", 200, dates),
    thing("revisions", 2000, revisions),
    thing("undos", 1000, undos),
];

fn name(kind: &str, index: usize) -> Name {
    Name::parse(&format!("{kind} {index}")).unwrap()
}

/// From 30% to 69%, and never the same twice in a row.
fn chance(index: usize) -> Prob {
    Prob::fraction((30 + index * 7 % 40) as f64 / 100.0).unwrap()
}

/// Each index is a day earlier, so that all are before the case's as-of date.
fn day(index: usize) -> Date {
    date(2026, 3, 1) - (index as i64).days()
}

fn revision(item: usize, index: usize) -> Change {
    let edit = Edit::Likelihood(HypId(0), Some(chance(index)));
    Change::Revise(ItemId::at(item), vec![edit])
}

fn rating(member: usize, item: usize) -> Change {
    let mut sent = Return::blank(name("Member", member), 1);
    let likelihoods = [(HypId(0), Some(chance(member + item)))];
    let assessment = Assessment::likelihoods(likelihoods, Some(chance(member)));
    sent.ratings.push((ItemId::at(item), assessment));
    Change::Return(Arc::new(sent))
}

fn items(draft: &mut Draft, count: usize) {
    draft.resize(count, 4);
}

fn hypotheses(draft: &mut Draft, count: usize) {
    draft.resize(200, count);
}

fn parts(draft: &mut Draft, count: usize) {
    draft.resize(200, 4);
    let part = |index| json!({"name": format!("Part {index}")});
    draft.document["hypotheses"][0]["parts"] = (0..count).map(part).collect();
}

fn sources(draft: &mut Draft, count: usize) {
    let grade = SourceEdit::Grade(Some(Grade::parse("B").unwrap()));
    draft.record(count, |index| {
        Change::Source(name("Source", index), vec![grade.clone()])
    });
}

/// Each reported one item.
fn doubted_sources(draft: &mut Draft, count: usize) {
    draft.items_with(count, "source", |index| json!(name("Source", index)));
    draft.record(count, |index| {
        let trust = SourceEdit::Trust(Some(chance(index)));
        Change::Source(name("Source", index), vec![trust])
    });
}

fn aliases(draft: &mut Draft, count: usize) {
    draft.record(count, |index| {
        let alias = SourceEdit::Alias(Some(name("Contact", index)));
        Change::Source(name("Heron", index), vec![alias])
    });
}

/// Each has one item, an overlap and an origin.
fn clusters(draft: &mut Draft, count: usize) {
    draft.items_with(count, "cluster", |index| json!(name("Cluster", index)));
    draft.record(count, |index| {
        Change::Many(vec![
            Change::Cluster(name("Cluster", index), chance(index)),
            Change::Origin(name("Cluster", index), Some(name("Source", index % 20))),
        ])
    });
}

/// They all hold, since only six may be doubted.
fn assumptions(draft: &mut Draft, count: usize) {
    draft.record(count, |index| {
        Change::Assumption(name("Assumption", index), Prob::fraction(1.0).ok())
    });
}

/// Each item rests on an assumption of its own.
fn premises(draft: &mut Draft, count: usize) {
    draft.items_with(count, "rests_on", |index| json!([name("Premise", index)]));
}

/// One ungraded outlet retells each of a doubted source's stories.
fn retellings(draft: &mut Draft, count: usize) {
    draft.items_with(2 * count, "cluster", |index| {
        json!(name("Story", index / 2))
    });
    for index in 0..2 * count {
        let item = &mut draft.document["evidence"][index];
        item["source"] = json!(["Heron", "Press"][index % 2]);
        item["date"] = json!(day(0));
    }
    draft.document["sources"] = json!([{"name": "Heron", "trust": "80%"}]);
}

fn indicators(draft: &mut Draft, count: usize) {
    draft.items_with(count, "outcome", |_| json!("pending"));
}

fn alternatives(draft: &mut Draft, count: usize) {
    draft.record(count, |index| {
        Change::Alternative(name("Cell", index), Some(vec![revision(index % 50, index)]))
    });
}

/// All in one alternative, and each of an item of its own.
fn overrides(draft: &mut Draft, count: usize) {
    draft.resize(count, 4);
    let all: Vec<Change> = (0..count).map(|index| revision(index, index)).collect();
    draft.record(1, |index| {
        Change::Alternative(name("Cell", index), Some(all.clone()))
    });
}

fn guts(draft: &mut Draft, count: usize) {
    let quarter = |id| (HypId(id), Prob::fraction(0.25).unwrap());
    draft.record(count, |index| {
        Change::Gut(Box::new(Gut {
            date: day((count - index) / 30),
            after: Some(ItemId::at(49)),
            shares: (0..4).map(quarter).collect(),
        }))
    });
}

fn marks(draft: &mut Draft, count: usize) {
    draft.record(count, |index| {
        Change::Mark(name("Briefing", index), index + 1)
    });
}

/// Half of them lapse, as their items are revised.
fn dismissals(draft: &mut Draft, count: usize) {
    draft.resize(count, 4);
    draft.record(count, |index| {
        Change::dismiss(Weakness::Stale, [ItemId::at(index)])
    });
    draft.record(count / 2, |index| revision(index * 2, index));
}

/// Each rates five items, one at a time.
fn members(draft: &mut Draft, count: usize) {
    draft.record(count * 5, |index| rating(index / 5, index % 5));
}

/// Twenty members rate the items, one at a time and again and again.
fn answers(draft: &mut Draft, count: usize) {
    draft.record(count, |index| rating(index % 20, index / 20 % 50));
}

/// Each is then accepted or declined.
fn submissions(draft: &mut Draft, count: usize) {
    draft.record(count, |index| {
        Change::Submit(Arc::new(Submission {
            member: name("Member", index % 20),
            item: Item::new(&format!("Rumour {index}"), day(0)),
            fate: Fate::Waiting,
        }))
    });
    draft.record(count, |index| {
        Change::Decide(index + 1, [Decision::Accept, Decision::Decline][index % 2])
    });
}

fn readings(draft: &mut Draft, count: usize) {
    let reading = |index: usize| {
        let said = ["yes", "no"][index % 2];
        json!({"said": said, "hit": "60%", "false_alarm": "40%"})
    };
    draft.items_with(300, "readings", |_| (0..count).map(reading).collect());
}

fn links(draft: &mut Draft, count: usize) {
    draft.items_with(300, "links", |item| {
        let link = |index| Value::from(format!("https://example.org/{item}/{index}"));
        (0..count).map(link).collect()
    });
}

/// The characters in each item's text, and in the case's notes.
fn text(draft: &mut Draft, count: usize) {
    let words = |item: usize| {
        let word = |index: usize| format!("w{:03} ", (item + 1) * (index + 1) % 997);
        Value::from((0..count / 5).map(word).collect::<String>())
    };
    draft.items_with(100, "text", words);
    draft.document["notes"] = words(100);
    draft.record(1000, |index| Change::Mark(name("Briefing", index), 1));
}

/// Each item has its own.
fn half_lives(draft: &mut Draft, count: usize) {
    draft.items_with(count, "half_life_days", |index| json!(30 + index));
}

/// A changing question, with each item on a day of its own.
fn dates(draft: &mut Draft, count: usize) {
    draft.items_with(count, "date", |index| json!(day(index)));
    draft.document["half_life_days"] = json!(90);
}

fn revisions(draft: &mut Draft, count: usize) {
    draft.record(count, |index| revision(index % 50, index));
}

fn undos(draft: &mut Draft, count: usize) {
    revisions(draft, count);
    draft.undo(count);
}
