use std::io::BufRead;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::calc::print_tree;
use super::context::Context;
use super::output::Output;
use crate::analysis::drill::{POPULATION, Problem, USUAL_COUNT, Verdict, read_answer, seed_at};
use crate::analysis::teach::Tree;
use crate::case::entry::optional;
use crate::case::{Wording, read_count};
use crate::report::drill::{comparison, diagnosis, statement};
use crate::text::thousands;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Phrasing {
    Probability,
    Frequency,
    /// Each in turn
    Both,
}

#[derive(Debug, Args)]
#[command(after_help = "With --json, it prints the problems and their answers, and asks nothing.")]
pub struct Drill {
    /// How many problems
    #[arg(
        long,
        short = 'n',
        value_name = "N",
        default_value_t = USUAL_COUNT,
        value_parser = clap::value_parser!(u16).range(1..=1000)
    )]
    count: u16,
    /// The same seed gives a whole class the same problems [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How the problems are put
    #[arg(long, value_enum, default_value_t = Phrasing::Both)]
    wording: Phrasing,
}

/// Asks until the answer can be read. `None` at the end of the input, or on `q`.
fn ask<T>(out: &mut Output, prompt: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    loop {
        out.prompt(prompt)?;
        let mut line = String::new();
        if std::io::stdin()
            .lock()
            .read_line(&mut line)
            .map_err(Error::new)?
            == 0
            || line.trim().eq_ignore_ascii_case("q")
        {
            return Ok(None);
        }
        match read(line.trim()) {
            Ok(answer) => return Ok(Some(answer)),
            Err(error) => out.line(format_args!("  {error}")),
        }
    }
}

/// The estimate comes before the tree, or every problem would be one in frequencies and the
/// wordings could not be compared.
fn work_through(out: &mut Output, problem: &Problem) -> Result<Option<Verdict>> {
    let Some(answer) = ask(out, "Your answer, like 30% or 3 in 10: ", read_answer)? else {
        return Ok(None);
    };
    let Wording {
        population,
        are,
        show,
    } = &problem.scenario.wording;
    out.line(format_args!(
        "Now fill in the tree, for {} {population}. Enter alone skips a branch.",
        thousands(POPULATION)
    ));
    let questions = [
        format!("├── How many {are}? "),
        format!("│   └─ How many of those {show}? "),
        format!("└── How many of the rest {show}? "),
    ];
    for (question, right) in questions.iter().zip(problem.counts()) {
        match ask(out, question, |text| optional(text, read_count))? {
            Some(Some(count)) if count != right as f64 => {
                out.line(format_args!("    It is {}.", thousands(right)))
            }
            Some(_) => {}
            None => break,
        }
    }
    let verdict = problem.judge(answer.mid());
    out.line("");
    let tree = problem
        .update()
        .map(|update| Tree::among(&update, POPULATION));
    print_tree(
        out,
        tree,
        &problem.scenario.names,
        Some(&problem.scenario.wording),
    );
    let words = format!(
        "{} {}",
        comparison(problem, answer.mid()),
        diagnosis(verdict)
    );
    out.lines(textwrap::wrap(&words, 78));
    Ok(Some(verdict))
}

impl Drill {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let seed = self.seed.unwrap_or(seed_at(context.now.timestamp()));
        let out = &mut context.out;
        let mut problems = Problem::set(seed, self.count.into());
        for problem in problems
            .iter_mut()
            .filter(|_| self.wording != Phrasing::Both)
        {
            problem.in_frequencies = self.wording == Phrasing::Frequency;
        }
        let wording = |in_frequencies| {
            if in_frequencies {
                "frequency"
            } else {
                "probability"
            }
        };
        if out.wants_json {
            let one = |it: &Problem| {
                json!({
                    "text": statement(it),
                    "wording": wording(it.in_frequencies),
                    "percents": it.percents,
                    "counts": it.counts(),
                    "answer": it.answer(),
                })
            };
            return out.json(
                &json!({"seed": seed, "problems": problems.iter().map(one).collect::<Vec<_>>()}),
            );
        }
        out.line(format_args!(
            "{} invented problems, from seed {seed}. Type q to stop.",
            problems.len()
        ));
        let mut verdicts = Vec::new();
        for (n, problem) in (1..).zip(&problems) {
            out.line("");
            out.lines(textwrap::wrap(&format!("{n}. {}", statement(problem)), 78));
            let Some(verdict) = work_through(out, problem)? else {
                break;
            };
            verdicts.push((problem.in_frequencies, verdict));
        }
        out.line("");
        let score = |in_frequencies| {
            let own: Vec<_> = verdicts
                .iter()
                .filter(|(own, _)| *own == in_frequencies)
                .collect();
            let right = own
                .iter()
                .filter(|(_, verdict)| *verdict == Verdict::Right)
                .count();
            (!own.is_empty()).then(|| {
                format!(
                    "In {} wording: {right} of {}",
                    wording(in_frequencies),
                    own.len()
                )
            })
        };
        out.section("Right answers", [false, true].into_iter().filter_map(score));
        Ok(())
    }
}
