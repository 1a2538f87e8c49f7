//! What a template brings, in words.

use crate::case::Name;
use crate::casework::template::{Origin, Template};
use crate::files::name_of;
use crate::text::{count, list};

/// Where it is from and whose numbers it holds, and then its cautions. With no full stops.
pub fn summary(template: &Template) -> Vec<String> {
    let indicators = match template.indicators.len() {
        0 => "no indicators".to_owned(),
        number => count(number, "indicator"),
    };
    let mut lines = vec![match &template.origin {
        Origin::Shipped(name) => format!(
            "the {name} template has {indicators}. Its priors and likelihoods are illustrative \
             and model-written: replace them with your own"
        ),
        Origin::File(path) => format!(
            "from {}: its hypotheses and {indicators}, with the numbers that were judged for it, \
             and no evidence, dates or sources",
            name_of(path)
        ),
    }];
    if !template.frame.classification.is_empty() {
        lines.push(format!("it stays marked {}", template.frame.classification));
    }
    lines.extend(template.cautions.iter().cloned());
    lines
}

/// What becomes of the indicators, if hypotheses have been added that they say nothing of.
pub fn about_newcomers(template: &Template, newcomers: &[&Name]) -> Option<String> {
    (!newcomers.is_empty() && !template.indicators.is_empty()).then(|| {
        format!(
            "the indicators have no numbers for {}, and will be unassessed until you give them",
            list(newcomers)
        )
    })
}
