//! Starting a case from a shipped template, or from another case.

use deciban::internals::analysis::indicators::Indicator;
use deciban::internals::analysis::watch;
use deciban::internals::case::{Case, Item, Outcome};
use deciban::internals::casework::template::SHIPPED;
use deciban::internals::inference::Model;
use deciban::internals::journal::Journal;
use serde_json::json;

use crate::common::*;

fn case(folder: &Folder, file: &str) -> Case {
    Journal::open(&folder.path(file)).unwrap().case().clone()
}

fn items(case: &Case) -> Vec<&Item> {
    case.items().map(|(_, item)| item).collect()
}

/// An item's likelihood under each hypothesis that has no parts, as typed.
fn row(case: &Case, index: usize) -> Vec<String> {
    let hypotheses = case.hypotheses();
    let shown = |id| items(case)[index].assessment.shown(id, hypotheses);
    hypotheses.leaves().map(shown).collect()
}

/// `old.case`, in which E1 is evidence, E2 was watched for and seen, and E3 is still pending.
fn with_old_case() -> Folder {
    let folder = Folder::new();
    let document = json!({
        "question": "Will Northland attack by 31 May 2026?",
        "notes": "The talks broke down",
        "as_of": "2026-04-01",
        "half_life_days": 90,
        "hypotheses": [
            {"name": "Attack", "prior": "20%", "warn_above": "40%",
             "window": {"from": "2026-01-01", "until": "2026-05-31"},
             "parts": [{"name": "Raid", "prior": "70%"}, {"name": "Invasion"}]},
            {"name": "Northland only wants concessions", "label": "Coercion", "prior": "30%"},
            {"name": "Routine"}
        ],
        "sources": [{"name": "Heron", "grade": "B", "alias": "Bluebird"}, {"name": "Colonel Ivanov"}],
        "clusters": [{"name": "Convoy", "origin": "Heron"}],
        "assumptions": [{"name": "No floods", "holds": "80%"}, {"name": "Talks are real", "holds": "50%"}],
        "evidence": [
            {"text": "Two brigades are camped at the border", "date": "2026-03-02", "source": "Kestrel",
             "rests_on": ["Talks are real"], "likelihoods": {"Attack": "80%"}, "otherwise": "30%"},
            {"text": "HERON says that leave is cancelled", "date": "2026-03-03", "outcome": "pending",
             "rationale": "Ivanov and Bluebird agree, as of 2026-03-03. See E1: two brigades are camped at the border.",
             "likelihoods": {"Attack": "60%", "Coercion": "25%"}, "otherwise": "10%"},
            {"text": "Bridges move", "date": "2026-03-04", "outcome": "pending", "deadline": "2026-04-18",
             "review_by": "2026-04-09", "source": "Colonel Ivanov", "grade": "C3", "cluster": "Convoy",
             "notes": "Ask again", "given": ["E2"], "rests_on": ["No floods"],
             "rationale": "Unlike E2, kestrel can see it",
             "likelihoods": {"Raid": "15%", "Invasion": "90%"}, "otherwise": "5%"}
        ]
    });
    folder.write("old.json", document.to_string());
    folder.ok("import old.case old.json");
    folder.ok("observe old.case E2 seen --date 2026-03-20");
    folder
}

