//! Briefs, charts and networks.

use crate::common::*;
use crate::reference::{both_ways, model_cases};
use crate::sheets::with_reference_sheets;
use crate::workbench::open;

fn briefed_demo() -> Folder {
    let folder = Folder::new();
    folder.write("cable.ron", include_str!("../../assets/examples/cable.ron"));
    for command in [
        "import n.case cable.ron",
        "set n.case --classification EXERCISE",
        "mark n.case Monday",
        "observe n.case E14 seen",
        "revise n.case E9 --classification U",
    ] {
        folder.ok(command);
    }
    folder
}

#[test]
fn a_brief_has_every_part_in_order_between_its_markings() {
    let folder = briefed_demo();
    let head = folder.json("verify n.case")["head"]
        .as_str()
        .unwrap()
        .to_owned();
    let parts = [
        "EXERCISE",
        "20 Mar 2026",
        "“Sabotage” is likely (",
        "Warning.",
        "Evidence for “Sabotage”",
        "Evidence against it",
        "The nearest alternative",
        "The sources",
        "Since the briefing of 20 Mar 2026",
        "What to watch",
        &head,
        "Annex",
        "90% band of",
        "The review",
        "drove it",
        "would change it",
        "since the last briefing",
        "Red-cell",
        "collect next",
        "Conventions",
        "(U) An anchor scar",
        "pay dispute",
        "Audit trail",
        &head,
        "EXERCISE",
    ];
    for file in ["b.html", "b.md"] {
        folder.ok(&format!("report n.case --full -o {file}"));
        let text = folder.read(file);
        let rest = parts.iter().fold(&*text, |rest, part| {
            &rest[rest
                .find(part)
                .unwrap_or_else(|| panic!("{file} lacks {part}"))
                + part.len()..]
        });
        assert!(rest.len() < 80, "{file} goes on after its marking");
    }
    let html = folder
        .read("b.html")
        .replace("http://www.w3.org/2000/svg", "");
    assert!(
        html.contains("<svg")
            && !["http:", "https:", "<script", " src=", "<link"]
                .iter()
                .any(|outside| html.contains(outside))
    );
}

#[test]
fn users_text_stays_text_in_every_output() {
    let folder = with_reference_sheets();
    folder.ok("import n.case hostile-text.csv");
    folder.ok("set n.case --question '<b>Q</b>\x1b' --classification '<b>S&T'");
    folder.ok("hypothesis rename n.case Attack '<b>|x'");
    for (command, file) in [
        ("report --full", "b.html"),
        ("report --full", "b.md"),
        ("report", "b.svg"),
        ("export", "n.xmlbif"),
    ] {
        folder.ok(&format!("{command} n.case -o {file}"));
        assert!(
            !folder.read(file).contains("<b>") && !folder.read(file).contains('\x1b'),
            "{file}"
        );
    }
    assert_says(
        &folder.read("b.md"),
        &[
            "=1+1, &lt;b&gt;bold&lt;/b&gt; &amp; a \\| bar |",
            "␛\\[31mred␛\\[0m and<br>a second line |",
        ],
    );
}

#[test]
fn output_never_replaces_a_case_or_its_own_input() {
    let folder = with_reference_sheets();
    folder.ok("import n.case clean.csv");
    folder.write("disguised.html", folder.read("n.case"));
    let before = ["n.case", "disguised.html", "clean.csv"].map(|file| folder.read(file));
    assert_says(
        &folder.refused("report n.case -o disguised.html"),
        &["case file"],
    );
    assert_says(
        &folder.refused("export clean.csv -o n.case"),
        &["case file"],
    );
    assert_says(
        &folder.refused("export clean.csv -o ./clean.csv"),
        &["being read"],
    );
    assert_eq!(
        ["n.case", "disguised.html", "clean.csv"].map(|file| folder.read(file)),
        before
    );
}

#[test]
fn exports_say_what_they_could_not_carry() {
    let folder = briefed_demo();
    assert_says(
        &folder.ok("export n.case -o x.csv"),
        &["the trail", "alternatives"],
    );
    assert_says(
        &folder.ok("export n.case -o x.xmlbif"),
        &["no exact form", "E6 and E7"],
    );
    folder.ok("export n.case -o x.json");
    assert_same(
        &folder.json("alternative x.json")["alternatives"][0]["posterior"],
        &folder.json("alternative n.case")["alternatives"][0]["posterior"],
    );
}

fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    rest.split('<').next()
}

/// For each of a variable's `states`, the chance of what was observed under it, as any network tool
/// would sum it. `Hypothesis` is held at `truth`. With no variable, it sums the whole network.
fn likelihoods(network: &str, parent: Option<&str>, states: usize, truth: usize) -> Vec<f64> {
    let mut products = vec![1.0; states];
    let definitions = network.split("<DEFINITION>").skip(1);
    for definition in definitions.filter(|definition| inside(definition, "GIVEN") == parent) {
        let name = inside(definition, "FOR");
        let mut variables = network.split("<VARIABLE").skip(1);
        let variable = variables
            .find(|variable| inside(variable, "NAME") == name)
            .unwrap();
        let observed = match name {
            Some("Hypothesis") => Some(truth),
            _ => ["observed = yes", "observed = no"]
                .iter()
                .position(|it| variable.contains(it)),
        };
        let below = likelihoods(network, name, variable.matches("<OUTCOME>").count(), truth);
        let table = inside(definition, "TABLE").unwrap().split(' ');
        let table: Vec<f64> = table.map(|p| p.parse().unwrap()).collect();
        for (product, row) in products.iter_mut().zip(table.chunks(below.len())) {
            let possible = (0..below.len()).filter(|&own| observed.is_none_or(|it| it == own));
            *product *= possible.map(|own| row[own] * below[own]).sum::<f64>();
        }
    }
    products
}

#[test]
fn the_exported_network_gives_our_posterior() {
    for case in model_cases() {
        let (folder, [document, _]) = both_ways(&case["case"]);
        let as_of = case["as_of"].as_str().unwrap();
        folder.ok(&format!("export {document} --as-of {as_of} -o n.xmlbif"));
        let network = folder.read("n.xmlbif");
        let expected = numbers(&case["expected"]["posterior"]);
        let weigh = |truth| likelihoods(&network, None, 1, truth)[0];
        let weights: Vec<f64> = (0..expected.len()).map(weigh).collect();
        let total: f64 = weights.iter().sum();
        let posterior: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        assert_within(1e-9, &posterior, &expected);
    }
}

#[test]
fn the_workbench_writes_a_brief_and_never_over_another() {
    let folder = briefed_demo();
    for _ in 0..2 {
        let past_the_questions = format!("Cb{}", "<Enter>".repeat(6));
        assert_says(&open(&folder).press(&past_the_questions), &["Wrote"]);
    }
    assert_eq!(
        folder.read("n-brief-2026-03-20.html"),
        folder.read("n-brief-2026-03-20-2.html")
    );
    open(&folder).press("B<Enter>");
    assert_near(folder.first("n.xlsx"), folder.first("n.case"));
}
