use std::path::PathBuf;

use clap::Args;

use super::ceiling_flag::CeilingFlag;
use super::context::{Context, Target, pair};
use super::panel_show::Show;
use super::saving::ForceFlag;
use super::sheet_flags::SheetFlags;
use super::subject::Subject;
use super::{commands, open, output, room};
use crate::case::entry::{self, Slot};
use crate::case::{
    Assessment, Change, Decision, Fate, Field, Item, ItemId, Name, Return, Submission,
};
use crate::casework::disclosure::Output;
use crate::exchange::Reading;
use crate::exchange::export::worksheet;
use crate::exchange::returns::{self, Arrivals, Returned};
use crate::files::{Readers, expand_wildcards};
use crate::report;
use crate::{Error, Result, refuse};

#[derive(Debug, Args)]
pub struct Panel {
    #[command(subcommand)]
    command: Command,
}

impl Panel {
    pub fn run(self, context: &mut Context) -> Result<()> {
        self.command.run(context)
    }
}

commands! {
    /// Open the room, and take answers from phones
    Serve(room::Serve),
    /// Write a blank sheet of the items, with none of your numbers. Later rounds carry anonymous
    /// feedback
    Worksheet(Worksheet),
    /// Take in filled worksheets, or a form's responses. A bad cell, row or file is named, and
    /// holds up no other
    Import(Import),
    /// Open the Panel view, and take in sheets as they arrive in a folder
    Watch(Watch),
    /// Print the members, the pools, the disagreement and the rounds, or one member's answers
    Show(Show),
    /// Write a row for each student, with their scores and their answers to the drills
    Gradebook(room::Gradebook),
    /// Type in one member's prior, or their rating of one item
    Rate(Rate),
    /// Rename a member, merge them with another, or remove their answers
    Member(Reassign),
    /// Put forward an item in a member's name
    Submit(Submit),
    /// Accept, merge or decline a submitted item
    Decide(Decide),
}

#[derive(Debug, Args)]
struct Worksheet {
    #[command(flatten)]
    subject: Subject,
    /// The sheet to write: .xlsx, .csv, or .html for a page that works offline on a phone
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// Which round it is for [default: the one after the latest that has answers]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Write the questions of a form instead, as the headings of a row for each person
    #[arg(long)]
    form: bool,
    #[command(flatten)]
    ceiling: CeilingFlag,
    #[command(flatten)]
    force: ForceFlag,
}

impl Worksheet {
    fn run(self, context: &mut Context) -> Result<()> {
        let input = Some(self.subject.file.as_path());
        let mut destination = self.force.destination(context, &self.output, input)?;
        destination.readers = Readers::Usual;
        let disclosure = self
            .ceiling
            .disclose(&self.subject, Output::Worksheet, context)?;
        let model = &disclosure.model;
        let round = self
            .round
            .unwrap_or(model.case().frame().panel.next_round());
        let bytes = if self.form {
            worksheet::form(model).bytes_for(&self.output, disclosure.banner())?
        } else {
            report::worksheet::write(&disclosure, round, &self.output)?
        };
        output::notes((!self.form).then(|| format!("this is the sheet for round {round}")));
        context.save(&destination, &bytes)
    }
}

#[derive(Debug, Args)]
struct Import {
    #[command(flatten)]
    target: Target,
    /// The filled sheets, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The round of answers that name none, which it starts if need be [default: the latest]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    #[command(flatten)]
    sheet: SheetFlags,
}

impl Import {
    fn run(self, context: &mut Context) -> Result<()> {
        let options = self.sheet.options();
        let Arrivals { sheets, skipped } = Arrivals::at(&expand_wildcards(&self.files))?;
        for (name, why) in skipped {
            output::notes([format!("{}: skipped, as {why}", name.display())]);
        }
        if sheets.is_empty() {
            refuse!("there is no sheet to take in"; "name a .csv, .xlsx or .ods file");
        }
        let mut bad = Vec::new();
        self.target.request(context, |history, context| {
            let main = context.preview(history.case());
            let reading = Reading {
                options: &options,
                ..context.settings.reading(context.today())
            };
            let (change, outcomes) = returns::gather(&main, &sheets, self.round, &reading);
            for (sheet, outcome) in sheets.iter().zip(outcomes) {
                let about = |note: &String| format!("{}: {note}", sheet.path.display());
                match outcome {
                    Ok(notes) => output::notes(notes.iter().map(about)),
                    Err(error) => bad.push(error),
                }
            }
            Ok(change.into())
        })?;
        let taken = sheets.len() - bad.len();
        output::notes(
            (!bad.is_empty() && taken > 0)
                .then(|| format!("{taken} of the {} files were taken in", sheets.len())),
        );
        Error::all(bad)
    }
}

#[derive(Debug, Args)]
struct Watch {
    /// The case file
    case: PathBuf,
    /// Where the sheets will arrive
    folder: PathBuf,
    #[command(flatten)]
    sheet: SheetFlags,
}

