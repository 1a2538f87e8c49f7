use clap::Args;

use crate::Result;
use crate::case::entry::optional;
use crate::casework::concluding::Concluding;
use crate::inference::Model;
use crate::report::conclusion;

// The analyst's own words for a brief. An empty value removes that part.
#[derive(Debug, Args)]
pub struct ConclusionFlags {
    /// What you conclude, in your own words, for the top of a brief
    #[arg(long, value_name = "TEXT")]
    bottom_line: Option<String>,
    /// What follows from it for the reader
    #[arg(long, value_name = "TEXT")]
    implications: Option<String>,
    /// How far you trust the judgment, apart from how likely it is: low, moderate or high
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<String>,
    /// What that confidence rests on
    #[arg(long, value_name = "TEXT")]
    confidence_why: Option<String>,
    /// The conclusion still holds, though the judgment has changed since it was written
    #[arg(long)]
    reaffirm: bool,
}

impl ConclusionFlags {
    fn is_given(&self) -> bool {
        let parts = [
            &self.bottom_line,
            &self.implications,
            &self.confidence,
            &self.confidence_why,
        ];
        self.reaffirm || parts.iter().any(|part| part.is_some())
    }

    pub fn concluding(&self) -> Result<Option<Concluding>> {
        let confidence = self.confidence.as_deref();
        let confidence = confidence.map(|text| optional(text, str::parse));
        let concluding = Concluding {
            bottom_line: self.bottom_line.clone(),
            implications: self.implications.clone(),
            confidence: confidence.transpose().map_err(|it| it.at("--confidence"))?,
            why: self.confidence_why.clone(),
            reaffirms: self.reaffirm,
        };
        Ok(self.is_given().then_some(concluding))
    }

    pub fn note(&self, model: &Model) -> Option<String> {
        let warning = conclusion::out_of_date(model).filter(|_| self.is_given())?;
        Some(format!(
            "{warning}; if all of it still holds, add --reaffirm"
        ))
    }
}
