//! A drill: each problem, then what the answer says of the reasoning, and at last the score.

use super::{AnswerForm, Block, PhonePage, ProbabilityField, SummaryRow};
use crate::analysis::drill::Verdict;
use crate::case::{Chance, Name};
use crate::casework::classroom::{Classroom, Solution};
use crate::report::drill;
use crate::text::capitalise;

/// A problem that has been answered if one is asked for, and otherwise the member's next.
pub fn at(classroom: &Classroom, member: &Name, asked: Option<usize>) -> PhonePage {
    let problems = classroom.problems();
    let solutions = classroom.register().solutions_of(member);
    let page = |number: usize| PhonePage {
        stage: format!("Problem {number} of {}", problems.len()),
        progress: Some((solutions.len(), problems.len())),
        // The problems are about other things than the case.
        question: String::new(),
        ..PhonePage::new(classroom)
    };
    let solved = asked.and_then(|number| Some((number, solutions.get(number.checked_sub(1)?)?)));
    if let Some((number, solution)) = solved {
        let label = if number < problems.len() {
            "Next problem"
        } else {
            "Your score"
        };
        return PhonePage {
            blocks: marked(solution),
            onward: Some((label, (number + 1).to_string())),
            ..page(number)
        };
    }
    let number = solutions.len() + 1;
    let Some(problem) = problems.get(solutions.len()) else {
        return PhonePage {
            stage: "Drill".to_owned(),
            blocks: score(&solutions, true),
            ..page(number)
        };
    };
    let value = ProbabilityField {
        prompt: "Your answer, like 30% or 3 in 10".to_owned(),
        ..ProbabilityField::default()
    };
    PhonePage {
        blocks: vec![Block::Words(drill::statement(problem))],
        form: Some(AnswerForm {
            at: number.to_string(),
            values: vec![value],
            button: "Answer",
            ..AnswerForm::default()
        }),
        ..page(number)
    }
}

fn marked(solution: &Solution) -> Vec<Block> {
    let Solution { problem, answer } = solution;
    let verdict = problem.judge(*answer);
    let mut blocks = vec![
        Block::Verdict(
            drill::comparison(problem, *answer),
            Some(verdict == Verdict::Right),
        ),
        Block::Words(drill::diagnosis(verdict).to_owned()),
    ];
    blocks.extend(drill::working(problem).map(Block::Words));
    blocks.push(Block::Aside(drill::statement(problem)));
    blocks
}

/// With `has_links`, each problem leads to its solution.
pub(super) fn score(solutions: &[Solution], has_links: bool) -> Vec<Block> {
    let is_right = |it: &&Solution| it.problem.judge(it.answer) == Verdict::Right;
    let right = solutions.iter().filter(is_right).count();
    let row = |(number, it): (usize, &Solution)| SummaryRow {
        label: format!(
            "{number}. {}",
            capitalise(it.problem.judge(it.answer).label())
        ),
        value: format!(
            "you {}, truly {}",
            Chance::of(it.answer).brief(),
            Chance::of(it.problem.answer()).whole()
        ),
        link: has_links.then(|| number.to_string()),
    };
    vec![
        Block::Verdict(format!("{right} of {} right", solutions.len()), None),
        Block::Rows((1..).zip(solutions).map(row).collect()),
    ]
}
