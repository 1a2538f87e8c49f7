//! Tables of counts, as they are published. Every table here is invented.

use deciban::internals::analysis::baserate::{Count, Counts};
use deciban::internals::exchange::{Blank, CountsFile, CountsOptions, Span};
use serde_json::{Value, json};

use crate::common::*;
use crate::file_kinds::with_table;
use crate::reference::column;

fn read_with(table: &str, options: &CountsOptions) -> deciban::Result<Counts> {
    let folder = Folder::new();
    folder.write("t.csv", table);
    let file = CountsFile::read(&folder.path("t.csv"), options, &Default::default())?;
    Ok(file.counts)
}

/// Each cell, like "Coast 2023 11/10100": its count, and its population if it has one.
#[track_caller]
fn cells_with(table: &str, options: &CountsOptions) -> String {
    let counts = read_with(table, options).unwrap();
    let cells = counts.cells.iter().map(|cell| {
        let count = match cell.count {
            Count::Exact(count) => count.to_string(),
            Count::Between(least, most) => format!("{least}-{most}"),
            Count::Unknown => "?".to_owned(),
        };
        let place = format!(
            "{} {}",
            counts.regions[cell.region], counts.periods[cell.period]
        );
        let population = cell.population.map(|it| format!("/{it}"));
        format!("{} {count}{}", place.trim(), population.unwrap_or_default())
    });
    cells.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn cells(table: &str) -> String {
    cells_with(table, &CountsOptions::default())
}

#[track_caller]
fn assert_refused(table: &str, says: &[&str]) {
    let error = read_with(table, &CountsOptions::default()).unwrap_err();
    assert_says(&error.to_string(), says);
}

fn fitted(name: &str, flags: &str) -> Value {
    with_table(name).json(&format!("baserate {name} {flags}"))
}

#[test]
fn strata_are_summed() {
    let fit = fitted("counts-strata.csv", "");
    assert_eq!(column(&fit["cells"], "count"), json!([11, 5]));
    assert_same(
        &fit["cells"][0]["raw_rate_per_100000"],
        &json!(11e5 / 10_100.0),
    );
}

#[test]
fn a_population_is_summed_over_people_and_not_over_kinds_of_event() {
    let head = "Region,Sex,Crime,Count,Population\n";
    let rows = "A,F,Theft,1,500\nA,F,Arson,2,500\nA,M,Theft,4,600\nA,M,Arson,8,600\n";
    assert_eq!(cells(&format!("{head}{rows}")), "A 15/1100");
    assert_eq!(
        cells("Region,Age,Count,Population\nA,0,1,500\nA,18,2,500\n"),
        "A 3/1000"
    );
    assert_eq!(
        cells("Region,Year,Month,Count,Population\nA,2023,12,1,500\nA,2023,11,2,501\n"),
        "A 2023-12 1/500, A 2023-11 2/501"
    );
    for rival in ["Source", "State", "Notes"] {
        let table = format!("Region,{rival},Count\nA,One,4\nA,Other,5\n");
        assert_refused(&table, &["rows 2 and 3 both give A"]);
    }
}

#[test]
fn a_stratum_that_is_a_total_counts_once() {
    let head = "Region,Sex,Count,Population\n";
    for (rows, sum) in [
        ("A,F,4,500\nA,M,7,600\nA,Both sexes,11,1100\n", "A 11/1100"),
        ("A,All,11,1100\nA,F,*,500\nA,M,7,600\n", "A 11/1100"),
        ("A,F,<5,500\nA,M,7,600\n", "A 7-11/1100"),
        ("A,F,NA,500\nA,M,7,600\nB,All,2,90\n", "A ?/1100, B 2/90"),
    ] {
        assert_eq!(cells(&format!("{head}{rows}")), sum);
    }
    let unnamed = format!("{head}A,F,4,500\nA,M,7,600\nA,T,11,1100\n");
    assert_refused(&unnamed, &["cell B4", "--total \"T\""]);
    let short = format!("{head}A,F,4,500\nA,M,7,600\nA,Total,9,1100\n");
    assert_refused(&short, &["row 4 gives 9", "11"]);
    let margins = "Region,Sex,Age,Count\nA,F,All,4\nA,M,All,7\nA,All,Young,5\nA,All,Old,6\n";
    assert_refused(margins, &["more than one way"]);
}

#[test]
fn total_rows_are_no_regions_and_no_periods() {
    let folder = with_table("counts-all-regions.csv");
    assert_says(
        &folder.ok("baserate counts-all-regions.csv"),
        &["160 events in 3 regions"],
    );
    let regions = "Region,Year,Count,Population\nA,2023,3,100\nAll Saints,2023,4,200\n";
    let read = "A 2023 3/100, All Saints 2023 4/200";
    for total in [
        "National,2023,7,300",
        "North total,2023,7,300",
        "A,All years,3,100",
        ",Total,7,",
    ] {
        assert_eq!(cells(&format!("{regions}{total}\n")), read);
    }
    assert_eq!(cells("Region,Count\nNational,7\n"), "National 7");

    let england = format!("{regions}England,2023,7,300\n");
    assert_refused(
        &england,
        &["cell A4", "--total \"England\"", "--total none"],
    );
    let with_total = |label: &str| CountsOptions {
        totals: vec![label.to_owned()],
        ..Default::default()
    };
    assert_eq!(cells_with(&england, &with_total("england")), read);
    assert!(cells_with(&england, &with_total("none")).ends_with("England 2023 7/300"));
}

#[test]
fn events_are_counted_by_region_and_year_with_zeros_between() {
    let fit = fitted("counts-event-list.csv", "");
    assert_eq!(column(&fit["cells"], "count"), json!([2, 0, 0, 1]));
    assert_eq!(
        column(&fit["cells"], "period"),
        json!(["2023", "2024", "2023", "2024"])
    );
    let fit = fitted("counts-event-list.csv", "--period quarter");
    assert_eq!(
        column(&fit["cells"], "count"),
        json!([2, 0, 0, 0, 0, 0, 0, 0, 0, 1])
    );
}

#[test]
fn a_list_of_events_takes_the_period_and_the_columns_of_the_users_choice() {
    let list = "event_id,event_date,year,admin1,latitude,fatalities\n\
        1,31 December 2023,2023,Coast,4.51,3\n2,1 January 2024,2024,Coast,4.52,0\n\
        3,7 January 2024,2024,Hills,4.9,2\n4,7 January 2024,2024,Hills,4.9,5\n";
    assert_eq!(
        cells(list),
        "Coast 2023 1, Coast 2024 1, Hills 2023 0, Hills 2024 2"
    );
    let by = |span| CountsOptions {
        period: Some(span),
        ..Default::default()
    };
    assert_eq!(
        cells_with(list, &by(Span::Week)),
        "Coast 2023-12-25 1, Coast 2024-01-01 1, Hills 2023-12-25 0, Hills 2024-01-01 2"
    );
    let deaths = CountsOptions {
        count: Some("fatalities".to_owned()),
        ..by(Span::All)
    };
    assert_eq!(cells_with(list, &deaths), "Coast 3, Hills 7");

    let monthly = "Month,Area,Crime\n2023-11,A,Theft\n2023-11,A,Theft\n2024-01,A,Arson\n";
    assert_eq!(
        cells_with(monthly, &by(Span::Month)),
        "A 2023-11 2, A 2023-12 0, A 2024-01 1"
    );
    let error = read_with(monthly, &by(Span::Week)).unwrap_err();
    assert_says(error.what(), &["cell A2", "too vague"]);
    assert_refused("Date,Region\n2023-01-04,A\nsoon,A\n", &["cell A3"]);
}

#[test]
fn counts_under_another_heading_are_never_taken_for_one_event_a_row() {
    for table in [
        "Region,Year,Deaths\nA,2022,3\nA,2023,4\n",
        "Region,Date,Deaths\nA,2023-01-01,3\nA,2023-02-01,4\nB,2023-05-01,4\n",
        "Region,Date,Deaths\nA,2023-01-02,3\nA,2023-01-09,4\nB,2023-01-02,1\nB,2023-01-09,0\n",
    ] {
        assert_refused(table, &["--count-column \"Deaths\""]);
    }
    assert_refused(
        "Region,Population\nA,100\nB,200\n",
        &["no column called Count"],
    );
}

#[test]
fn with_no_population_exposure_is_equal_and_the_result_says_so() {
    let folder = with_table("counts-no-population.csv");
    let printed = folder.ok("baserate counts-no-population.csv");
    assert_says(&printed, &["28 events in 2 regions", "equal exposure"]);
    let fit = folder.json("baserate counts-no-population.csv");
    assert_same(&column(&fit["cells"], "expected"), &json!([7, 7, 7, 7]));
    assert_eq!(fit["equal_exposure"], true);

    let births = "Region,Count,Births\nA,3,100\n";
    assert_refused(births, &["--population-column \"Births\""]);
    let named = CountsOptions {
        population: Some("births".to_owned()),
        ..Default::default()
    };
    assert_eq!(cells_with(births, &named), "A 3/100");
}

#[test]
fn a_region_with_no_count_stays_on_the_map_and_gets_an_estimate() {
    let folder = with_table("counts-unknown.csv");
    let printed = folder.ok("baserate counts-unknown.csv --table -o out.csv");
    assert_says(
        &printed,
        &[
            "At least 14 events in 3 regions",
            "estimated: Plain",
            "unknown",
        ],
    );
    let fit = folder.json("baserate counts-unknown.csv");
    let [coast, plain] = [0, 1].map(|cell| &fit["cells"][cell]);
    assert_eq!([&plain["count"], &plain["raw_risk"]], [&Value::Null; 2]);
    let ends = |cell: &Value| ["low", "high"].map(|end| cell["risk"][end].as_f64().unwrap());
    let ([low, high], [coast_low, coast_high]) = (ends(plain), ends(coast));
    assert!(low < coast_low && coast_high < high, "{low} to {high}");
    assert!(low < 1.4 && 1.4 < high);
}

#[test]
fn a_suppressed_count_is_known_to_be_small() {
    let folder = Folder::new();
    let rows = "A,2022,40\nA,2023,44\nB,2022,38\nB,2023,*\nC,2022,<5\nC,2023,<5\n";
    folder.write("s.csv", format!("Region,Period,Count\n{rows}"));
    let fit = folder.json("baserate s.csv");
    let fitted = numbers(&column(&fit["cells"], "fitted"));
    assert!(fitted[3] > 25.0 && fitted[5] < 6.0, "{fitted:?}");
    assert_eq!(fit["cells"][5]["count_between"], json!([0, 4]));
    assert_eq!(column(&fit["holdout"]["regions"], "region"), json!(["A"]));
}

#[test]
fn each_mark_for_a_count_has_one_meaning_and_a_blank_is_asked_about() {
    assert_eq!(
        cells("Region,Count\nA,n/a\nB,..\nC,[c]\nD,Suppressed\nE,1-4\nF,≤3\nG,\"1,204\"\n"),
        "A ?, B ?, C ?, D ?, E 1-4, F 0-3, G 1204"
    );
    let blanks = "Region,Count,Expected\nA,,1\nB,–,1\nC,3,1\n";
    assert_refused(blanks, &["cell B2", "cell B3", "--blank zero"]);
    for (blank, read) in [
        (Blank::Zero, "A 0, B 0, C 3"),
        (Blank::Unknown, "A ?, B ?, C 3"),
    ] {
        let options = CountsOptions {
            blank: Some(blank),
            ..Default::default()
        };
        assert_eq!(cells_with(blanks, &options), read);
    }
    assert_refused(
        "Region,Count\nA,NA\nB,*\n",
        &["none of the counts is known"],
    );
}

#[test]
fn an_odd_period_is_refused_by_its_cell() {
    let folder = with_table("counts-odd-period.csv");
    assert_says(
        &folder.refused("baserate counts-odd-period.csv"),
        &["cell B4"],
    );
    for odd in ["2022-2023", "202", "not stated", "2023 Q1"] {
        let table = format!("Region,Period,Count\nA,2022,3\nA,2023,4\nA,{odd},7\n");
        assert_refused(&table, &["cell B4", "not a period like \"2022\""]);
    }
}

#[test]
fn a_short_list_cannot_ask_for_an_endless_table() {
    let weekly = CountsOptions {
        period: Some(Span::Week),
        ..Default::default()
    };
    let error = read_with("Date,Region\n1023-01-04,A\n2023-01-05,B\n", &weekly).unwrap_err();
    assert_says(error.what(), &["over the limit of 10,000"]);
}

#[test]
fn a_region_or_a_period_written_in_two_ways_is_one() {
    let head = "Region,Period,Sex,Count,Expected,Rate\n";
    let rows = "Hills,2022,F,1,1,#DIV/0!\nHills.,2022*,M,2,1,\nＨｉｌｌｓ,2 023,F,4,1,\n";
    assert_eq!(
        cells(&format!("{head}{rows}")),
        "Hills 2022 3, Hills 2023 4"
    );
    assert_eq!(
        cells("Region,Period,Count\nA,Early 2022,3\nA,Late 2022,4\n"),
        "A Early 2022 3, A Late 2022 4"
    );
    assert_refused(
        "Region,Period,Count\nA,2022,3\nA,Late 2022,4\n",
        &["cell B3"],
    );
}
