//! The flags that state an item, shared by `add` and `revise`.

use std::path::Path;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::context::pair;
use super::provenance_flags::ProvenanceFlags;
use super::test_flags::TestFlags;
use crate::Result;
use crate::case::entry::{self, Slot};
use crate::case::{DateReader, Days, Field, Frame, Item};

#[derive(Debug, Args)]
pub struct ItemFlags {
    /// P(E|NAME): how often you would see this if NAME is true. Repeat for each hypothesis; a part
    /// takes its parent's unless it has its own
    #[arg(long, short, value_name = "NAME=P", value_parser = pair)]
    likelihood: Vec<(String, String)>,
    /// P(E|¬H): the likelihood under every hypothesis not named
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    otherwise: Option<String>,
    /// A likelihood ratio in place of probabilities, such as Attack=3 or Attack=+5dB
    #[arg(
        long,
        value_name = "NAME=R",
        value_parser = pair,
        conflicts_with_all = ["likelihood", "otherwise"]
    )]
    ratio: Vec<(String, String)>,
    /// It is a lasting fact ("the army is at the border"), fresh until `deciban end` ends it
    #[arg(long, conflicts_with = "half-life")]
    lasting: bool,
    #[command(flatten)]
    fields: FieldFlags,
    #[command(flatten)]
    provenance: ProvenanceFlags,
    #[command(flatten)]
    test: TestFlags,
}

impl ItemFlags {
    pub fn sets(&self, field: Field) -> bool {
        self.fields.0.iter().any(|(given, _)| *given == field)
    }

    /// Whether they state a test, and not its result.
    pub fn await_a_result(&self) -> bool {
        self.test.are_given() && !self.sets(Field::Outcome) && !self.sets(Field::Readings)
    }

    /// Sets what was given, and leaves the rest of the item alone.
    pub fn apply(
        &self,
        item: &mut Item,
        frame: &Frame,
        case_file: &Path,
        dates: DateReader,
    ) -> Result<()> {
        self.provenance.apply(item, case_file)?;
        for (field, text) in &self.fields.0 {
            field
                .set(item, text, &frame.scale, dates)
                .map_err(|error| error.at(format!("--{}", field.flag())))?;
        }
        if self.lasting {
            item.half_life = Some(Days::try_from(0.0)?);
        }
        if self.test.are_given() {
            item.assessment = self.test.assessment(frame)?;
        }
        let mut typed = entry::named_slots(self.likelihood.iter().chain(&self.ratio), frame)?;
        typed.extend(
            self.otherwise
                .as_deref()
                .map(|text| (Slot::Otherwise, text)),
        );
        if !typed.is_empty() {
            let read = if self.ratio.is_empty() {
                entry::with_likelihoods
            } else {
                entry::with_ratios
            };
            item.assessment = read(&item.assessment, &typed, frame)
                .map_err(|errors| entry::first_error(errors, frame))?;
        }
        Ok(())
    }
}

/// A flag for each [`Field`] but the text, the links and the files.
#[derive(Debug)]
struct FieldFlags(Vec<(Field, String)>);

fn fields() -> impl Iterator<Item = Field> {
    let has_own_flag = |field: &Field| matches!(field, Field::Text | Field::Links | Field::Files);
    Field::ALL.into_iter().filter(move |it| !has_own_flag(it))
}

impl FromArgMatches for FieldFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(
            fields()
                .filter_map(|field| Some((field, matches.get_one::<String>(field.flag())?.clone())))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for FieldFlags {
    fn augment_args(command: Command) -> Command {
        command.args(fields().map(|field| {
            Arg::new(field.flag())
                .long(field.flag())
                .value_name(field.flag().to_uppercase())
                .help(field.help())
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}
