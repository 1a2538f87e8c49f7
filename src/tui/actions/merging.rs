//! Merging a copy of the case: read it, settle each conflict, and commit the whole as one undo.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::analysis::subject;
use crate::casework::merge::{MergeOutcome, OtherCopy, Side};
use crate::casework::rescue::Loss;
use crate::casework::settling::Settling;
use crate::files::name_of;
use crate::inference::Model;
use crate::journal::Journal;
use crate::progress::Progress;
use crate::report::{merge, words};
use crate::text::{capitalise, count};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Merging, Question, Submit, action};
use crate::{Result, refuse};

fn check_can_merge(context: &Context) -> Result<()> {
    let open_case = context.open_case()?;
    open_case.editable()?;
    if open_case.what_if.is_some() {
        refuse!("a copy cannot be merged into a what-if"; "press Esc to leave it first");
    }
    Ok(())
}

/// Asks which copy or, in a rescue file, starts on the way back to the case's own.
pub fn open(context: &Context) -> Result<Effect> {
    check_can_merge(context)?;
    let open_case = context.open_case()?;
    if let Some(rescue) = &open_case.file.rescue {
        let original = rescue.original.clone();
        return match rescue.loss {
            Loss::Replaced => read(context, open_case.journal.path().to_owned(), Some(original)),
            loss => offer_to_put_back(&name_of(&original), loss),
        };
    }
    let prompt = "The path of another copy of this case. You will see what it brings before \
        anything changes.";
    let mut fields = Fields::default();
    let file = fields.parsed(FormField::new("File", prompt).path(), typed_path);
    let form = Form::new("Merge a copy", fields, move |answers| {
        let path = answers.get(&file).unwrap_or_default();
        Ok(Submit::action(move |context| {
            with_copy(context, path.clone())
        }))
    });
    Ok(form.undrafted().verb("read it").into())
}

pub fn with_copy(context: &Context, path: PathBuf) -> Result<Effect> {
    check_can_merge(context)?;
    read(context, path, None)
}

/// `home` is the file to merge into, if that is not the open one.
fn read(context: &Context, path: PathBuf, home: Option<PathBuf>) -> Result<Effect> {
    let stamp = context.stamp();
    let open = context.open_case()?.journal.clone();
    let label = format!("Reading {}", name_of(&path));
    let work = move |progress: &Progress| {
        let home = home.map(|home| Journal::open_watched(&home, progress));
        let home = home.transpose()?;
        let into = home.as_ref().unwrap_or(&open);
        let copy = OtherCopy::read(&path, into.history())?;
        progress.check()?;
        Ok(Merging {
            settling: Settling::new(copy.preview(into, &stamp)?),
            into: name_of(into.path()),
            copy: Arc::new(copy),
            home: home.map(Arc::new),
            shown: 0,
            scroll: Cell::default(),
        })
    };
    Ok(Effect::task(label, work, |context, merging| {
        if merging.settling.plan.is_empty() {
            return commit(context, merging, String::new());
        }
        Ok(go_on(merging))
    }))
}

/// Shows the first conflict that has no choice or, when none is left, what the merge comes to.
pub fn go_on(mut merging: Merging) -> Effect {
    merging.scroll.set(0);
    if let Some(open) = merging.settling.first_open() {
        merging.shown = open;
        return Effect::ShowConflict(Box::new(merging));
    }
    // Esc in the form comes back to the choices.
    let mut choices = Effect::Nothing;
    if !merging.settling.choices.is_empty() {
        choices = Effect::ShowConflict(Box::new(merging.clone()));
    }
    choices.and(Effect::then(move |context| {
        Ok(confirmation(context, &merging)?.into())
    }))
}

