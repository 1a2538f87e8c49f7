//! The other cases that lean on a source that is being burned.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::dossier::unreadable_json;
use super::output;
use crate::casework::caseload::{
    BurnChoice, BurnSurvey, Burning, Caseload, Leaning, Recorded, Spared,
};
use crate::report::spreading;
use crate::text::{count, list};
use crate::{Result, journal, refuse};

#[derive(Debug, Args)]
pub struct SpreadFlags {
    /// Record the same in each open case that leans on it. Without this they are only listed
    #[arg(long, requires = "retract_all", conflicts_with = "alternative")]
    pub everywhere: bool,
    /// The other cases, as files or folders [default: the cases on your desk]
    #[arg(long, value_name = "PATH", num_args = 1.., requires = "retract_all", conflicts_with = "alternative")]
    cases: Vec<PathBuf>,
    /// With --everywhere, change resolved and annulled cases too
    #[arg(long, requires = "everywhere")]
    closed_too: bool,
}

/// What was found in the other cases, and what was done there.
#[derive(Default)]
pub struct Spread {
    survey: BurnSurvey,
    /// `None` if they were only to be listed.
    recorded: Option<Vec<Recorded>>,
}

impl SpreadFlags {
    /// Looked up first, so that a slip in a folder's name changes nothing.
    pub fn paths(&self, context: &Context) -> Result<Vec<PathBuf>> {
        match &self.cases[..] {
            [] => Ok(context.settings.recent().cases()),
            named => context.case_files(named),
        }
    }

    pub fn spread(
        &self,
        context: &Context,
        burning: &Burning,
        from: &Path,
        paths: &[PathBuf],
    ) -> Spread {
        let stamp = context.stamp();
        let others = Caseload::load_besides(paths, journal::opening_hash(from), &stamp);
        let survey = burning.survey(&others, &stamp);
        let is_wanted = |it: &&Leaning| match it.spared {
            None => true,
            Some(why) => self.closed_too && why == Spared::Closed,
        };
        let wanted = survey.leanings.iter().filter(is_wanted);
        let verdicts: Vec<_> = wanted.map(|it| (it.clone(), BurnChoice::Burn)).collect();
        Spread {
            recorded: self.everywhere.then(|| burning.record(&verdicts, &stamp)),
            survey,
        }
    }
}

impl Spread {
    fn outcome_in(&self, leaning: &Leaning) -> Option<&Recorded> {
        let mut recorded = self.recorded.iter().flatten();
        recorded.find(|(case, _)| case.path == leaning.case.path)
    }

    pub fn json(&self) -> Value {
        let json = |it: &Leaning| {
            let outcome = self.outcome_in(it).map(|(_, outcome)| outcome.as_ref());
            let written = outcome.and_then(|it| it.ok()?.as_ref());
            json!({
                "file": it.case.path.to_string_lossy(),
                "marking": it.case.marking,
                "items": it.items,
                "hypothesis": it.prospect.hypothesis,
                "before": it.prospect.now.p(),
                "after": it.prospect.then.p(),
                "spared": it.spared.filter(|_| outcome.is_none()).map(spreading::why_spared),
                "record": written.map(|it| it.history.len()),
                "error": outcome.and_then(|it| it.err()).map(|why| why.what()),
            })
        };
        json!({
            "elsewhere": self.survey.leanings.iter().map(json).collect::<Vec<_>>(),
            "unreadable": unreadable_json(&self.survey.unreadable),
        })
    }

    /// Fails if the burn was meant for every case, and may have missed one.
    pub fn report(&self, context: &mut Context) -> Result<()> {
        let leanings = &self.survey.leanings;
        if !context.out.wants_json {
            let line = |it| {
                self.outcome_in(it)
                    .map_or_else(|| spreading::leaning(it), spreading::recorded)
            };
            let heading = "Other cases that lean on it";
            context.out.section(heading, leanings.iter().map(line));
        }
        for sentence in spreading::out_of_reach(&self.survey) {
            output::to_stderr("warning", &sentence);
        }
        let Some(recorded) = &self.recorded else {
            let open = leanings.iter().filter(|it| it.spared.is_none()).count();
            output::notes((open > 0).then(|| {
                let cases = count(open, "other case");
                format!("to record the same in {cases}, run this again with --everywhere")
            }));
            return Ok(());
        };
        output::notes(
            leanings
                .is_empty()
                .then(|| "no other case leans on it".to_owned()),
        );
        let failed = recorded.iter().filter(|(_, outcome)| outcome.is_err());
        let failed = failed.map(|(case, _)| &case.path);
        let unread = self.survey.unreadable.iter().map(|it| &it.path);
        let missed = list(failed.chain(unread).map(|path| path.display()));
        if !missed.is_empty() {
            refuse!("the burn did not reach {missed}"; "the rest is saved, and this can be run again");
        }
        Ok(())
    }
}
