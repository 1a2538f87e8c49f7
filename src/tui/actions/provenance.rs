//! Opening the selected item's links and attached files.

use crate::case::{Attachment, Change, Edit, ItemId, Link};
use crate::casework::attachments::CaseFolder;
use crate::casework::opening::{Doubt, FoundFile, Openable};
use crate::text::clip;
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::dialogs::{Action, Effect, Question, action, menu};
use crate::{Result, refuse};

/// What a message or a menu has room for.
const WIDTH: usize = 44;

pub fn open(context: &Context) -> Result<Effect> {
    let (id, item) = context.selected_item()?;
    let mut options: Vec<(String, Action)> = Vec::new();
    for link in item.links {
        let label = match link.web_address() {
            Some(_) => link.to_string(),
            None => format!("{} (only text)", clip(&link, WIDTH)),
        };
        options.push((label, action(move |context| open_link(context, &link))));
    }
    for file in item.files {
        let label = file.path.clone();
        options.push((label, action(move |context| open_file(context, id, &file))));
    }
    match &options[..] {
        [] => refuse!("{id} has no link or attached file";
            "press {} to edit it, and Ctrl-O to find Links or Attached files",
            context.hint(commands::EDIT)),
        [(_, only)] => only(context),
        _ => {
            let question = Question::new("Open which?", format!("{id} has {}.", options.len()));
            Ok(menu(question, options))
        }
    }
}

fn open_link(context: &Context, link: &Link) -> Result<Effect> {
    Ok(launch(context, Openable::of_link(link)?, link))
}

fn launch(context: &Context, openable: Openable, name: &str) -> Effect {
    let opener = context.settings.opener.clone();
    let name = clip(name, WIDTH);
    Effect::task(
        format!("Opening {name}"),
        move |progress| {
            progress
                .seal()
                .and_then(|()| openable.open(opener.as_deref()))
        },
        move |_, ()| Ok(Effect::say(format!("Opened {name}"))),
    )
}

fn open_file(context: &Context, id: ItemId, file: &Attachment) -> Result<Effect> {
    let folder = CaseFolder::of(context.open_case()?.home());
    let label = format!("Checking {}", file.name());
    let file = file.clone();
    let find = move |_: &_| Ok((FoundFile::of(&file, &folder)?, file));
    Ok(Effect::task(label, find, move |context, (found, file)| {
        if found.doubts.is_empty() {
            return Ok(launch(context, found.openable, file.name()));
        }
        Ok(Effect::Ask(open_anyway(id, file, found)))
    }))
}

/// Enter opens nothing.
fn open_anyway(id: ItemId, file: Attachment, found: FoundFile) -> Question {
    let sentence = |doubt: &Doubt| match doubt {
        Doubt::Unvouched(state) => format!("It {}.", state.predicate()),
        Doubt::OutsideTheFolder => "It is outside the case's folder.".to_owned(),
        Doubt::UnknownKind => "It is no plain document, and may hold code that runs.".to_owned(),
    };
    let doubts: Vec<String> = found.doubts.iter().map(sentence).collect();
    let text = format!("{}\n{}", found.path.display(), doubts.join(" "));
    let name = file.name().to_owned();
    let open = action(move |context| Ok(launch(context, found.openable.clone(), &name)));
    let question = Question::new("Open it anyway?", text)
        .or_back('n', "no")
        .answer('y', "yes, open it", open);
    if !found
        .doubts
        .iter()
        .any(|it| matches!(it, Doubt::Unvouched(_)))
    {
        return question;
    }
    let record = action(move |context| record_afresh(context, id, &file));
    question.answer('r', "record it as it is now, without opening it", record)
}

fn record_afresh(context: &Context, id: ItemId, old: &Attachment) -> Result<Effect> {
    let open_case = context.open_case()?;
    let folder = CaseFolder::of(open_case.home());
    let new = folder.attach(&folder.path().join(&old.path))?;
    let mut files = open_case.editable()?.case().item(id)?.files.clone();
    for file in files.iter_mut().filter(|it| *it == old) {
        file.clone_from(&new);
    }
    Ok(Effect::change(
        Change::Revise(id, vec![Edit::Files(files)]),
        "",
    ))
}
