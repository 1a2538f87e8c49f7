//! The flags that give an item links and files, shared by `add` and `revise`.

use std::path::Path;

use clap::Args;

use crate::Result;
use crate::case::{Item, Link};
use crate::casework::attachments::CaseFolder;

#[derive(Debug, Args)]
pub struct ProvenanceFlags {
    /// Add a web address or another reference. Repeat for more; "" first removes those that it has
    #[arg(long, alias = "links", value_name = "LINK", allow_hyphen_values = true)]
    link: Vec<String>,
    /// Record a file by its path from the case and its SHA-256, or record it afresh. Repeat for
    /// more; "" first removes those that it has
    #[arg(long, value_name = "FILE")]
    attach: Vec<String>,
}

impl ProvenanceFlags {
    pub fn apply(&self, item: &mut Item, case_file: &Path) -> Result<()> {
        let mut links = item.links.to_vec();
        for typed in &self.link {
            if typed.trim().is_empty() {
                links.clear();
            }
            for link in Link::parse_list(typed) {
                if !links.contains(&link) {
                    links.push(link);
                }
            }
        }
        let mut files = item.files.to_vec();
        for typed in &self.attach {
            if typed.trim().is_empty() {
                files.clear();
                continue;
            }
            let attached = CaseFolder::of(case_file).attach(Path::new(typed));
            let attached = attached.map_err(|error| error.at("--attach"))?;
            match files.iter_mut().find(|old| old.path == attached.path) {
                Some(old) => *old = attached,
                None => files.push(attached),
            }
        }
        item.links = links.into();
        item.files = files.into();
        Ok(())
    }
}
