//! Every command with its keys, under the user's settings.

use super::app::ViewId;
use super::bindings::{LEAVING, PAGING, Run, Scope, SharedCommand, WORKING};
use crate::settings::Settings;
use crate::tui::commands::{Command, Hints, Job};
use crate::tui::keys::Key;
use crate::tui::view::View;
#[cfg(feature = "internals")]
use crate::tui::views::all;
use crate::{Error, Result};

#[derive(Clone)]
pub struct BoundCommand {
    pub command: Command,
    pub job: Job,
    pub run: Run,
    views: Vec<ViewId>,
    keys: Vec<Key>,
}

impl BoundCommand {
    fn new(command: Command, job: Job, run: Run, views: Vec<ViewId>) -> Self {
        let keys = command.keys.split_whitespace().filter_map(Key::parse);
        Self {
            command,
            job,
            run,
            views,
            keys: keys.collect(),
        }
    }

    pub fn is_in(&self, view: ViewId) -> bool {
        self.views.contains(&view)
    }

    /// The view that the palette switches to when this command is not one of the open view's.
    pub fn home(&self) -> Option<ViewId> {
        self.views
            .iter()
            .copied()
            .find(|view| *view != ViewId::START)
    }
}

/// Every command with its default keys, in the order in which help lists them.
fn gather(views: &[Box<dyn View>]) -> Vec<BoundCommand> {
    let offering = |scope: Scope| -> Vec<ViewId> {
        let offers = |id: &ViewId| match scope {
            Scope::Everywhere => true,
            Scope::InACase => *id != ViewId::START,
            Scope::In(group) => views[id.0].profile().groups.contains(&group),
        };
        (0..views.len()).map(ViewId).filter(offers).collect()
    };
    let bind = |shared: &SharedCommand| {
        BoundCommand::new(
            shared.command,
            shared.job,
            shared.run.clone(),
            offering(shared.scope),
        )
    };

    let mut commands: Vec<BoundCommand> = PAGING.iter().map(bind).collect();
    for (index, view) in views.iter().enumerate() {
        for own in view.commands() {
            commands.push(BoundCommand::new(
                own.command,
                Job::OfItsView,
                Run::Own(own.action),
                vec![ViewId(index)],
            ));
        }
    }
    commands.extend(WORKING.iter().map(bind));
    for (index, view) in views.iter().enumerate() {
        if let Some(tab) = view.profile().tab {
            commands.push(BoundCommand::new(
                tab,
                Job::Moving,
                Run::Show(ViewId(index)),
                offering(Scope::InACase),
            ));
        }
    }
    commands.extend(LEAVING.iter().map(bind));
    commands
}

/// Every command, with its job and the views that offer it. `docs/keys.md` is made from this.
#[cfg(feature = "internals")]
pub fn command_reference() -> Vec<(Command, Job, Vec<&'static str>)> {
    let views = all();
    let mut reference = Vec::new();
    for bound in gather(&views) {
        let names = bound.views.iter().map(|id| views[id.0].profile().name);
        reference.push((bound.command, bound.job, names.collect()));
    }
    reference
}

/// Where two commands share a key in a view, the earlier has it.
pub struct Keymap {
    pub commands: Vec<BoundCommand>,
    pub hints: Hints,
}

impl Keymap {
    pub fn new(settings: &Settings, views: &[Box<dyn View>]) -> Result<Self> {
        let mut commands = gather(views);
        for (name, keys) in &settings.keys {
            rebind(&mut commands, settings, name, keys)?;
        }
        let mut hints = Hints::default();
        for bound in &commands {
            if let Some(&key) = bound.keys.first() {
                hints.first_keys.insert(bound.command, key);
            }
        }
        for profile in views.iter().map(|view| view.profile()) {
            let Some(tab) = profile.tab else { continue };
            for &sight in profile.sights {
                hints.ways.entry(sight).or_insert(tab);
            }
        }
        Ok(Self { commands, hints })
    }

    /// The commands of a view, each with the keys that reach it there.
    pub fn in_view(&self, view: ViewId) -> Vec<(&BoundCommand, Vec<Key>)> {
        let mut taken: Vec<Key> = Vec::new();
        let mut found = Vec::new();
        for bound in self.commands.iter().filter(|bound| bound.is_in(view)) {
            let mut free = bound.keys.clone();
            free.retain(|key| !taken.contains(key));
            taken.extend(&free);
            found.push((bound, free));
        }
        found
    }

    pub fn find(&self, key: Key, view: ViewId) -> Option<&BoundCommand> {
        self.commands
            .iter()
            .find(|bound| bound.is_in(view) && bound.keys.contains(&key))
    }
}

/// Gives a command the keys that the user chose, taking each from any other command that it would
/// clash with.
fn rebind(
    commands: &mut [BoundCommand],
    settings: &Settings,
    name: &str,
    keys: &[String],
) -> Result<()> {
    let Some(index) = commands.iter().position(|it| it.command.name == name) else {
        let error = Error::new(format!("there is no command called \"{name}\""));
        return Err(settings.blame(name, error.fix("press : in the workbench for the names")));
    };
    let mut chosen = Vec::new();
    for text in keys {
        let Some(key) = Key::parse(text) else {
            let error = Error::new(format!("\"{text}\" is not a key"));
            return Err(settings.blame(
                text,
                error.fix("write it like a, Enter, F2, Alt-n or Ctrl-N"),
            ));
        };
        chosen.push(key);
    }
    let views = commands[index].views.clone();
    for other in commands.iter_mut() {
        if !views.iter().any(|&view| other.is_in(view)) {
            continue;
        }
        let other_name = other.command.name;
        // The settings are in alphabetical order, so an earlier name already has its chosen keys.
        let was_rebound = other_name < name && settings.keys.contains_key(other_name);
        if was_rebound && let Some(key) = other.keys.iter().find(|key| chosen.contains(key)) {
            let clash = format!("{key} is given to both \"{other_name}\" and \"{name}\"");
            return Err(settings.blame(name, Error::new(clash)));
        }
        other.keys.retain(|key| !chosen.contains(key));
    }
    commands[index].keys = chosen;
    Ok(())
}