fn confirmation(context: &Context, merging: &Merging) -> Result<Form> {
    let settling = &merging.settling;
    let records = count(settling.plan.new_records(), "record");
    let mut intro = vec![format!(
        "It brings {records} into the trail. One undo reverses it."
    )];
    intro.extend(merge::renumbering(&settling.plan).map(|note| capitalise(&note) + "."));
    if !settling.choices.is_empty() {
        intro.push(format!(
            "Conflicts settled: {} for {}, and {} for {}.",
            settling.count(Side::Ours),
            merging.into,
            settling.count(Side::Theirs),
            merging.copy.name,
        ));
    }
    let real = &context.open_case()?.real;
    let before = real.then(settling.plan.ours.clone(), context.today());
    let after = before.then(settling.outcome()?, context.today());
    after.check()?;
    let followed = subject(&after);
    let chance = after.posterior().chance(followed);
    let earlier = before.place(followed.id);
    let earlier = earlier.map_or(chance, |place| before.posterior().chance(place));
    intro.push(words::shift(after.name(followed), earlier, chance));

    let title = format!("Merge {} into {}", merging.copy.name, merging.into);
    let merging = Rc::new(merging.clone());
    let mut fields = Fields::default();
    let reason = fields.text(FormField::reason());
    let mut form = Form::new(title, fields, move |answers| {
        let merging = merging.clone();
        let reason = answers.get(&reason);
        Ok(Submit::action(move |context| {
            commit(context, Merging::clone(&merging), reason.clone())
        }))
    });
    form.intro = intro;
    Ok(form.verb("merge"))
}

/// It is planned again under the lock, and a choice holds only for the values that were shown.
fn commit(context: &Context, merging: Merging, reason: String) -> Result<Effect> {
    let stamp = context.stamp();
    let open = &context.open_case()?.journal;
    let mut journal = merging.home.as_deref().unwrap_or(open).clone();
    journal.patience = open.patience;
    let label = format!("Merging {}", merging.copy.name);
    let work = move |progress: &Progress| {
        progress.seal()?;
        let choose = |conflict: &_| merging.settling.choice_for(conflict);
        let copy = &merging.copy;
        let outcome = copy.merge_into(&mut journal, &stamp, &reason, choose)?;
        let today = journal.history().today(&stamp).case;
        let model = Model::new(journal.case().clone(), journal.case().as_of(today));
        Ok((merging, journal, model, outcome))
    };
    Ok(Effect::task(
        label,
        work,
        |_, (merging, journal, model, outcome)| {
            Ok(Effect::CloseConflicts.and(finish(merging, journal, model, outcome)))
        },
    ))
}

fn finish(mut merging: Merging, journal: Journal, model: Model, outcome: MergeOutcome) -> Effect {
    let name = merging.copy.name.clone();
    let notes = match outcome {
        MergeOutcome::Unsettled(plan) => {
            merging.settling = merging.settling.carried_over_to(*plan);
            let news = "Nothing is merged yet: the case changed meanwhile, and has a new conflict.";
            return Effect::caution(news).and(go_on(merging));
        }
        MergeOutcome::NothingNew => None,
        MergeOutcome::Merged(merged) => Some(merge::notes(&merged)),
    };
    let shown = if merging.home.is_some() {
        let into = merging.into;
        let news = format!("Back in {into}, with all that {name} holds. That file can now go.");
        Effect::MoveTo(Box::new((journal, model))).and(Effect::caution(news))
    } else if notes.is_some() {
        Effect::ShowRewritten(Box::new((journal, model)))
    } else {
        Effect::say(format!("This case already holds all that {name} does."))
    };
    shown.and(Effect::cautions(notes.into_iter().flatten()))
}

/// For a case file that is missing or damaged, which leaves nothing to merge with.
fn offer_to_put_back(name: &str, loss: Loss) -> Result<Effect> {
    let text = if loss == Loss::Damaged {
        format!("{name} will hold all that you see here. The damaged file is kept beside it.")
    } else {
        format!("{name} will be written again, with all that you see here.")
    };
    let put_back = action(|_| Ok(Effect::PutBack));
    let question = Question::new("Put the case back?", text)
        .answer('y', "yes, put it back", put_back)
        .or_back('n', "no, stay in the rescue file");
    Ok(Effect::Ask(question))
}
