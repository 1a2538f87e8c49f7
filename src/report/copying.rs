//! Copying an item to another case, in words.

use crate::case::ItemId;
use crate::casework::copying::Objection;

/// `case` is the name of the other case's file.
pub fn objection(objection: &Objection, id: ItemId, case: &str) -> String {
    match objection {
        Objection::Duplicate(copy) => format!("{case} already has {id}, as its {copy}"),
        Objection::AboveItsBanner { marking, banner } if banner.is_empty() => {
            format!("{id} is marked {marking}, and {case} holds nothing marked")
        }
        Objection::AboveItsBanner { marking, banner } => {
            format!("{id} is marked {marking}, and {case} goes only up to {banner}")
        }
    }
}