#[test]
fn hypotheses_and_indicators_carry_with_their_numbers() {
    let folder = with_old_case();
    folder.ok("resolve old.case Routine");
    let said = folder.ok("new n.case --template old.case");
    assert_says(&said, &["2 indicators", "[source] and [date]"]);

    let new = case(&folder, "n.case");
    assert_eq!(new.frame().question, "Will Northland attack by [date]?");
    assert!(new.frame().is_changing() && !new.frame().is_closed());
    let shown = folder.json("show n.case");
    assert_same(&shown["posterior"], &json!([0.14, 0.06, 0.3, 0.5]));
    assert!(new.hypotheses().find("Coercion").is_ok());
    assert_says(&folder.ok("watch n.case"), &["40", "not passed"]);

    let items = items(&new);
    assert_eq!(items.len(), 2);
    let is_fresh = |it: &&Item| it.outcome == Outcome::Pending && it.provisional;
    assert!(items.iter().all(is_fresh));
    assert_eq!(items[0].text, "[source] says that leave is cancelled");
    assert_eq!(row(&new, 0), ["60%", "60%", "25%", "10%"]);
    assert_eq!(row(&new, 1), ["15%", "90%", "5%", "5%"]);
    assert_eq!(items[1].given[0].to_string(), "E1");
    assert_eq!(items[1].rationale, "Unlike E1, [source] can see it");
    assert_near(new.frame().holds(&items[1].rests_on[0]), 0.8);
}

#[test]
fn no_evidence_date_or_source_is_anywhere_in_the_new_file() {
    let folder = with_old_case();
    folder.ok("revise old.case E2 --text 'Leave was cancelled at Karsk' --rationale 'Karsk again'");
    folder.ok("revise old.case E1 --source Osprey");
    folder.ok("new n.case --template old.case");
    let file = folder.read("n.case").to_lowercase();
    let planted = "heron bluebird ivanov kestrel osprey convoy brigades karsk talks 2026-0 may \
        window deadline review_by as_of grade:";
    for word in planted.split_whitespace().chain(["ask again"]) {
        assert!(!file.contains(word), "{word} is in {file}");
    }
}

#[test]
fn retracted_and_redacted_indicators_stay_behind() {
    let folder = Folder::with_case();
    for text in ["Kept", "Withdrawn", "Erased"] {
        folder.ok(&format!(
            "add n.case {text} --outcome pending --likelihood Attack=80 --otherwise 20"
        ));
    }
    folder.ok("retract n.case E2");
    folder.ok("redact n.case E3 --reason Spill");
    folder.ok("new next.case --template n.case");
    let new = case(&folder, "next.case");
    assert_eq!(items(&new).len(), 1);
    assert_eq!(items(&new)[0].text, "Kept");
}

#[test]
fn numbers_that_took_the_old_evidence_as_known_are_left_blank() {
    let folder = Folder::with_items();
    folder.ok("add n.case Fuel --outcome pending --given E1 --likelihood Attack=80 --otherwise 20");
    let said = folder.ok("new next.case --template n.case");
    assert_says(&said, &["E1 are left blank"]);
    assert_eq!(row(&case(&folder, "next.case"), 0), ["", ""]);
}

#[test]
fn markings_go_with_the_words_that_bear_them() {
    let folder = Folder::with_case();
    folder.ok("set n.case --classification CONFIDENTIAL");
    let numbers = "--outcome pending --likelihood Attack=80 --otherwise 20";
    folder.ok(&format!(
        "add n.case Fuel --classification SECRET {numbers}"
    ));
    folder.ok(&format!(
        "add n.case '(S//KESTREL) Blood, says Kestrel' --source Kestrel {numbers}"
    ));
    folder.ok(&format!("add n.case '(TS) Codes change' {numbers}"));
    folder.ok("observe n.case E3 seen");
    folder.ok("revise n.case E3 --text 'Something changed'");
    folder.ok("new next.case --template n.case --classification UNCLASSIFIED");

    let new = case(&folder, "next.case");
    assert_eq!(new.frame().classification, "CONFIDENTIAL");
    let markings: Vec<&str> = items(&new).iter().map(|it| &*it.classification).collect();
    assert_eq!(markings, ["SECRET", "SECRET//KESTREL", "TOP SECRET"]);
    assert_eq!(items(&new)[1].text, "(S//KESTREL) Blood, says [source]");
}

