//! The docs say what the program does. `INSTA_UPDATE=always cargo test` writes the generated pages
//! afresh.

use std::path::Path;

use deciban::internals::limits;
use deciban::internals::text::thousands;
use deciban::internals::tui::{Command, FORM_KEYS, Job, command_reference};

use crate::common::*;

fn path(page: &str) -> String {
    format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))
}

fn read(page: &str) -> String {
    std::fs::read_to_string(path(page))
        .unwrap()
        .replace("\r\n", "\n")
}

fn assert_generated(page: &str, title: &str, body: &str) {
    let text = format!(
        "# {title}\n\n<!-- Generated. `INSTA_UPDATE=always cargo test` rewrites it. -->\n\n{body}"
    );
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path(page), &text).unwrap();
    }
    assert!(
        read(page) == text,
        "{page} is stale: run `INSTA_UPDATE=always cargo test`"
    );
}

fn keys_cell(keys: &str) -> String {
    let keys = keys.split_whitespace().map(|key| format!("`{key}`"));
    keys.collect::<Vec<_>>().join(" ")
}

#[test]
fn the_key_reference_is_current() {
    let commands = command_reference();
    let views_of = |name: &str| {
        let found = commands.iter().find(|(command, ..)| command.name == name);
        found.unwrap().2.clone()
    };
    let place = |views: &[&str]| match views {
        views if views == views_of("quit") => "Everywhere".to_owned(),
        views if views == views_of("back") => "Every view".to_owned(),
        views if views == views_of("undo") => "All but Teach".to_owned(),
        views => views.join(", "),
    };
    let row = |it: &Command| format!("| {} | {} | {} |", keys_cell(it.keys), it.name, it.help);
    let mut body =
        "`?` lists the keys of the open view, and `:` searches every command. Where two \
        commands share a key, the one\nfor fewer views has it. The names are what [the \
        settings](formats.md#settings) bind keys to. A chord with Ctrl or Alt that is\nnot listed \
        does nothing.\n\n`y` copies through the terminal (OSC 52), so it works over ssh. Some \
        terminals must be told to allow that: in tmux,\n`set -g set-clipboard on`.\n"
            .to_owned();
    for job in Job::ALL.into_iter().filter(|&job| job != Job::OfItsView) {
        body += &format!("\n## {}\n\n", job.heading());
        body += "| Keys | Name | What it does | Where |\n|---|---|---|---|\n";
        for (command, _, views) in commands.iter().filter(|it| it.1 == job) {
            body += &format!("{} {} |\n", row(command), place(views));
        }
    }
    body += "\n## In a form\n\n| Keys | What they do |\n|---|---|\n";
    for (keys, help) in FORM_KEYS {
        body += &format!("| {} | {} |\n", keys_cell(keys), help.replace('|', "\\|"));
    }
    let own: Vec<_> = commands
        .iter()
        .filter(|it| it.1 == Job::OfItsView)
        .collect();
    for group in own.chunk_by(|a, b| a.2 == b.2) {
        body += &format!("\n## In the {} view\n\n", group[0].2[0]);
        body += "| Keys | Name | What it does |\n|---|---|---|\n";
        for (command, ..) in group {
            body += &format!("{}\n", row(command));
        }
    }
    assert_generated("docs/keys.md", "Keys", &body);
}

fn describe(command: &mut clap::Command, body: &mut String) {
    let name = command.get_bin_name().unwrap_or("deciban").to_owned();
    let usage = command.render_usage().to_string();
    *body += &format!(
        "\n## {name}\n\n{}.\n\n`{}`\n\n",
        command
            .get_about()
            .unwrap()
            .to_string()
            .trim_end_matches('.'),
        usage.trim_start_matches("Usage: ")
    );
    let is_shared = |argument: &clap::Arg| {
        ["json", "author"].contains(&argument.get_id().as_str())
            || argument.get_help_heading() == Some("Spreadsheets")
    };
    for argument in command
        .get_arguments()
        .filter(|argument| !["help", "version"].contains(&argument.get_id().as_str()))
    {
        if name == "deciban" || !is_shared(argument) {
            let values = argument
                .get_possible_values()
                .iter()
                .map(|value| format!("`{}`", value.get_name()))
                .collect::<Vec<_>>()
                .join(", ");
            let default = argument
                .get_default_values()
                .first()
                .filter(|value| !value.is_empty())
                .map(|value| format!(" [default: {}]", value.display()));
            let more = [(!values.is_empty()).then(|| format!(": {values}")), default]
                .into_iter()
                .flatten()
                .filter(|_| argument.get_action().takes_values());
            *body += &format!(
                "- `{argument}`: {}{}\n",
                argument.get_help().unwrap(),
                more.collect::<String>()
            );
        }
    }
    command
        .get_subcommands_mut()
        .filter(|command| command.get_name() != "help")
        .for_each(|command| describe(command, body));
}

