//! The annex's list of each item's links and attached files.

use super::annex::Block;
use crate::case::{Attachment, ItemId, Link, WebAddress};
use crate::inference::Model;
use crate::text::{first_words, one_line};

const QUOTED_WIDTH: usize = 90;

/// One item's.
#[derive(Clone, Debug)]
pub struct References {
    pub id: ItemId,
    /// The item's marking and its first words.
    pub words: String,
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug)]
pub enum Reference {
    /// The only kind that can be clicked. It is shown as the address that it leads to.
    Web(WebAddress),
    Plain(String),
    /// Its path, and what is known of its hash.
    File(String, String),
}

fn link(link: &Link) -> Reference {
    let plain = || Reference::Plain(one_line(link).into_owned());
    link.web_address().map_or_else(plain, Reference::Web)
}

fn file(file: &Attachment) -> Reference {
    let hash = match &file.sha256 {
        Some(hash) => format!("SHA-256 {}", one_line(hash)),
        None => "no hash on record".to_owned(),
    };
    Reference::File(one_line(&file.path).into_owned(), hash)
}

pub fn blocks(model: &Model) -> Vec<Block> {
    let mut items = Vec::new();
    let mut has_files = false;
    for (id, item) in model.case().items() {
        let links = item.links.iter().map(link);
        let references: Vec<Reference> = links.chain(item.files.iter().map(file)).collect();
        if references.is_empty() {
            continue;
        }
        has_files |= !item.files.is_empty();
        let mut words = one_line(&item.marking()).into_owned();
        words += &first_words(&item.text, QUOTED_WIDTH);
        if item.retracted {
            words += " (retracted)";
        }
        items.push(References {
            id,
            words,
            references,
        });
    }
    let note = "The files are not part of this brief. Their paths start from the case's folder.";
    let mut blocks = vec![Block::References(items)];
    blocks.extend(has_files.then(|| Block::Note(note.to_owned())));
    blocks
}