#[test]
fn a_document_will_do_and_a_wrong_name_lists_the_templates() {
    let folder = with_old_case();
    folder.ok("new n.case --template old.json --question 'And Southland?'");
    let new = case(&folder, "n.case");
    assert_eq!(new.frame().question, "And Southland?");
    assert_eq!(items(&new).len(), 2);

    let refusal = folder.refused("new x.case --template outrage");
    assert_says(&refusal, &["outrage", "attack, attribution and outage"]);
    folder.write("torn.case", "not a case");
    assert_says(&folder.refused("new x.case -t torn.case"), &["torn.case"]);
    folder.refused("new n.case --template attack");
    assert!(!folder.path("x.case").exists());
}

#[test]
fn hypotheses_given_as_flags_keep_their_numbers_by_name() {
    let folder = with_old_case();
    folder.ok("new a.case -t old.case -H Routine -H Attack");
    let shown = folder.json("show a.case");
    assert_same(&shown["posterior"], &json!([5.0 / 7.0, 0.2, 0.6 / 7.0]));
    assert_eq!(row(&case(&folder, "a.case"), 1), ["5%", "15%", "90%"]);

    let said = folder.ok("new b.case -t old.case -H Routine=60% -H Coup");
    assert_says(&said, &["no numbers for Coup"]);
    assert_near(folder.first("b.case"), 0.6);
    assert_eq!(row(&case(&folder, "b.case"), 0), ["10%", ""]);
}

#[test]
fn each_shipped_template_is_diagnostic_labelled_and_asks_for_no_attention() {
    let folder = Folder::new();
    for shipped in SHIPPED {
        let file = format!("{}.case", shipped.name);
        let said = folder.ok(&format!("new {file} --template {}", shipped.name));
        assert_says(&said, &["illustrative and model-written"]);
        let new = case(&folder, &file);
        let model = Model::new(new.clone(), items(&new)[0].date.day());
        assert_eq!(watch::review_list(&model), []);
        assert_eq!(
            watch::Threshold::passed(new.hypotheses(), model.posterior()),
            []
        );

        let indicators = Indicator::ranked(&model);
        assert!((6..=10).contains(&indicators.len()));
        assert_eq!(indicators.len(), items(&new).len());
        for Indicator { id, bits, .. } in indicators {
            let item = new.item(id).unwrap();
            assert!(bits > 0.05, "{} is worth {bits} bits", item.text);
            assert!(item.provisional && item.assessment.has_a_range());
            assert_says(&item.rationale, &["model-written"]);
            assert!(!item.text.contains('[') && !item.rationale.contains('['));
        }
    }
}

#[test]
fn illustrative_numbers_are_still_called_so_a_case_later() {
    let folder = Folder::new();
    folder.ok("new first.case --template attack");
    folder.ok("new second.case --template first.case");
    let said = folder.ok("new third.case --template second.case");
    assert_says(&said, &["began as illustrative and model-written"]);
}

#[test]
fn part_of_a_sources_name_that_the_question_uses_is_kept_and_pointed_out() {
    let folder = Folder::with_case();
    folder.ok(
        "add n.case 'Northland Radio says that Northland mobilises' --source 'Northland Radio' \
         --outcome pending --likelihood Attack=80 --otherwise 20",
    );
    let said = folder.ok("new next.case --template n.case");
    assert_says(&said, &["\"Northland\" is kept"]);
    let text = "[source] says that Northland mobilises";
    assert_eq!(items(&case(&folder, "next.case"))[0].text, text);
}

#[test]
fn provisional_numbers_are_flagged_in_a_brief_and_reviewed_once_they_count() {
    let folder = Folder::new();
    folder.ok("new n.case --template outage");
    folder.ok("report n.case -o brief.md");
    assert_says(&folder.read("brief.md"), &["numbers are provisional"]);
    assert!(!folder.ok("watch n.case").contains("To review"));
    folder.ok("observe n.case E1 seen");
    assert_says(&folder.ok("watch n.case"), &["provisional numbers"]);
}

