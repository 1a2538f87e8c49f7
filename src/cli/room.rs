//! The commands for a live class.

use std::io::{BufRead, IsTerminal};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use clap::Args;
use crossterm::style::{Color, Colored, Stylize};

use super::context::{Context, require_case_file};
use super::saving::ForceFlag;
use super::{open, output};
use crate::case::Name;
use crate::casework::classroom::{Activity, Classroom, Register, Release, gradebook};
use crate::room::{Room, RoomOptions, listening_address, qr_code, without_gaps};
use crate::text::quote;
use crate::{Result, refuse, report};

const ORDERS: &str = "next, round N, close, drill [SEED], results, admit NAME or quit";

#[derive(Debug, Args)]
#[command(after_help = format!("With --headless, type a line to run the room: {ORDERS}."))]
pub struct Serve {
    /// The case file
    case: PathBuf,
    /// Where to listen [default: this computer's address on the local network]
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = listening_address)]
    listen: Option<SocketAddr>,
    /// The address to show, where phones come through a proxy or a tunnel
    #[arg(long, value_name = "URL")]
    address: Option<String>,
    /// Also show the items that a reader of this marking may see
    #[arg(long, value_name = "MARKING")]
    up_to: Option<String>,
    /// Show each item's source
    #[arg(long)]
    show_sources: bool,
    /// Open no workbench. The first line of output is the address to join
    #[arg(long)]
    headless: bool,
}

impl Serve {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let options = RoomOptions {
            listen: self.listen,
            address: self.address,
            release: Release {
                up_to: self.up_to,
                has_sources: self.show_sources,
            },
        };
        if !self.headless {
            return open::launch(context, |app| {
                app.open_file(&self.case, &Default::default())?;
                app.serve(options)
            });
        }
        let room = Room::open(context.open(&self.case)?, &options, &context.settings)?;
        room.direct(Classroom::resume)?;
        run_headless(&room, context)
    }
}

fn run_headless(room: &Room, context: &mut Context) -> Result<()> {
    context.out.line(room.address());
    context.out.flush()?;
    if std::io::stderr().is_terminal() {
        print_code(room.address())?;
    }
    output::notes([room.whereabouts(), format!("type {ORDERS}")]);
    output::notes(room.board().notes.clone());

    let orders = lines_of_input();
    let mut shown = Arc::default();
    loop {
        let board = room.board();
        let status = report::room::status(&board);
        if status != report::room::status(&shown) {
            context.out.line(status);
            context.out.flush()?;
        }
        if let Some(trouble) = board
            .trouble
            .as_ref()
            .filter(|_| board.trouble != shown.trouble)
        {
            output::to_stderr("warning", &trouble.to_string());
        }
        shown = board;
        // The end of the input is no order: a room that is run as a service has none.
        for order in orders.try_iter() {
            if order.trim() == "quit" {
                return Ok(());
            }
            if let Err(error) = obey(room, order.trim()) {
                output::to_stderr("error", &error.to_string());
            }
        }
        std::thread::sleep(Duration::from_millis(25));
    }
}

fn print_code(address: &str) -> Result<()> {
    let cell = |block| {
        let (glyph, are_black) = without_gaps(block);
        let [text, ground] = are_black.map(|it| if it { Color::Black } else { Color::White });
        if Colored::ansi_color_disabled_memoized() {
            block.to_string()
        } else {
            glyph.with(text).on(ground).to_string()
        }
    };
    for line in qr_code(address, 1)? {
        eprintln!("{}", line.chars().map(cell).collect::<String>());
    }
    Ok(())
}

fn lines_of_input() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = std::io::stdin().lock().lines().map_while(Result::ok);
        lines.try_for_each(|line| sender.send(line))
    });
    lines
}

fn obey(room: &Room, order: &str) -> Result<()> {
    let (verb, rest) = order.split_once(' ').unwrap_or((order, ""));
    let activity = match (verb, rest, rest.trim().parse::<u32>()) {
        ("", ..) => return Ok(()),
        ("next", "", _) => Activity::Round(room.board().next_round),
        ("round", _, Ok(round)) => Activity::Round(round),
        ("close", "", _) => Activity::Waiting,
        ("results", "", _) => Activity::Results,
        ("drill", "", _) => return room.direct(|it| it.begin_drill(None)),
        ("drill", _, Ok(seed)) => return room.direct(move |it| it.begin_drill(Some(seed.into()))),
        ("admit", name, _) => {
            let name = Name::parse(name)?;
            return room.direct(|classroom| classroom.readmit(name));
        }
        _ => refuse!("{} is not an order", quote(order); "type {ORDERS}"),
    };
    room.direct(move |classroom| classroom.begin(activity))
}

#[derive(Debug, Args)]
pub struct Gradebook {
    /// The case file
    case: PathBuf,
    /// The sheet to write: .csv or .xlsx
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceFlag,
}

impl Gradebook {
    pub fn run(self, context: &mut Context) -> Result<()> {
        require_case_file(&self.case)?;
        let destination = self
            .force
            .destination(context, &self.output, Some(&self.case))?;
        let journal = context.open(&self.case)?;
        let register = Register::read(&context.settings.data_folder, &journal)?;
        let foresight = journal.history().foresight();
        let sheet = gradebook(
            &context.preview(journal.case()),
            foresight.as_ref(),
            &register,
        );
        context.save(&destination, &sheet.bytes_for(&self.output, "")?)
    }
}
