//! What `teach` gives in place of the projector: pictures for slides, and the speaker's script.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::context::Context;
use super::output;
use super::saving::{self, ForceFlag};
use super::subject::Loaded;
use crate::casework::disclosure::{Disclosure, Output};
use crate::report::chart::{LessonPage, PageChoice};
use crate::report::teach::{self, Picture};
use crate::{Result, refuse};

/// A case with more steps than this is no lesson, and would fill a folder.
const MOST_SLIDES: usize = 100;

#[derive(Debug, Args)]
pub struct Handouts {
    /// Print the speaker's notes with every answer, for paper or a second screen
    #[arg(long, conflicts_with = "output")]
    notes: bool,
    /// Write a picture of each step as .png or .svg: OUT-0.png for the priors, OUT-1.png, …
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write only this step, to OUT itself
    #[arg(long, value_name = "N", requires = "output")]
    step: Option<usize>,
    /// Which picture [default: tree, or table for five hypotheses or more]
    #[arg(long, value_parser = pictures(), requires = "output")]
    picture: Option<Picture>,
    /// The hypothesis whose story the pictures tell
    #[arg(long, value_name = "NAME", requires = "output")]
    about: Option<String>,
    /// Withhold whatever a reader of this marking may not see, such as SECRET or S//NF
    #[arg(long, value_name = "MARKING", requires = "output")]
    up_to: Option<String>,
    #[command(flatten)]
    force: ForceFlag,
}

fn pictures() -> impl TypedValueParser<Value = Picture> {
    PossibleValuesParser::new(Picture::ALL.map(Picture::name)).try_map(|name| {
        let mut all = Picture::ALL.into_iter();
        all.find(|it| it.name() == name).ok_or("no such picture")
    })
}

impl Handouts {
    pub fn are_wanted(&self) -> bool {
        self.notes || self.output.is_some()
    }

    pub fn run(&self, context: &mut Context, loaded: &Loaded, input: &Path) -> Result<()> {
        match &self.output {
            Some(path) => self.write_pictures(context, loaded, input, path),
            None => print_script(context, loaded),
        }
    }

    fn write_pictures(
        &self,
        context: &mut Context,
        loaded: &Loaded,
        input: &Path,
        path: &Path,
    ) -> Result<()> {
        let hypotheses = loaded.model.case().hypotheses();
        let about = self.about.as_deref().map(|it| hypotheses.find_active(it));
        let subject = about.transpose()?;
        let disclosure = Disclosure::of(loaded.material(), Output::Slide, self.up_to.as_deref())?;
        output::notes(disclosure.notes.clone());

        // Every picture is made before any is written, so that a refusal leaves nothing half done.
        let mut pictures = Vec::new();
        for (seen, path) in self.steps(&disclosure, path)? {
            let choice = PageChoice {
                seen,
                subject,
                picture: self.picture,
                ..PageChoice::default()
            };
            let bytes = LessonPage::of(&disclosure, &choice)?.render(&path)?;
            pictures.push((self.force.destination(context, &path, Some(input))?, bytes));
        }
        let mut written = Vec::new();
        for (destination, bytes) in &pictures {
            saving::save(destination, bytes)?;
            output::notes([format!("wrote {}", destination.path.display())]);
            written.push(destination.path.to_string_lossy());
        }
        if context.out.wants_json {
            context.out.json(&json!({"written": written}))?;
        }
        Ok(())
    }

    /// Each step to write, with its file. Those of withheld items are passed over.
    fn steps(&self, disclosure: &Disclosure, path: &Path) -> Result<Vec<(usize, PathBuf)>> {
        if let Some(step) = self.step {
            return Ok(vec![(step, path.to_owned())]);
        }
        let steps = disclosure.model.steps();
        if steps.len() > MOST_SLIDES {
            refuse!("the case has more than {MOST_SLIDES} steps"; "choose one with --step");
        }
        let released = steps
            .iter()
            .filter(|it| !disclosure.stand_ins.contains(&it.id));
        let counts = std::iter::once(0).chain(released.map(|step| step.count()));
        let digits = steps.len().to_string().len();
        let numbered = |count: usize| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{count:0digits$}"));
            let extension = path.extension().unwrap_or_default();
            (
                count,
                path.with_file_name(name).with_added_extension(extension),
            )
        };
        Ok(counts.map(numbered).collect())
    }
}

fn print_script(context: &mut Context, loaded: &Loaded) -> Result<()> {
    context.out.banner(|| loaded.banner());
    let script = teach::script(&loaded.model);
    if context.out.wants_json {
        let steps = script.iter();
        let steps = steps.map(|(heading, notes)| json!({"heading": heading, "notes": notes}));
        return context
            .out
            .json(&json!({"steps": steps.collect::<Vec<_>>()}));
    }
    let indented = textwrap::Options::new(78)
        .initial_indent("   ")
        .subsequent_indent("   ");
    for (heading, paragraphs) in &script {
        context.out.lines(textwrap::wrap(heading, 78));
        for paragraph in paragraphs {
            context.out.lines(textwrap::wrap(paragraph, &indented));
        }
        context.out.line("");
    }
    Ok(())
}