#[test]
fn the_command_reference_is_current() {
    let mut body =
        "Results go to standard output, and all else to standard error. The exit status \
        is 0 when done, 1 when refused or\nfailed, and 2 for wrong usage; `watch --check` adds 3. A command that only \
        reads never changes its file. `--json` and `--author` go with any\ncommand, and the \
        spreadsheet flags with any that reads a sheet. [File formats](formats.md#json) has the \
        JSON keys.\n"
            .to_owned();
    let mut definition = deciban::internals::cli::definition();
    definition.build();
    describe(&mut definition, &mut body);
    assert_generated(
        "docs/commands.md",
        "Commands",
        &body.replace("\n\n\n", "\n\n"),
    );
}

#[test]
fn every_limit_is_stated() {
    let rows =
        limits::ALL.map(|limit| format!("| {} | {} |", thousands(limit.most as u64), limit.of));
    assert_says(
        &read("docs/formats.md"),
        &rows.each_ref().map(String::as_str),
    );
}

/// Runs a page's `console` blocks in order, in one folder. A block headed `csv NAME` or `json NAME`
/// is saved as that file.
fn follow(page: &str) -> Folder {
    let folder = Folder::new();
    let text = read(page);
    for (heading, block) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = heading.split_once(' ') {
            folder.write(name, block);
        }
        for step in format!("\n{block}")
            .split("\n$ deciban ")
            .skip(1)
            .filter(|_| heading == "console")
        {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let (line, saved) = line.split_once(" > ").unwrap_or((line, "printed"));
            let printed = folder.ok(&line.replace('"', "'"));
            assert_says(
                &printed,
                &shown
                    .lines()
                    .filter(|line| *line != "…")
                    .collect::<Vec<_>>(),
            );
            folder.write(saved, printed);
        }
    }
    folder
}

#[test]
fn the_tutorial_works_as_written() {
    let folder = follow("docs/tutorial.md");
    assert_says(&folder.read("brief.html"), &["Will Northland attack"]);

    // Its first part is done by keys.
    let mut driver = Driver::new(&folder.path("home"));
    driver.press(&format!(
        "nQ<Enter>Attack<Enter>No attack<Enter><Enter>10<Enter><Enter>{}<Enter>",
        folder.path("keys").display()
    ));
    assert_says(
        &driver.add_item("Air activity is up", &["80", "40"]),
        &["18.2%"],
    );
}

#[test]
fn the_other_pages_work_as_written() {
    for page in [
        "docs/class.md",
        "docs/base-rates.md",
        "docs/formats.md",
        "docs/framing.md",
        "docs/provenance.md",
        "docs/sources.md",
        "docs/tables.md",
    ] {
        assert!(
            !follow(page).read("printed").is_empty(),
            "{page} has no commands"
        );
    }
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(
            &folder.ok(&format!("completions {shell}")),
            &["baserate", "likelihood"],
        );
    }
    assert_says(&folder.ok("man"), &[".TH deciban 1", "analyze"]);
    folder.ok("man -o pages");
    assert_says(&folder.read("pages/deciban-panel-import.1"), &["round"]);
}

/// Each layer may use only those after it.
#[test]
fn dependencies_point_one_way() {
    const LAYERS: [&str; 13] = [
        "internals",
        "library",
        "cli",
        "tui",
        "room",
        "settings",
        "report",
        "casework",
        "exchange",
        "journal",
        "analysis",
        "inference",
        "case",
    ];
    let mut waiting = vec![std::path::PathBuf::from(path("src"))];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let inside = path
            .strip_prefix(self::path("src"))
            .unwrap()
            .with_extension("");
        let layer = LAYERS
            .iter()
            .position(|layer| inside.starts_with(layer))
            .unwrap_or(LAYERS.len());
        let code = std::fs::read_to_string(&path).unwrap();
        let grouped: String = code
            .split("use crate::{")
            .skip(1)
            .filter_map(|rest| rest.split(';').next())
            .collect();
        for above in &LAYERS[..layer] {
            assert!(
                !code.contains(&format!("crate::{above}")) && !grouped.contains(above),
                "{} uses {above}",
                path.display()
            );
        }
    }
}

