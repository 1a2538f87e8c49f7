//! Every command, as a whole process.

use crate::process::{deciban, time};
use crate::{Bench, percentile};

/// Run in this order on one case, so that each finds what it needs. The first word is the label, unless one is given.
const SCRIPT: &[&str] = &[
    "show c.case",
    "show --steps=show c.case --steps",
    "explain c.case E2",
    "analyze c.case",
    "sources c.case",
    "watch c.case",
    "log c.case",
    "verify c.case",
    "recover c.case -o recovered.case",
    "report=report c.case -o b.html",
    "export .csv=export c.case -o x.csv",
    "export .xlsx=export c.case -o x.xlsx",
    "export .json=export c.case -o x.json",
    "export .xmlbif=export c.case -o x.xmlbif",
    "import .csv=import from-csv.case x.csv",
    "import .xlsx=import from-xlsx.case x.xlsx",
    "import .json=import from-json.case x.json",
    "import again=import c.case x.csv",
    "mark c.case Briefing",
    "add c.case Indicator -l H1=80% --otherwise 40% --outcome pending",
    "observe c.case LAST seen",
    "revise c.case E1 -l H1=70%",
    "retract c.case E2",
    "restore c.case E2",
    "undo c.case",
    "redo c.case",
    "set c.case --prior H1=30%",
    "hypothesis rename c.case H2 Second",
    "source c.case Heron --trust 50%",
    "cluster c.case Echo E3 E4",
    "gut c.case H1=30%",
    "prior never\u{a0}in\u{a0}40 --case c.case --hypothesis H1",
    "retract --alternative=retract c.case E5 --alternative Red",
    "alternative c.case Red",
    "diff c.case",
    "panel worksheet=panel worksheet c.case -o w.csv",
    "panel rate=panel rate c.case Ann E1 H1=80% --otherwise 40%",
    "panel import=panel import c.case answers.csv",
    "panel submit=panel submit c.case Ann Rumour",
    "panel decide=panel decide c.case 1 --accept",
    "panel show=panel show c.case",
    "panel member=panel member c.case Bo --remove",
    "resolve c.case H1",
    "score c.case",
];

/// Those that take no case.
const ALONE: &[&str] =
    &["new alone.case -q Q -H A -H B", "demo", "calc 1% 90-99% 5%", "drill --json", "completions bash", "man"];

fn split(entry: &str) -> (&str, &str) {
    let labelled = entry.split_once('=').filter(|(label, _)| !label.contains(".case"));
    labelled.unwrap_or((entry.split(' ').next().unwrap(), entry))
}

/// The median of some runs of a script. `prepare` runs before each.
fn medians(bench: &Bench, script: &[&str], last: &str, rounds: usize, prepare: impl Fn()) -> Vec<f64> {
    let round = |_| {
        ["recovered", "from-csv", "from-xlsx", "from-json", "alone"]
            .iter()
            .for_each(|name| drop(std::fs::remove_file(bench.path(&format!("{name}.case")))));
        prepare();
        script.iter().map(|entry| time(&mut deciban(bench, &split(entry).1.replace("LAST", last)))).collect()
    };
    let times: Vec<Vec<f64>> = (0..rounds).map(round).collect();
    (0..script.len())
        .map(|index| percentile(&times.iter().map(|round| round[index]).collect::<Vec<_>>(), 0.5))
        .collect()
}

pub fn run(bench: &Bench) {
    std::fs::write(bench.path("answers.csv"), "Assessor,Item,P(E|H1),P(E|not H1)\nBo,E1,60%,30%\n").unwrap();
    for shapes in bench.shapes().chunk_by(|a, b| a.hypotheses == b.hypotheses) {
        let column = |&shape: &crate::cases::Shape| {
            let rounds = if shape.items * shape.hypotheses > 100_000 { 1 } else { 3 };
            medians(bench, SCRIPT, &format!("E{}", shape.items + 1), rounds, || drop(bench.case(shape, "c.case")))
        };
        let (names, columns): (Vec<String>, Vec<Vec<f64>>) =
            shapes.iter().map(|shape| (shape.name(), column(shape))).unzip();
        crate::heading("Commands, in ms", "Command", names.iter().map(String::as_str));
        for (index, entry) in SCRIPT.iter().enumerate() {
            println!(
                "| `{}` |{}",
                split(entry).0,
                columns
                    .iter()
                    .map(|times| format!(" {:.0} |", times[index]).replace("NaN", "over a limit"))
                    .collect::<String>()
            );
        }
    }
    crate::heading("Commands that read no case", "Command", ["ms"].into_iter());
    ALONE
        .iter()
        .zip(medians(bench, ALONE, "", 9, || {}))
        .for_each(|(entry, ms)| println!("| `{}` | {ms:.0} |", split(entry).0));
}
