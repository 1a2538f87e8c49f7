//! Red-cell alternatives, evaluated beside the main assessment.

use crate::case::{Case, Name};
use crate::inference::Model;
use crate::{Error, Result};

/// A red-cell alternative, evaluated.
#[derive(Debug)]
pub struct Alternative {
    pub name: Name,
    /// Or why it cannot be evaluated.
    pub model: Result<Model>,
    /// Why each override that no longer applies does not.
    pub lapsed: Vec<Error>,
}

impl Alternative {
    /// One of `case`, on the date of `main`, which is of the same case or another state of it.
    pub fn named(name: &Name, case: &Case, main: &Model) -> Result<Self> {
        let (case, lapsed) = case.alternative(name)?;
        let model = Model::near(case, main.as_of(), Some(main));
        Ok(Self {
            name: model
                .case()
                .frame()
                .alternative
                .as_ref()
                .unwrap_or(name)
                .clone(),
            model: model.check().map(|()| model),
            lapsed,
        })
    }

    /// Each is evaluated only when it is reached, since each is as large as the main model.
    pub fn each(case: &Case, main: &Model) -> impl Iterator<Item = Self> {
        let names = case.frame().alternatives.keys();
        names.filter_map(move |name| Self::named(name, case, main).ok())
    }
}
