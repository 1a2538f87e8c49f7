//! Writing a brief as HTML or Markdown. The templates escape whatever a user wrote.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::annex::{Block, Chapter};
use super::fit::Fitted;
use super::measure::Layout;
use super::page::{Page, Section};
use super::references::Reference;
use crate::case::Confidence;
use crate::report::chart::Font;
use crate::report::markdown;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Html,
    Markdown,
}

#[derive(Template)]
#[template(path = "brief.html", config = "assets/templates/askama.toml")]
struct Html<'a> {
    page: &'a Page,
    layout: &'a Layout,
    chart: &'a str,
    columns: [&'a [Section]; 2],
    annex: &'a [Chapter],
    /// Each weight of the font, with its file in base 64.
    fonts: [(u16, String); 2],
}

#[derive(Template)]
#[template(path = "brief.md", config = "assets/templates/askama.toml")]
struct Markdown<'a> {
    page: &'a Page,
    chart: String,
    annex: &'a [Chapter],
}

/// Such as an address, which would push its table off the page if it were kept whole.
fn has_long_word(text: &str) -> bool {
    text.split_whitespace().any(|word| word.len() > 40)
}

impl Markup {
    pub fn write(self, fitted: &Fitted, annex: &[Chapter]) -> Result<String> {
        let Fitted {
            page,
            chart,
            layout,
        } = fitted;
        let text = match self {
            Self::Html => {
                let fonts = [(400, Font::regular(1.0)), (600, Font::bold(1.0))];
                let html = Html {
                    page,
                    layout,
                    chart: &chart.svg,
                    columns: page.sections.split_at(layout.in_first_column).into(),
                    annex,
                    fonts: fonts.map(|(weight, font)| (weight, STANDARD.encode(font.file()))),
                };
                html.render()
            }
            Self::Markdown => {
                let chart = markdown::data_address(&chart.svg);
                Markdown { page, chart, annex }.render()
            }
        };
        text.map_err(Error::new)
    }
}