/// From the second step, with the priors as they are.
fn save(driver: &mut Driver, folder: &Folder) -> String {
    driver.press("<Ctrl-O>File<Enter>");
    driver.press(&format!("{}<Enter>", folder.path("n").display()))
}

/// At the first step, from `old.case`.
fn from_old_case(folder: &Folder) -> Driver {
    let mut driver = Driver::new(&folder.path("home"));
    driver.press(&format!("to{}<Enter>", folder.path("old.case").display()));
    driver
}

#[test]
fn t_leads_from_a_shipped_template_to_its_indicators() {
    let folder = Folder::new();
    let mut driver = Driver::new(&folder.path("home"));
    let menu = driver.press("t");
    assert_says(&menu, &["Warning of an attack", "Attribution", "outage"]);
    let first = driver.press("1");
    assert_says(&first, &["preparing for?", "Coercion", "model-written"]);
    let second = driver.press("<Ctrl-U>And Northland?<Enter><Enter><Enter><Enter><Enter><Enter>");
    assert_says(
        &second,
        &["And Northland?", "Invasion", "70%", "illustrative"],
    );
    let watch = save(&mut driver, &folder);
    assert_says(&watch, &["9 indicators", "provisional", "Attack if seen"]);
    assert_near(folder.first("n.case"), 0.07);
}

#[test]
fn t_offers_the_recent_cases() {
    let folder = with_old_case();
    drop(Driver::file(&folder.path("old.case")));
    let mut driver = Driver::new(&folder.path("home"));
    assert_says(&driver.press("t"), &["4  old.case · Will Northland attack"]);
    assert_says(
        &driver.press("4"),
        &["attack by [date]?", "Raid and Invasion"],
    );
}

#[test]
fn a_renamed_hypothesis_keeps_its_numbers_and_a_new_one_gets_none() {
    let folder = with_old_case();
    let mut driver = from_old_case(&folder);
    let screen = driver.press("<Enter><Ctrl-U>Strike<Enter><Ctrl-U><Enter><Enter>Coup");
    let notes = [
        "numbers of Attack",
        "left out: Coercion",
        "no numbers for Coup",
    ];
    assert_says(&screen, &notes);
    driver.press("<Enter><Enter>");
    save(&mut driver, &folder);

    let shown = folder.json("show n.case");
    let names = ["Raid", "Invasion", "Routine", "Coup"];
    assert_eq!(shown["hypotheses"], json!(names));
    let priors = [2.8 / 21.0, 1.2 / 21.0, 10.0 / 21.0, 7.0 / 21.0];
    assert_same(&shown["posterior"], &json!(priors));
    let new = case(&folder, "n.case");
    assert_eq!(row(&new, 0), ["60%", "60%", "10%", ""]);
    assert_eq!(row(&new, 1), ["15%", "90%", "5%", ""]);
}

#[test]
fn hypotheses_that_change_places_take_their_numbers_with_them() {
    let folder = with_old_case();
    let mut driver = from_old_case(&folder);
    driver.press("<Enter><Ctrl-U>Routine<Enter><Enter><Ctrl-U>Attack<Enter><Enter>");
    save(&mut driver, &folder);
    assert_near(folder.first("n.case"), 0.5);
    assert_eq!(
        row(&case(&folder, "n.case"), 0),
        ["10%", "25%", "60%", "60%"]
    );
}

#[test]
fn the_indicators_outlive_a_crash_at_either_step() {
    let folder = with_old_case();
    let resumed = || {
        let mut driver = Driver::new(&folder.path("home"));
        driver.app.tick();
        driver.press("c");
        driver
    };
    from_old_case(&folder).press("<Enter><Ctrl-U>Strike");
    assert_says(
        &resumed().press("<Enter><Enter><Enter><Enter>"),
        &["step 2"],
    );
    save(&mut resumed(), &folder);
    let new = case(&folder, "n.case");
    assert!(new.hypotheses().find("Strike").is_ok());
    assert_eq!(row(&new, 1), ["15%", "90%", "5%", "5%"]);
}
