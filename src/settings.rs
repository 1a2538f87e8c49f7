//! The user's own files: settings, scales and the list of recent cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use jiff::civil::Date;
use serde::Deserialize;

use crate::case::Scale;
use crate::casework::caseload::Recent;
use crate::exchange::Reading;
use crate::exchange::document::Syntax;
use crate::journal::History;
use crate::report::upgrade;
use crate::{Error, Result, files};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ThemeName {
    /// Colours that read on any background.
    #[default]
    Auto,
    Dark,
    Light,
    /// No colours, as under `NO_COLOR`.
    Plain,
}

/// How the chart is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Graphics {
    /// In pixels where the terminal says that it has them.
    #[default]
    Auto,
    Cells,
    Kitty,
    Iterm2,
    Sixel,
}

impl Graphics {
    pub fn is_forced(self) -> bool {
        self != Self::Auto
    }

    fn named(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cells" => Ok(Self::Cells),
            "kitty" => Ok(Self::Kitty),
            "iterm2" => Ok(Self::Iterm2),
            "sixel" => Ok(Self::Sixel),
            _ => Err(
                Error::new(format!("there are no graphics called \"{name}\""))
                    .fix("use auto, cells, kitty, iterm2 or sixel"),
            ),
        }
    }
}

/// How the workbench treats the terminal, from the settings file and the environment.
#[derive(Clone, Copy, Debug, Default)]
pub struct TerminalSettings {
    pub graphics: Graphics,
    pub animation: bool,
    pub mouse: bool,
    /// Whether it can be asked about itself without harm.
    pub may_be_asked: bool,
    /// Whether tmux or the like stands between the workbench and the terminal.
    pub is_multiplexed: bool,
    pub has_true_colour: bool,
}

/// Where a live class's room is, if not at this computer's address on the local network.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoomSettings {
    pub listen: Option<String>,
    /// The address to show, behind a proxy or a tunnel.
    pub address: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Settings")]
struct Written {
    author: Option<String>,
    theme: Option<String>,
    ascii: bool,
    graphics: Option<String>,
    animation: Option<bool>,
    mouse: Option<bool>,
    scale: Option<String>,
    opener: Option<PathBuf>,
    room: RoomSettings,
    keys: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub author: String,
    pub theme: ThemeName,
    pub ascii: bool,
    pub terminal: TerminalSettings,
    pub room: RoomSettings,
    /// The program that opens links and attached files, in place of the system's own.
    pub opener: Option<PathBuf>,
    /// The scale of new cases.
    pub scale: Scale,
    pub scales: Vec<Scale>,
    /// Keys for the workbench's commands, by command name.
    pub keys: BTreeMap<String, Vec<String>>,
    /// Holds the recent list, drafts, and the scratch copies of examples.
    pub data_folder: PathBuf,
    file: PathBuf,
    text: String,
}

impl Settings {
    /// Reads the settings from the system's folders, or from `DECIBAN_HOME` if that is set.
    pub fn load() -> Result<Self> {
        let (config, data) = match (
            variable("DECIBAN_HOME"),
            ProjectDirs::from("", "", "deciban"),
        ) {
            (Some(home), _) => (PathBuf::from(&home), PathBuf::from(home)),
            (None, Some(folders)) => (
                folders.config_dir().to_owned(),
                folders.data_dir().to_owned(),
            ),
            (None, None) => (PathBuf::from(".deciban"), PathBuf::from(".deciban")),
        };
        let login = variable("USER")
            .or_else(|| variable("USERNAME"))
            .or_else(|| variable("LOGNAME"));
        let mut settings = Self::in_folders(&config, &data, login.as_deref().unwrap_or("analyst"))?;
        settings.suit_the_terminal();
        Ok(settings)
    }

    fn suit_the_terminal(&mut self) {
        let kind = variable("TERM").unwrap_or_default();
        let is_console = kind == "linux" || kind.starts_with("linux-");
        // With no locale at all, as in a container, the terminal almost always has UTF-8.
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .into_iter()
            .find_map(variable);
        let lacks_utf8 =
            locale.is_some_and(|it| !it.to_lowercase().replace('-', "").contains("utf8"));
        self.ascii |= is_console || lacks_utf8 || variable("DECIBAN_ASCII").is_some();
        if variable("NO_COLOR").is_some() {
            self.theme = ThemeName::Plain;
        }
        let is_inside = ["TMUX", "STY", "ZELLIJ"]
            .into_iter()
            .find_map(variable)
            .is_some();
        let terminal = &mut self.terminal;
        terminal.may_be_asked = cfg!(unix) && !is_console;
        terminal.is_multiplexed =
            is_inside || kind.starts_with("screen") || kind.starts_with("tmux");
        terminal.has_true_colour = matches!(
            variable("COLORTERM").as_deref(),
            Some("truecolor" | "24bit")
        );
    }

