//! `--up-to`, for the commands that write something for others.

use clap::Args;

use super::context::Context;
use super::output;
use super::subject::Subject;
use crate::Result;
use crate::casework::disclosure::{Disclosure, Output};

#[derive(Debug, Args)]
pub struct CeilingFlag {
    /// Withhold whatever a reader of this marking may not see, such as SECRET or S//NF
    #[arg(long, value_name = "MARKING")]
    pub up_to: Option<String>,
}

impl CeilingFlag {
    pub fn disclose(
        &self,
        subject: &Subject,
        kind: Output,
        context: &Context,
    ) -> Result<Disclosure> {
        let material = subject.load(context)?.material();
        let disclosure = Disclosure::of(material, kind, self.up_to.as_deref())?;
        output::notes(disclosure.notes.clone());
        Ok(disclosure)
    }
}
