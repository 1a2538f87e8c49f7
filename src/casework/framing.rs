//! The two hypotheses that a first list most often lacks: that both are true, and that none is.

use crate::Result;
use crate::analysis::watch::CATCH_ALL;
use crate::case::Name;

pub const BOTH: &str = "Both";

const NEGATIONS: [&str; 8] = [
    "no", "not", "non", "never", "nothing", "nobody", "cannot", "without",
];
/// The words that come and go when a statement is denied.
const AUXILIARIES: [&str; 14] = [
    "a", "an", "the", "is", "are", "was", "were", "do", "does", "did", "will", "has", "have", "can",
];
const OPPOSITES: [[&str; 2]; 5] = [
    ["yes", "no"],
    ["true", "false"],
    ["guilty", "innocent"],
    ["present", "absent"],
    ["positive", "negative"],
];

fn words(name: &str) -> Vec<String> {
    let spelt_out = name
        .to_lowercase()
        .replace('’', "'")
        .replace("won't", "will not")
        .replace("can't", "can not")
        .replace("n't", " not")
        .replace(['¬', '~'], "not ");
    let words = spelt_out.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn is_denial(name: &str) -> bool {
    words(name)
        .iter()
        .any(|it| NEGATIONS.contains(&it.as_str()))
}

/// What a name speaks of, whether it asserts that or denies it.
fn topic(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|it| !NEGATIONS.contains(&it.as_str()) && !AUXILIARIES.contains(&it.as_str()));
    let stem = |word: &String| word.trim_end_matches(['s', 'd', 'e']).to_owned();
    words.iter().map(stem).collect()
}

/// Whether the second is the first denied, so that between them they leave nothing out.
fn denies(first: &str, second: &str) -> bool {
    let [one, other] = [first, second].map(|name| words(name).join(" "));
    let is_prefixed = |prefix: &&str| other.strip_prefix(prefix) == Some(one.as_str());
    // A bare "No" or "It will not" denies whatever came before it.
    let is_of_the_same = topic(second) == topic(first) || topic(second).iter().all(|it| it == "it");
    OPPOSITES.contains(&[one.as_str(), other.as_str()])
        || ["un", "in", "non", "dis"].iter().any(is_prefixed)
        || (is_denial(second) && !is_denial(first) && is_of_the_same && other != "nobody")
}

fn is_catch_all(name: &str) -> bool {
    let words = words(name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    matches!(
        words[..],
        [.., "else" | "other" | "others"]
            | ["neither" | "none" | "other", ..]
            | ["some" | "any", "other", ..]
    )
}

/// The two that "Both" would join, if there are just two and they could be true together.
fn pair(names: &[&Name]) -> Option<[usize; 2]> {
    let is_substantial = |&index: &usize| !is_catch_all(names[index]) && !names[index].is(BOTH);
    let substantial: Vec<usize> = (0..names.len()).filter(is_substantial).collect();
    let pair = <[usize; 2]>::try_from(substantial).ok()?;
    (!are_exhaustive(names) && !pair.iter().any(|&index| is_denial(names[index]))).then_some(pair)
}

fn are_exhaustive(names: &[&Name]) -> bool {
    let is_denied = |first: &&Name| names.iter().any(|second| denies(first, second));
    names.iter().any(is_denied)
}

/// Those of "Both" and "Something else" that would make sense after these hypotheses.
pub fn offers(names: &[&Name]) -> Vec<&'static str> {
    let mut offers = Vec::new();
    if pair(names).is_some() && !names.iter().any(|name| name.is(BOTH)) {
        offers.push(BOTH);
    }
    if names.len() > 1 && !are_exhaustive(names) && !names.iter().any(|it| is_catch_all(it)) {
        offers.push(CATCH_ALL);
    }
    offers
}

/// Where "Both" is among the hypotheses, the two that now stand for themselves alone.
pub fn narrowed_by_both(names: &[&Name]) -> Vec<usize> {
    let Some(both) = names.iter().position(|name| name.is(BOTH)) else {
        return Vec::new();
    };
    // It was offered for the two before it, whatever has been added since.
    let pair = pair(&names[..both]).or_else(|| pair(names));
    pair.into_iter().flatten().collect()
}

/// A name that says so.
pub fn only(name: &Name) -> Result<Name> {
    if words(name).iter().any(|it| it == "only" || it == "alone") {
        return Ok(name.clone());
    }
    Name::parse(&format!("{name} only"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(typed: &str) -> Vec<&'static str> {
        let names: Vec<Name> = typed
            .split('/')
            .map(|it| Name::parse(it).unwrap())
            .collect();
        offers(&names.iter().collect::<Vec<_>>())
    }

    #[test]
    fn a_statement_and_its_denial_need_nothing_more() {
        for typed in [
            "Attack/No attack",
            "Not guilty/Guilty",
            "Yes/No",
            "H/¬H",
            "Stable/Unstable",
            "Northland attacks/Northland does not attack",
            "It will rain/It won't",
            "Attack/Coercion/No attack",
            "Butler",
        ] {
            assert!(offered(typed).is_empty(), "{typed}");
        }
    }

    #[test]
    fn each_is_offered_once_and_both_only_for_a_pair() {
        assert_eq!(offered("Butler/Cook"), [BOTH, CATCH_ALL]);
        assert_eq!(offered("Butler/Cook/both"), [CATCH_ALL]);
        assert_eq!(offered("Butler/Cook/Someone else"), [BOTH]);
        assert_eq!(offered("Butler/Cook/Maid"), [CATCH_ALL]);
        assert_eq!(offered("Butler/Nobody"), [CATCH_ALL]);
        assert_eq!(offered("Attack/No change"), [CATCH_ALL]);
        assert!(offered("Butler/Cook/Both/Neither").is_empty());
    }
}