    pub fn in_folders(config: &Path, data: &Path, login: &str) -> Result<Self> {
        let file = config.join("settings.ron");
        let text = if file.exists() {
            files::read_text(&file)?
        } else {
            String::new()
        };
        let written: Written = match text.trim() {
            "" => Written::default(),
            _ => Syntax::Ron
                .parse(&text)
                .map_err(|error| error.at(file.display()))?,
        };
        let mut settings = Self {
            author: written
                .author
                .filter(|author| !author.trim().is_empty())
                .unwrap_or_else(|| login.to_owned()),
            theme: ThemeName::Auto,
            ascii: written.ascii,
            terminal: TerminalSettings {
                animation: written.animation.unwrap_or(true),
                mouse: written.mouse.unwrap_or(true),
                ..TerminalSettings::default()
            },
            scale: Scale::standard().clone(),
            scales: [
                own_scales(&config.join("scales"))?,
                Scale::built_in().to_vec(),
            ]
            .concat(),
            room: written.room,
            opener: written.opener,
            keys: written.keys,
            data_folder: data.to_owned(),
            file,
            text,
        };
        if let Some(name) = written.scale {
            settings.scale = Scale::find(&name, &settings.scales)
                .map_err(|error| settings.blame(&name, error))?
                .clone();
        }
        if let Some(name) = written.graphics {
            settings.terminal.graphics =
                Graphics::named(&name).map_err(|error| settings.blame(&name, error))?;
        }
        if let Some(name) = written.theme {
            settings.theme = match name.to_lowercase().as_str() {
                "auto" => ThemeName::Auto,
                "dark" => ThemeName::Dark,
                "light" => ThemeName::Light,
                "plain" => ThemeName::Plain,
                _ => {
                    return Err(settings.blame(
                        &name,
                        Error::new(format!("there is no theme called \"{name}\""))
                            .fix("use auto, dark, light or plain"),
                    ));
                }
            };
        }
        Ok(settings)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Places an error at the line of the settings file that holds a string.
    pub fn blame(&self, string: &str, error: Error) -> Error {
        let quoted = format!("\"{string}\"");
        let line = self
            .text
            .lines()
            .position(|line| !line.trim_start().starts_with("//") && line.contains(&quoted));
        error.at(format!(
            "{}: line {}",
            self.file.display(),
            line.unwrap_or(0) + 1
        ))
    }

    pub fn reading(&self, today: Date) -> Reading<'_> {
        Reading {
            scale: &self.scale,
            scales: &self.scales,
            ..Reading::on(today)
        }
    }

    /// Where an example is kept once it has been changed.
    pub fn scratch_folder(&self) -> PathBuf {
        self.data_folder.join("scratch")
    }

    pub fn recent(&self) -> Recent {
        Recent::in_folder(&self.data_folder)
    }

    /// How a change of model has moved a stored case's estimate, unless this user has been told.
    pub fn upgrade_notice(&self, history: &History, today: Date) -> Option<String> {
        if history.records_of_format_1() < history.len() {
            return None;
        }
        let told = self.data_folder.join("told");
        let mark = told.join(history.last().hash?.to_string());
        if mark.exists() {
            return None;
        }
        let change = history.model_change(today)?;
        // If the mark cannot be left, the notice is only given again.
        let _ = std::fs::create_dir_all(told).and_then(|()| std::fs::write(mark, ""));
        Some(upgrade::describe(&change))
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn own_scales(folder: &Path) -> Result<Vec<Scale>> {
    let mut paths: Vec<PathBuf> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    let read = |path: &PathBuf| {
        let scale = Syntax::Ron.parse::<Scale>(&files::read_text(path)?);
        scale
            .and_then(|scale| scale.check().map(|()| scale))
            .map_err(|error| error.at(path.display()))
    };
    paths
        .iter()
        .filter(|path| files::extension(path) == "ron")
        .map(read)
        .collect()
}
