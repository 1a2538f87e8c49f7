//! The templates that are built into the program.

use super::{Origin, Template};
use crate::exchange::{Reading, document};
use crate::text::{list, quote};
use crate::{Error, Result};

/// It is left in the case, so it has to stay true after the analyst has restated the numbers.
pub(super) const LABEL: &str =
    "The template's starting numbers were illustrative and model-written, and came from no data.";

#[derive(Debug)]
pub struct Shipped {
    pub name: &'static str,
    pub about: &'static str,
    text: &'static str,
}

macro_rules! shipped {
    ($name:literal, $about:literal) => {
        Shipped {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../../assets/case-templates/", $name, ".ron")),
        }
    };
}

pub const SHIPPED: &[Shipped] = &[
    shipped!("attack", "Warning of an attack"),
    shipped!("attribution", "Attribution of an incident"),
    shipped!("outage", "The root cause of an outage"),
];

impl Shipped {
    pub(super) fn find(name: &str) -> Result<&'static Self> {
        let found = SHIPPED.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names = list(SHIPPED.iter().map(|it| it.name));
            Error::not_found(format!(
                "there is no template or file called {}",
                quote(name)
            ))
            .fix(format!("name a case or a document, or one of {names}"))
        })
    }

    pub fn origin(&self) -> Origin {
        Origin::Shipped(self.name.to_owned())
    }

    pub(super) fn read(&self, reading: &Reading) -> Result<Template> {
        let case = document::read(self.text, document::Syntax::Ron, reading)?.into_case()?;
        let mut template = Template::of(self.origin(), &case, None);
        // Another case's notes are about its events. These say what each hypothesis means.
        template.frame.notes = format!("{} {LABEL}", case.frame().notes).into();
        for indicator in &mut template.indicators {
            indicator.rationale = format!("{} {LABEL}", indicator.rationale);
        }
        Ok(template)
    }
}
