use std::path::{Path, PathBuf};

use clap::Args;

use super::context::{Context, named_priors};
use super::output;
use super::set::CaseFlags;
use crate::Result;
use crate::case::{Case, Change, Frame, HypId, Hypotheses, Hypothesis, Scale};
use crate::casework::template::{self, Origin, Template};
use crate::inference::Model;
use crate::report::template::{about_newcomers, summary};

#[derive(Debug, Args)]
pub struct New {
    /// The file to create, such as northland.case. An existing file is never overwritten
    case: PathBuf,
    /// What the case is about
    #[arg(long, short, required_unless_present = "template")]
    question: Option<String>,
    /// A possible answer. Give two or more; those without a prior share the remainder. With
    /// --template they replace its own, and those that it has keep their numbers
    #[arg(
        long,
        short = 'H',
        value_name = "NAME[=PRIOR]",
        required_unless_present = "template"
    )]
    hypothesis: Vec<String>,
    /// Start from the hypotheses and indicators of attack, attribution or outage, or of any case or
    /// document, without its evidence, dates or sources
    #[arg(long, short, value_name = "NAME|FILE")]
    template: Option<PathBuf>,
    #[command(flatten)]
    flags: CaseFlags,
}

impl New {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let (case, notes) = match &self.template {
            Some(name) => self.templated(name, context)?,
            None => (self.plain(context)?, Vec::new()),
        };
        let journal = template::create(&self.case, &case, &context.stamp())?;
        let as_of = case.as_of(context.today());
        let model = Model::new(case, as_of);
        output::notes(notes);
        output::notes(self.flags.notes(&model));
        context.acknowledge(journal.history(), Some(&model), Default::default())
    }

    fn hypotheses(&self, scale: &Scale) -> Result<Hypotheses> {
        let named = named_priors(&self.hypothesis, scale)?.into_iter();
        let hypotheses = named.map(|(name, prior)| Hypothesis::new(name, prior));
        Ok(Hypotheses(hypotheses.collect()))
    }

    fn with_flags(&self, frame: Frame, context: &Context) -> Result<Case> {
        let case = Case::new(frame)?;
        case.with(Change::all(self.flags.changes(&case, context)?))
    }

    fn plain(&self, context: &Context) -> Result<Case> {
        let scale = self.flags.scale(context)?;
        let scale = scale.unwrap_or(&context.settings.scale);
        let question = self.question.as_deref().unwrap_or_default();
        self.with_flags(
            Frame::new(question, self.hypotheses(scale)?, scale),
            context,
        )
    }

    /// The case, and what to say about it.
    fn templated(&self, name: &Path, context: &Context) -> Result<(Case, Vec<String>)> {
        let reading = context.settings.reading(context.today());
        let template = Template::load(&Origin::named(name)?, &reading)?;
        let old = &template.frame.hypotheses;
        let scale = self.flags.scale(context)?;
        let mut typed = self.hypotheses(scale.unwrap_or(&template.frame.scale))?;
        if typed.0.is_empty() {
            let unchanged = |id| Hypothesis::new(old[id].name.clone(), None);
            typed.0.extend(old.family(None).map(unchanged));
        }

        let names: Vec<_> = typed.0.iter().map(|it| (&it.name, None)).collect();
        let continued = template.continued_by(&names);
        let mut named = Hypotheses::default();
        let mut newcomers = Vec::new();
        for (&(name, _), forebear) in names.iter().zip(&continued) {
            let mut hypothesis = Hypothesis::new(name.clone(), None);
            match forebear {
                Some(id) => hypothesis.label.clone_from(&old[*id].label),
                None => newcomers.push(name),
            }
            named.0.push(hypothesis);
        }
        let mut frame = template.frame.clone();
        let (hypotheses, forebears) = template.adapt(named, &continued);
        frame.hypotheses = hypotheses;
        if typed.0.iter().any(|it| it.prior.is_some()) {
            for (index, hypothesis) in typed.0.iter().enumerate() {
                frame.hypotheses[HypId(index)]
                    .prior
                    .clone_from(&hypothesis.prior);
            }
        }
        if let Some(question) = &self.question {
            question.trim().clone_into(&mut frame.question);
        }

        let frame = self.with_flags(frame, context)?.frame().clone();
        let mut notes = summary(&template);
        notes.extend(about_newcomers(&template, &newcomers));
        Ok((template.begin(frame, &forebears, context.today())?, notes))
    }
}
