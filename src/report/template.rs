//! What a template brings, in words.

use crate::case::Name;
use crate::casework::template::{Origin, Template};
use crate::files::name_of;
use crate::text::{count, list};

/// Where it is from and whose numbers it holds, and then its cautions. With no full stops.
pub fn summary(template: &Template) -> Vec<String> {
    let brings = match template.indicators.len() {
        0 => "hypotheses and priors, and has no indicators".to_owned(),
        number => format!("hypotheses, priors and {}", count(number, "indicator")),
    };
    let mut lines = vec![match &template.origin {
        Origin::Shipped(name) => format!("the {name} template gives its {brings}"),
        Origin::File(path) => format!("{} gives its {brings}", name_of(path)),
    }];
    lines.push(whose_numbers(template).to_owned());
    if !template.frame.classification.is_empty() {
        lines.push(format!("it stays marked {}", template.frame.classification));
    }
    lines.extend(template.cautions.iter().cloned());
    lines
}

/// Why they should not be taken as they are. With no full stop.
pub fn whose_numbers(template: &Template) -> &'static str {
    match template.origin {
        Origin::Shipped(_) => "the numbers are illustrative and model-written: give your own",
        Origin::File(_) if template.is_illustrative() => {
            "the numbers began as illustrative and model-written: check each of them"
        }
        Origin::File(_) => "the numbers were judged for that case: check that they suit this one",
    }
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