impl Watch {
    fn run(self, context: &mut Context) -> Result<()> {
        open::launch(context, |app| {
            app.open_file(&self.case, &Default::default())
                .and_then(|()| app.watch_folder(self.folder, self.sheet.options()))
        })
    }
}

#[derive(Debug, Args)]
struct Rate {
    #[command(flatten)]
    target: Target,
    /// Whose answer it is
    member: String,
    /// E1, E2, … or Prior
    item: String,
    /// Their value for each hypothesis, such as Attack=80%
    #[arg(value_name = "NAME=P", value_parser = pair, required = true)]
    values: Vec<(String, String)>,
    /// Their likelihood under every hypothesis not named
    #[arg(long, value_name = "P")]
    otherwise: Option<String>,
    /// Which round [default: the latest]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
}

impl Rate {
    fn run(self, context: &mut Context) -> Result<()> {
        self.target.change(context, |case, context| {
            let frame = case.frame();
            let member = Name::parse(&self.member)?;
            let mut sent = Return::blank(member, self.round.unwrap_or(frame.panel.current_round()));
            if self.item.eq_ignore_ascii_case("prior") {
                sent.prior = Some(entry::read_estimate(frame, &self.values)?.priors_by_id());
            } else {
                let named = self.values.iter().map(|(name, text)| {
                    Ok((
                        Slot::Named(frame.hypotheses.find_active(name)?),
                        text.as_str(),
                    ))
                });
                let typed: Vec<_> = named
                    .chain(
                        self.otherwise
                            .as_deref()
                            .map(|text| Ok((Slot::Otherwise, text))),
                    )
                    .collect::<Result<_>>()?;
                let assessment = entry::with_likelihoods(&Assessment::default(), &typed, frame)
                    .map_err(|errors| entry::first_error(errors, frame))?;
                if !assessment.covers(&frame.hypotheses) {
                    refuse!(
                        "a rating needs a value for every hypothesis";
                        "name the rest, or give --otherwise"
                    );
                }
                sent.ratings.push((self.item.parse()?, assessment));
            }
            Returned::typed(sent)
                .changes(&context.preview(case), &frame.panel, false)
                .map(Change::all)
        })
    }
}

#[derive(Debug, Args)]
struct Reassign {
    #[command(flatten)]
    target: Target,
    /// Which member
    member: String,
    /// Their new name. If it is another member's, the two become one
    #[arg(long, value_name = "NAME", required_unless_present = "remove")]
    rename: Option<String>,
    /// Take their answers out of the panel. The trail keeps them
    #[arg(long, conflicts_with = "rename")]
    remove: bool,
}

impl Reassign {
    fn run(self, context: &mut Context) -> Result<()> {
        let change = Change::Member(
            Name::parse(&self.member)?,
            self.rename.as_deref().map(Name::parse).transpose()?,
        );
        self.target.change(context, |_, _| Ok(change))
    }
}

#[derive(Debug, Args)]
struct Submit {
    #[command(flatten)]
    target: Target,
    /// Who is putting it forward
    member: String,
    /// A sentence or two
    text: String,
    /// When it happened
    #[arg(long)]
    date: Option<String>,
    /// Who or what reported it
    #[arg(long)]
    source: Option<String>,
    /// Its classification marking
    #[arg(long)]
    classification: Option<String>,
}

impl Submit {
    fn run(self, context: &mut Context) -> Result<()> {
        self.target.change(context, |case, context| {
            let mut item = Item::new(&self.text, context.date_in(case, self.date.as_deref())?);
            for (field, text) in [
                (Field::Source, &self.source),
                (Field::Classification, &self.classification),
            ] {
                field.set(
                    &mut item,
                    text.as_deref().unwrap_or(""),
                    &case.frame().scale,
                    context.date_reader(case),
                )?;
            }
            Ok(Change::Submit(
                Submission {
                    member: Name::parse(&self.member)?,
                    item,
                    fate: Fate::Waiting,
                }
                .into(),
            ))
        })
    }
}

#[derive(Debug, Args)]
#[command(group = clap::ArgGroup::new("decision").required(true))]
struct Decide {
    #[command(flatten)]
    target: Target,
    /// The submission's number, from `panel show`
    number: usize,
    /// Make it an item of the case, as yet unassessed
    #[arg(long, group = "decision")]
    accept: bool,
    /// Note it on an item that already says the same
    #[arg(long, value_name = "ITEM", group = "decision")]
    merge_with: Option<ItemId>,
    /// Leave it out
    #[arg(long, group = "decision")]
    decline: bool,
}

impl Decide {
    fn run(self, context: &mut Context) -> Result<()> {
        let decision = self.merge_with.map_or(
            if self.accept {
                Decision::Accept
            } else {
                Decision::Decline
            },
            Decision::MergeWith,
        );
        self.target
            .change(context, |_, _| Ok(Change::Decide(self.number, decision)))
    }
}
