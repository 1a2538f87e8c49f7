//! Copying the selected item to another case: a recent one, or any by its path.

use std::path::PathBuf;
use std::sync::Arc;

use crate::case::ItemId;
use crate::casework::caseload::{Caseload, LoadedCase};
use crate::casework::copying::{self, Consent, Delivery, Objection, Parcel};
use crate::files::name_of;
use crate::progress::Progress;
use crate::report::copying::objection;
use crate::text::{capitalise, clip, list};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Question, Submit, action, menu};
use crate::{Result, refuse};

const WHAT_GOES: &str =
    "Its text, date, source, marking, links and files go. Its likelihoods stay here.";

/// Cases whose questions agree this far are told apart by their files.
const SURE_TO_SHOW: usize = 40;

/// An item on its way.
#[derive(Clone)]
struct Sending {
    id: ItemId,
    parcel: Arc<Parcel>,
    consent: Consent,
}

pub fn choose_case(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let (id, _) = context.selected_item()?;
    if open_case.travel.past.is_some() || open_case.what_if.is_some() {
        refuse!("an item is copied only as the case now has it"; "press Esc first");
    }
    let sending = Sending {
        id,
        parcel: Parcel::of(open_case.journal.history(), open_case.home(), id)?.into(),
        consent: Consent::default(),
    };
    let recent = context.settings.recent().cases_besides(open_case.home());
    if recent.is_empty() {
        return Ok(sending.ask_for_path());
    }
    let stamp = context.stamp();
    Ok(Effect::task(
        "Reading the recent cases",
        move |_| Ok(Caseload::load(&recent, &stamp)),
        move |_, caseload| Ok(sending.offer(&caseload)),
    ))
}

/// Its question goes under its own marking, which this screen's banner may not cover.
fn label(other: &LoadedCase, among: &Caseload) -> String {
    let frame = other.journal.case().frame();
    let marking = match frame.classification.as_str() {
        "" => String::new(),
        marking => format!("({marking}) "),
    };
    let start = |it: &LoadedCase| clip(&it.journal.case().frame().question, SURE_TO_SHOW);
    let alike = among.cases.iter().filter(|it| start(it) == start(other));
    let name = name_of(other.path());
    match alike.count() {
        1 => format!("{marking}{} · {name}", frame.question),
        _ => format!("{name} · {marking}{}", frame.question),
    }
}

impl Sending {
    fn title(&self) -> String {
        format!("Copy {} to which case?", self.id)
    }

    fn offer(&self, caseload: &Caseload) -> Effect {
        let mut text = WHAT_GOES.to_owned();
        let unreadable = list(caseload.unreadable.iter().map(|it| name_of(&it.path)));
        if !unreadable.is_empty() {
            text += &format!("\nMissing, locked or damaged: {unreadable}.");
        }
        let option = |other: &LoadedCase| {
            let sending = self.clone();
            let path = other.path().to_owned();
            let send = action(move |context| Ok(sending.send(context, path.clone())));
            (label(other, caseload), send)
        };
        let sending = self.clone();
        let by_path = action(move |_| Ok(sending.ask_for_path()));
        let question =
            Question::new(&self.title(), text).answer('o', "another, by its path", by_path);
        menu(question, caseload.cases.iter().map(option).collect())
    }

    fn ask_for_path(&self) -> Effect {
        let mut fields = Fields::default();
        let field = FormField::new("Case", "The path of the other case's file.");
        let file = fields.parsed(field.path(), typed_path);
        let sending = self.clone();
        let form = Form::new(self.title(), fields, move |answers| {
            let path = answers.get(&file).unwrap_or_default();
            let sending = sending.clone();
            Ok(Submit::action(move |context| {
                Ok(sending.send(context, path.clone()))
            }))
        });
        form.intro(WHAT_GOES).undrafted().verb("copy").into()
    }

    fn send(&self, context: &Context, path: PathBuf) -> Effect {
        let stamp = context.stamp();
        let sending = self.clone();
        let label = format!("Copying {} to {}", self.id, name_of(&path));
        let work = move |progress: &Progress| {
            copying::check_destination(&path)?;
            let mut journal = LoadedCase::load(&path, &stamp)?.journal;
            progress.seal()?;
            let delivery = sending
                .parcel
                .deliver(&mut journal, (&stamp, ""), sending.consent)?;
            Ok((sending, path, delivery, journal.take_notices()))
        };
        Effect::task(label, work, |_, (sending, path, delivery, notices)| {
            let told = match delivery {
                Delivery::Held(held) => sending.ask_to_overrule(&held, path),
                Delivery::Copied { id, notes, .. } => {
                    let name = name_of(&path);
                    let news = format!("Copied to {name}, where it is {id} and unassessed.");
                    let notes = notes.iter().map(|note| capitalise(note) + ".");
                    Effect::say(news).and(Effect::cautions(notes))
                }
            };
            Ok(Effect::cautions(notices).and(told))
        })
    }

    /// Enter copies nothing.
    fn ask_to_overrule(mut self, held: &Objection, path: PathBuf) -> Effect {
        let text = objection(held, self.id, &name_of(&path)) + ".";
        let (title, yes) = match held {
            Objection::Duplicate(_) => {
                self.consent.to_duplicate = true;
                ("Copy it again?", "yes, add it once more")
            }
            Objection::AboveItsBanner { .. } => {
                self.consent.to_raise_banner = true;
                (
                    "Raise that case's banner?",
                    "yes, all who can read that file may see it",
                )
            }
        };
        let send = action(move |context| Ok(self.send(context, path.clone())));
        Effect::Ask(
            Question::new(title, text)
                .or_back('n', "no")
                .answer('y', yes, send),
        )
    }
}
