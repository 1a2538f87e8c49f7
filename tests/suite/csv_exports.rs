//! A CSV export reads back to the estimate that it was written with.

use deciban::internals::exchange::{EXAMPLES, Incoming, Reading, export};
use deciban::internals::inference::Model;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::common::generated::{config, evidence, model_of, rich_document};
use crate::common::*;

/// What the reader takes for something other than an item, in a sheet that a person made.
const LABELS: [&str; 20] = [
    "Total",
    "totals",
    "Prior",
    "Priors",
    "P(H)",
    "Base rate",
    "Posterior",
    "Sum",
    "Product",
    "Score",
    "Part of",
    "Window from",
    "Window until",
    "Evidence",
    "```",
    "sep=;",
    "-",
    "n/a",
    "=1+1",
    "E1",
];

fn deceiver() -> Folder {
    let folder = Folder::new();
    folder.ok("demo deceiver -o n.case");
    folder.ok("export n.case -o out.csv");
    folder
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn any_case_comes_back_whatever_its_items_and_sources_are_called(
        mut document in rich_document(8),
        labels in vec(select(&LABELS[..]), 8),
        blank_like in select(vec!["NA", "-", "?", "TBD"]),
    ) {
        for (item, label) in evidence(&mut document).iter_mut().zip(labels) {
            item["text"] = json!(label);
        }
        let renamed = document.to_string().replace("S0", blank_like).replace("K0", blank_like);
        let model = model_of(&serde_json::from_str(&renamed).unwrap());
        let folder = Folder::new();
        for file in ["out.csv", "out.xlsx"] {
            let path = folder.path(file);
            folder.write(file, export::export(&model, &path).unwrap().bytes);
            let read = Incoming::read(&path, &Reading::on(TODAY)).unwrap().into_case().unwrap();
            let texts = |case: &deciban::internals::case::Case| -> Vec<String> {
                case.items().map(|(_, item)| item.text.clone()).collect()
            };
            prop_assert_eq!(texts(&read), texts(model.case()));
            let read = Model::new(read, TODAY).posterior().probabilities();
            assert_within(1e-9, &read, &model.posterior().probabilities());
        }
    }
}

#[test]
fn every_example_comes_back() {
    for example in EXAMPLES.iter() {
        let folder = Folder::new();
        folder.ok(&format!("demo {} -o n.case", example.name));
        folder.ok("export n.case -o out.csv");
        assert_near(folder.first("out.csv"), folder.first("n.case"));
        assert_says(&folder.ok("import n.case out.csv"), &["Nothing changed"]);
    }
}

#[test]
fn an_export_with_a_row_added_reads_as_its_case_does_with_that_row() {
    let folder = deceiver();
    let before = folder.first("n.case");
    folder.write(
        "out.csv",
        folder.read("out.csv") + ",2020-01-01,Something more,90%,10%\r\n",
    );
    folder.ok("import n.case out.csv");
    assert!(folder.first("n.case") > before);
    assert_near(folder.first("out.csv"), folder.first("n.case"));
}

#[test]
fn an_export_that_has_lost_its_settings_is_refused_except_by_its_own_case() {
    let folder = deceiver();
    let exported = folder.read("out.csv");
    let lines = exported.lines().filter(|line| !line.contains(",Prior,"));
    folder.write("out.csv", lines.collect::<Vec<_>>().join("\n"));
    assert_says(
        &folder.refused("show out.csv"),
        &["\"Case settings\" is empty"],
    );
    assert_says(&folder.ok("import n.case out.csv"), &["Nothing changed"]);

    folder.write("out.csv", exported.replace("Case settings", "Spare"));
    assert_says(
        &folder.ok("show out.csv"),
        &["Posterior columns end with", "23.4%"],
    );
}