/// The modules of the workbench. Each may use only those after it.
const WORKBENCH: [&str; 13] = [
    "terminal",
    "shell",
    "views",
    "view",
    "panes",
    "actions",
    "dialogs",
    "context",
    "open_case",
    "commands",
    "widgets",
    "keys",
    "theme",
];

/// The code of each file in a folder, without its comments, by the path of its module.
fn modules_in(folder: &Path, module: &[String]) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut inner = module.to_vec();
        if name != "mod" {
            inner.push(name.to_owned());
        }
        if path.is_dir() {
            found.extend(modules_in(&path, &inner));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let text = text.split("#[cfg(test)]\nmod tests").next().unwrap();
        let lines = text.lines().filter(|line| !line.trim().starts_with("//"));
        found.push((inner, lines.collect::<Vec<_>>().join("\n")));
    }
    found
}

/// Every path in a module's code that starts with `crate` or `super`, from the crate's root.
fn paths_in(module: &[String], code: &str) -> Vec<Vec<String>> {
    let code = code.replace("(in crate::tui)", "");
    let token = |text: &str| {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        match text.find(|letter| !is_word(letter)) {
            Some(0) if text.starts_with("::") => 2,
            Some(0) => text.chars().next().unwrap().len_utf8(),
            Some(length) => length,
            None => text.len(),
        }
    };
    let mut found = Vec::new();
    // The path being read, and the beginning that each open `::{` gives to those inside it.
    let mut current: Option<Vec<String>> = None;
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut rest = code.as_str();
    while !rest.is_empty() {
        let (word, after) = rest.split_at(token(rest));
        rest = after;
        match (word, &mut current) {
            ("crate", None) => current = Some(Vec::new()),
            ("super", None) => current = Some(module[..module.len() - 1].to_vec()),
            ("super", Some(path)) => drop(path.pop()),
            ("::", _) | (_, None) => {}
            (" " | "\n", _) if !groups.is_empty() => {}
            ("{", Some(path)) => groups.push(path.clone()),
            (name, Some(path)) if name.starts_with(char::is_alphabetic) || name == "*" => {
                path.push(name.to_owned())
            }
            (end, Some(path)) => {
                if groups.last() != Some(path) {
                    found.push(path.clone());
                }
                if end == "}" {
                    groups.pop();
                }
                current = groups.last().cloned();
            }
        }
    }
    found
}

/// What a module of the workbench does that would tie its parts in a circle.
fn tangles(module: &[String], code: &str) -> Vec<String> {
    let rank = |name: &str| WORKBENCH.iter().position(|part| *part == name);
    let name = module.join("::");
    let part = module[1].as_str();
    let Some(own_rank) = rank(part) else {
        return vec![format!("{name} has no place in the order of the workbench")];
    };
    let mut faults = Vec::new();
    for path in paths_in(module, code) {
        let [root, used, inside @ ..] = &path[..] else {
            continue;
        };
        let points_down = rank(used).is_some_and(|rank| rank >= own_rank);
        let is_other_view = part == "views" && used == "views" && inside.first() != module.get(2);
        if root == "tui" && (!points_down || is_other_view) {
            faults.push(format!("{name} uses {}", path.join("::")));
        }
    }
    let mut words = code.split(|letter: char| !letter.is_alphanumeric());
    if !["terminal", "shell"].contains(&part) && words.any(|word| word == "App") {
        faults.push(format!("{name} names App"));
    }
    faults
}

#[test]
fn the_parts_of_the_workbench_point_one_way() {
    let mut faults = Vec::new();
    for (module, code) in modules_in(Path::new(&path("src/tui")), &["tui".to_owned()]) {
        if module.len() > 1 {
            faults.extend(tangles(&module, &code));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_view_that_reaches_up_or_sideways_is_caught() {
    let module = ["tui", "views", "watch", "drawing"].map(String::from);
    let code = "use super::{WatchView, overdue};\n\
        use crate::tui::{panes::estimate, shell::{App}};\n\
        fn draw() { super::super::case::draw(); }";
    assert_eq!(
        tangles(&module, code),
        [
            "tui::views::watch::drawing uses tui::shell::App",
            "tui::views::watch::drawing uses tui::views::case::draw",
            "tui::views::watch::drawing names App",
        ]
    );
}
