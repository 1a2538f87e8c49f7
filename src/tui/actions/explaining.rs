//! Pages to read: why a number is what it is, and the notes on the case.

use crate::analysis::grounds::Ground;
use crate::analysis::sources::Influence;
use crate::case::Field;
use crate::report::{explain, provenance, sources, words};
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Page};
use crate::{Result, refuse};

/// Explains what is selected: an item, a source, a cluster, an assumption, or else the question.
pub fn explain(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let scene = open_case.scene();
    let followed = open_case.followed(scene);
    let rows = match context.focus.part.clone() {
        Some(Ground::Item(_)) => return explain_item(context),
        Some(Ground::Source(name)) => {
            let source = &scene.sources()[scene.source_index(&name).unwrap_or(0)];
            let influence = Influence::of(scene, source.clone());
            let about = sources::about(scene, &influence, followed).join(".\n");
            vec![("Source", format!("{name}\n{about}."))]
        }
        Some(Ground::Cluster(name)) => vec![("Cluster", explain::cluster(scene, &name))],
        Some(Ground::Assumption(name)) => {
            vec![("Assumption", explain::assumption(scene, &name, followed))]
        }
        None => explain::question(scene),
    };
    let rows = rows
        .into_iter()
        .map(|(label, text)| (label.to_owned(), text));
    Ok(Effect::Read(Page::new("Why this number?", rows.collect())))
}

fn explain_item(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let (id, item) = context.selected_item()?;
    let mut rows = vec![(id.to_string(), words::headline(&item))];
    rows.extend(
        explain::explain(open_case.scene(), id)?
            .iter()
            .map(|stage| (stage.name.to_owned(), stage.sentence(open_case.scene()))),
    );
    rows.extend(provenance::rows(&item).map(|(label, text)| (label.to_owned(), text)));
    for field in Field::remarks() {
        let text = field.get(&item);
        if !text.is_empty() {
            rows.push((field.label().to_owned(), text));
        }
    }
    Ok(Effect::Read(Page::new("Why this number?", rows)))
}

pub fn case_notes(context: &Context) -> Result<Effect> {
    let open_case = context.open_case()?;
    let frame = open_case.scene().case().frame();
    if frame.notes.is_empty() {
        refuse!("the case has no notes"; "press {} to write some", context.hint(commands::EDIT_CASE));
    }
    Ok(Effect::Read(Page::new(
        "Notes",
        vec![
            ("Question".to_owned(), frame.question.clone()),
            ("Notes".to_owned(), frame.notes.to_string()),
        ],
    )))
}
