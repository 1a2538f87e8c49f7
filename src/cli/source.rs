use clap::Args;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::context::{Context, Target, require_case_file};
use super::spreading::{Spread, SpreadFlags};
use super::subject::Subject;
use super::{dossier, output};
use crate::analysis::sources::Influence;
use crate::analysis::subject;
use crate::case::entry::{optional, yes_or_no};
use crate::case::{
    Burn, Case, Chance, Change, Grade, Item, ItemId, Name, Prob, Ruling, SourceEdit, points,
};
use crate::casework::caseload::{Burning, reason_for_burn};
use crate::inference::Model;
use crate::report::{Heading, Table, sources};
use crate::text::{list, quote};
use crate::{Result, refuse};

#[derive(Debug, Args)]
pub struct Sources {
    #[command(flatten)]
    subject: Subject,
}

impl Sources {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let loaded = self.subject.load(context)?;
        context.out.banner(|| loaded.banner());
        let model = &loaded.model;
        let sources = Influence::all(model);
        let k = subject(model);
        if context.out.wants_json {
            let sources: Vec<Value> = sources.iter().map(|source| json(model, source)).collect();
            return context.out.json(
                &json!({"hypotheses": model.case().hypotheses().names(), "sources": sources}),
            );
        }
        if sources.is_empty() {
            context.out.line("No item names a source.");
            return Ok(());
        }
        let row = |source: &Influence| {
            let standing = &source.standing;
            vec![
                standing.name.to_string(),
                source
                    .grade
                    .map(|grade| grade.to_string())
                    .unwrap_or_default(),
                Chance::of(standing.trust.sound).brief(),
                standing
                    .revised_trust
                    .map(|trust| Chance::of(trust).brief())
                    .unwrap_or_default(),
                standing.items.len().to_string(),
                points(source.pull(model.posterior(), k)),
                sources::worth_or_burned(model, standing),
            ]
        };
        let pull = Heading::right(format!("Moves {} by", model.short_name(k)));
        let headings = [
            "Source".into(),
            "Grade".into(),
            ">Trust".into(),
            ">Cross-checked".into(),
            ">Items".into(),
            pull,
            "Worth at most".into(),
        ];
        context
            .out
            .lines(Table::lines_of(headings, sources.iter().map(row)));
        let remarks = sources::remarks(model, &model.sources());
        context
            .out
            .section("Caps", remarks.into_iter().map(|remark| remark + "."));
        Ok(())
    }
}

pub fn json(model: &Model, source: &Influence) -> Value {
    let standing = &source.standing;
    json!({
        "name": standing.name,
        "alias": model.case().frame().source(&standing.name).alias,
        "grade": source.grade,
        "category": standing.is_category,
        "burned": model.case().frame().source(&standing.name).is_burned(),
        "trust": standing.trust.sound,
        "trust_now": standing.revised_trust,
        "pushes": standing.trust.pushes.map(|pushed| model.name(pushed)),
        "items": standing.items.len(),
        "retellings": standing.retellings.len(),
        "without": source.without.as_ref().map(|belief| belief.probabilities()),
        "cap": standing.trust.cap(),
        "capped": sources::is_capped(standing),
    })
}

#[derive(Debug, Args)]
pub struct Judge {
    #[command(flatten)]
    target: Target,
    /// Which source
    name: String,
    /// Its Admiralty letter, which caps what all its reports together are worth: A no cap, B 20:1,
    /// C 5:1, D 2:1, E nothing, F 2.9:1
    #[arg(long)]
    grade: Option<String>,
    /// The chance that it is sound rather than telling a story. The lower of this and its letter
    /// applies
    #[arg(long, value_name = "P")]
    trust: Option<String>,
    /// The hypothesis that it would sell if it were deceiving
    #[arg(long, value_name = "NAME")]
    pushes: Option<String>,
    /// It names many outlets, such as Press, so each report stands alone; "no" takes that back
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes")]
    category: Option<String>,
    /// What to call it in briefs, exports and worksheets, such as "a source with direct access";
    /// "" takes that back
    #[arg(long, value_name = "WORDS")]
    alias: Option<String>,
    /// Burn it: retract every item that it reported, and list the other cases that lean on it
    #[arg(long)]
    retract_all: bool,
    /// Also retract what others retold from it, in the clusters whose origin it is
    #[arg(long, requires = "retract_all")]
    with_retellings: bool,
    #[command(flatten)]
    spread: SpreadFlags,
    /// Stand by its grade, though another case has burned it. In the case that burned it, this
    /// lifts the burn, and restores no item
    #[arg(long, conflicts_with = "retract_all")]
    keep: bool,
}

