//! What a search found, in words.

use crate::case::Case;
use crate::casework::search::Found;
use crate::report::words;

/// One line of the results.
#[derive(Debug)]
pub struct FoundLine {
    /// "E3", or "Question".
    pub place: String,
    pub text: String,
}

pub fn line(case: &Case, found: Found) -> FoundLine {
    let frame = case.frame();
    let (place, text) = match found {
        Found::Question => ("Question".to_owned(), frame.question.clone()),
        Found::Hypothesis(id) => (
            "Hypothesis".to_owned(),
            frame.hypotheses[id].name.to_string(),
        ),
        Found::Notes => ("Notes".to_owned(), frame.notes.to_string()),
        Found::Conclusion => {
            let texts = frame.conclusion.iter().flat_map(|it| it.texts());
            let text = texts.collect::<Vec<_>>().join(" ");
            ("Conclusion".to_owned(), text.trim().to_owned())
        }
        Found::Item(id) => {
            let mut text = String::new();
            if let Some(item) = case.get(id) {
                if item.retracted {
                    text += "RETRACTED: ";
                }
                text += &words::headline(item);
                if let Some(source) = &item.source {
                    text += &format!(" ({source})");
                }
            }
            (id.to_string(), text)
        }
    };
    FoundLine { place, text }
}
