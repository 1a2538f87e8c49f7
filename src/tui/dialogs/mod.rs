//! What can sit on top of a view, and the effects by which views and actions ask for anything.
//! They are one module because each holds the other: an effect opens a form, which submits an
//! effect.

mod answers;
mod effect;
mod field;
mod finder;
mod form;
mod form_draft;
mod form_keys;
mod handles;
pub mod line;
mod menu;
mod merging;
mod page;
pub mod path;
mod question;
pub mod rows;
mod submit;

pub use answers::{Answers, Note};
pub use effect::{Action, Effect, News, PlainAction, Sequel, Tone};
pub use field::FormField;
pub use finder::Finder;
pub use form::Form;
pub use form_keys::FORM_KEYS;
pub use handles::{
    ChoiceField, FieldId, Fields, Handle, OptionalField, ParsedField, ProbField, TextField,
    YesNoField,
};
pub use menu::menu;
pub use merging::Merging;
pub use page::Page;
pub use question::{Question, action};
pub use submit::Submit;