impl Judge {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let name = Name::parse(&self.name)?;
        let is_main = self.target.alternative.is_none();
        if self.retract_all && is_main {
            return self.burn_in_case(context, &name);
        }
        let mut judged = None;
        self.target.change_and_note(
            context,
            |case, context| self.change(case, &name, context.stamp().time),
            |model| {
                judged = Some(model.case().clone());
                self.notes(model, &name)
            },
        )?;
        if let Some(case) = judged.filter(|_| is_main) {
            dossier::note_what_others_know(context, &self.target.case, &case, &name);
        }
        Ok(())
    }

    /// The other cases are looked at only once this one has the burn.
    fn burn_in_case(&self, context: &mut Context, name: &Name) -> Result<()> {
        let Target {
            case: path, reason, ..
        } = &self.target;
        let others = self.spread.paths(context)?;
        require_case_file(path)?;
        let mut journal = context.open(path)?;
        let stamp = context.stamp();
        let committed = journal.commit(&stamp, reason, |history| {
            Ok(self.change(history.case(), name, stamp.time)?.into())
        });
        output::notes(journal.take_notices());
        let model = committed?;

        let history = journal.history();
        let case = history.case();
        let reason = match reason.trim() {
            "" => reason_for_burn(history, name),
            given => given,
        };
        let burning = Burning::new(name, self.burn(), &self.edits(case)?, reason);
        let mut notes = left_standing(case, name);
        let mut spread = Spread::default();
        if case.frame().source(name).category {
            notes.push(format!(
                "{name} names many outlets, so its burn bears on no other case"
            ));
        } else {
            spread = self.spread.spread(context, &burning, path, &others);
        }
        context.acknowledge(history, model.as_ref(), spread.json())?;
        output::notes(notes);
        spread.report(context)
    }

    fn burn(&self) -> Burn {
        match (self.retract_all, self.with_retellings) {
            (false, _) => Burn::Nothing,
            (true, false) => Burn::Reports,
            (true, true) => Burn::WithRetellings,
        }
    }

    fn edits(&self, case: &Case) -> Result<Vec<SourceEdit>> {
        let mut edits = Vec::new();
        if let Some(text) = &self.grade {
            let grade = optional(text, Grade::parse).map_err(|error| error.at("--grade"))?;
            edits.push(SourceEdit::Grade(grade));
        }
        if let Some(text) = &self.trust {
            let trust = optional(text, |text| Prob::parse(text, &case.frame().scale));
            edits.push(SourceEdit::Trust(
                trust.map_err(|error| error.at("--trust"))?,
            ));
        }
        if let Some(text) = &self.pushes {
            let pushes = optional(text, |name| case.hypotheses().find_active(name));
            edits.push(SourceEdit::Pushes(
                pushes.map_err(|error| error.at("--pushes"))?,
            ));
        }
        if let Some(text) = &self.category {
            let is_category = optional(text, yes_or_no).map_err(|error| error.at("--category"))?;
            edits.push(SourceEdit::Category(is_category.unwrap_or(false)));
        }
        if let Some(text) = &self.alias {
            let alias = optional(text, Name::parse).map_err(|error| error.at("--alias"))?;
            edits.push(SourceEdit::Alias(alias));
        }
        Ok(edits)
    }

    fn change(&self, case: &Case, name: &Name, now: Timestamp) -> Result<Change> {
        let burn = self.burn();
        let mut edits = self.edits(case)?;
        if self.keep {
            edits.push(SourceEdit::Ruling(Some(Ruling::Kept(now))));
        }
        // A burn that was only listed the first time is carried to the other cases the second.
        if self.spread.everywhere && case.frame().source(name).is_burned() {
            return Ok(Change::judge_source(case, name, edits, burn));
        }
        let has_reports = case.items_from(name).next().is_some();
        let retold = ids(case.retellings_of(name));
        if burn == Burn::Reports && edits.is_empty() && !has_reports && !retold.is_empty() {
            refuse!("no item in force comes from {name} itself, but others retell it in {retold}";
                "add --with-retellings to retract those");
        }
        if !has_reports && retold.is_empty() {
            let silent = format!("no item in force comes from {name}");
            if burn != Burn::Nothing && edits.is_empty() && !case.can_burn(name) {
                refuse!("{silent}, so there is nothing to retract"; "`deciban sources` lists them");
            }
            output::notes([silent]);
        }
        Ok(Change::judge_source(case, name, edits, burn))
    }

    fn notes(&self, model: &Model, name: &Name) -> Vec<String> {
        let case = model.case();
        if self.retract_all {
            return left_standing(case, name);
        }
        let mut notes = worth(model, name);
        let source = case.frame().source(name);

        if source.category && source.pushes.is_some() {
            notes.push(format!(
                "{name} is a category, with no one story to sell, so what it pushes has no effect"
            ));
        }
        notes
    }
}

fn ids<'a>(items: impl Iterator<Item = (ItemId, &'a Item)>) -> String {
    list(items.map(|(id, _)| id))
}

/// The most that a source can be worth, and whether it has said more than that.
pub fn worth(model: &Model, name: &Name) -> Vec<String> {
    let all = model.sources();
    let Some(source) = all.iter().find(|source| source.name == *name) else {
        return Vec::new();
    };
    let mut sentences = vec![sources::most_worth(model, source)];
    if let Some(testimony) = &source.testimony
        && sources::is_capped(source)
    {
        sentences.push(sources::cap_binds(model, testimony));
    }
    sentences
}

/// What may still carry a source's story, now that its own reports are retracted.
fn left_standing(case: &Case, name: &Name) -> Vec<String> {
    let mut notes = Vec::new();
    let retold = ids(case.retellings_of(name));
    if !retold.is_empty() {
        notes.push(format!(
            "what others retold from {name} is still in force: {retold}; \
             to retract that too, run this again with --with-retellings"
        ));
    }
    let reports = case
        .items()
        .filter(|(_, item)| item.source.as_ref() == Some(name));
    for cluster in case.untraced_clusters(reports.map(|(id, _)| id)) {
        let others = ids(case.members(cluster));
        if !others.is_empty() {
            notes.push(format!(
                "the cluster {} has no origin, and is still in force through {others}; if it is \
                 {name}'s story, say so with `deciban cluster --origin` and run this again with \
                 --with-retellings",
                quote(cluster)
            ));
        }
    }
    notes
}
