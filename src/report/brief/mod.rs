//! A brief: one printed page for a decision maker and, if it is asked for, an annex for a reviewer.
//!
//! Each section of the page has a file that words all that it could say. `fit` then chooses how much
//! of that the page has room for, and `markup` writes it out.

mod alternative;
mod annex;
mod assumptions;
mod cautions;
mod changes;
mod evidence;
mod fit;
mod inputs;
mod judgment;
mod markup;
mod measure;
mod page;
mod panel;
mod phrases;
mod references;
mod sourcing;
mod watching;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use self::markup::Markup;
use self::page::Page;
use super::chart;
use crate::analysis::challenge::Challenge;
use crate::analysis::grounds;
use crate::analysis::review::Review;
use crate::analysis::score::Scorecard;
use crate::casework::disclosure::{Disclosure, Material, Output, Trail};
use crate::inference::{Model, Sampling};
use crate::{Result, files, refuse};

/// Whether the page is followed by every input, the conventions, the review and the trail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Annex {
    #[default]
    Omitted,
    Attached,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Where it will be saved. Its extension says what to make.
    pub path: &'a Path,
    /// The chart alone has none, whatever this says.
    pub annex: Annex,
    /// The highest marking that its readers may see.
    pub up_to: Option<&'a str>,
}

/// A brief that is ready to be saved.
#[derive(Debug, Default)]
pub struct Brief {
    pub bytes: Vec<u8>,
    /// What whoever asked for it should know.
    pub notes: Vec<String>,
    /// The review's open findings, in sentences. The chart alone has none.
    pub findings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Document(Markup),
    Svg,
    Png,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match files::extension(path).as_str() {
            "html" | "htm" => Some(Self::Document(Markup::Html)),
            "md" | "markdown" => Some(Self::Document(Markup::Markdown)),
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }
}

/// Whether a file's name asks for a brief or for its chart.
pub fn is_brief(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// Whether a file's name asks for the page, which can have an annex, and not for the chart alone.
pub fn is_page(path: &Path) -> bool {
    matches!(Format::of(path), Some(Format::Document(_)))
}

/// Makes a brief, or its chart. `None` if it was cancelled.
pub fn make(material: Material, request: Request, cancel: &AtomicBool) -> Result<Option<Brief>> {
    let Some(format) = Format::of(request.path) else {
        refuse!("cannot write a brief to {}", request.path.display();
            "end the name in .html, .md, .svg or .png");
    };
    let output = match (format, request.annex) {
        (Format::Document(_), Annex::Attached) => Output::FullBrief,
        _ => Output::Brief,
    };
    let disclosure = Disclosure::of(material, output, request.up_to)?;
    let mut brief = render(&disclosure, format, cancel)?;
    if let Some(brief) = &mut brief {
        brief.notes.splice(0..0, disclosure.notes);
    }
    Ok(brief)
}

/// A brief gives whole percentages, so a very large case need not wait for the usual draws. The
/// annex says how many there were.
fn sampling(model: &Model) -> Sampling {
    const FEWEST: usize = 1000;
    let affordable = |rate: usize| (rate / FEWEST * FEWEST).clamp(FEWEST, Sampling::USUAL_DRAWS);
    Sampling {
        draws: model.draws_a_second().map(affordable),
        ..Sampling::default()
    }
}

fn picture(chart: &chart::Page, format: Format) -> Result<Brief> {
    let bytes = if format == Format::Png {
        chart.png()?
    } else {
        (chart.svg()? + "\n").into_bytes()
    };
    Ok(Brief {
        bytes,
        ..Brief::default()
    })
}

fn render(disclosure: &Disclosure, format: Format, cancel: &AtomicBool) -> Result<Option<Brief>> {
    let model = &disclosure.model;
    let draw = || {
        let band = model.band(sampling(model), cancel)?;
        Some((chart::Page::of(disclosure, &band, cancel), band))
    };
    let Format::Document(markup) = format else {
        return draw().map(|(chart, _)| picture(&chart, format)).transpose();
    };

    let question = || {
        rayon::join(
            || grounds::supports(model, cancel),
            || Review::of(model, cancel),
        )
    };
    let (Some((chart, band)), (Some(supports), Some(review))) = rayon::join(draw, question) else {
        return Ok(None);
    };
    let foresight = disclosure.trail.as_ref().and_then(Trail::foresight);
    let card = Scorecard::of(model, &supports, foresight.as_ref());
    let whole = Page::of(disclosure, &band, &supports, &review, card.as_ref());
    let fitted = fit::fit(&whole, &chart)?;

    let mut annex = Vec::new();
    if disclosure.output == Output::FullBrief {
        let Some(found) = Challenge::with_supports(model, supports, cancel) else {
            return Ok(None);
        };
        annex = annex::chapters(disclosure, &band, &found, &review, card.as_ref());
    }
    let mut notes = judgment::advice(model);
    if !fitted.layout.fits() {
        notes.push(
            "the marking and the names are too long for the brief to fit one page".to_owned(),
        );
    }
    Ok(Some(Brief {
        bytes: markup.write(&fitted, &annex)?.into_bytes(),
        notes,
        findings: cautions::open(disclosure, &review),
    }))
}
