//! The front end for students' phones: a small web server around a
//! [`Classroom`](crate::casework::classroom::Classroom).
//!
//! One thread runs the connections, and another, the clerk, owns the classroom. Nothing outside this
//! module is asynchronous.

mod address;
mod clerk;
mod meter;
mod pages;
mod qr;
mod routes;
mod server;
mod visit;

use std::net::SocketAddr;
use std::sync::Arc;

pub use self::address::listening_address;
use self::address::shown_address;
use self::clerk::Clerk;
pub use self::qr::{qr_code, without_gaps};
use self::server::Server;
use crate::Result;
use crate::casework::classroom::{Board, Classroom, Register, Release};
use crate::journal::Journal;
use crate::settings::Settings;

#[derive(Clone, Debug, Default)]
pub struct RoomOptions {
    /// Where to listen, in place of the settings' choice or this computer's local address.
    pub listen: Option<SocketAddr>,
    /// The address to show, in place of the one listened on.
    pub address: Option<String>,
    pub release: Release,
}

/// An open room. Dropping it stops the listening.
pub struct Room {
    // The server goes first, so that the clerk can finish what it was handed.
    _server: Server,
    clerk: Clerk,
    address: String,
    listening: SocketAddr,
}

impl Room {
    pub fn open(journal: Journal, options: &RoomOptions, settings: &Settings) -> Result<Self> {
        let mut listen = options.listen;
        if let (None, Some(text)) = (listen, &settings.room.listen) {
            listen = Some(listening_address(text).map_err(|error| settings.blame(text, error))?);
        }
        let shown = options.address.as_ref().or(settings.room.address.as_ref());
        let shown = shown.map(|text| shown_address(text)).transpose()?;

        let cookie = format!("seat-{}", Register::name_for(&journal));
        let release = options.release.clone();
        let mut classroom = Classroom::open(journal, release, &settings.data_folder)?;
        let (listener, listening) = address::listen(listen, classroom.register().port)?;
        classroom.note_port(listening.port());
        classroom.save()?;

        let code = classroom.register().code.clone();
        let base = shown.unwrap_or_else(|| address::reachable(listening));
        let clerk = Clerk::open(classroom)?;
        let routes = routes::Routes::new(&code, cookie, clerk.hatch());
        Ok(Self {
            _server: Server::start(listener, routes)?,
            clerk,
            address: format!("{base}/{code}"),
            listening,
        })
    }

    /// What a phone opens to join. Whoever has it can join.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Says where it listens, and warns if no phone could reach that.
    pub fn whereabouts(&self) -> String {
        let is_direct = self.address.contains(&self.listening.to_string());
        let reach = if self.listening.ip().is_loopback() && is_direct {
            ", which only this computer can reach"
        } else {
            ""
        };
        format!("listening on {}{reach}", self.listening)
    }

    /// It never waits. It is another `Arc` whenever anything has changed.
    pub fn board(&self) -> Arc<Board> {
        self.clerk.hatch().board()
    }

    /// Does something as the instructor, and waits until that is on the disk.
    pub fn direct<T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Classroom) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.clerk.hatch().ask_and_wait(act)
    }
}
