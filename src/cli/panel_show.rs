//! `panel show`.

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::output::Output;
use super::subject::Subject;
use crate::Result;
use crate::analysis::curve::leading;
use crate::analysis::panel::{Dispute, Member, PanelStanding, Pool, Round, answers_of};
use crate::analysis::subject;
use crate::case::{Fate, Name, Place};
use crate::inference::Model;
use crate::journal::History;
use crate::report::{panel, panel_answers, panel_rounds};

/// How many of the most disputed questions have their ends printed. `--json` has them all.
const MOST_ENDS: usize = 10;

#[derive(Debug, Args)]
pub struct Show {
    #[command(flatten)]
    subject: Subject,
    /// The panel as it stood after this round [default: the latest]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Print this member's answers and reasons instead
    #[arg(long, value_name = "NAME", conflicts_with = "anonymous")]
    member: Option<String>,
    /// Number the members instead of naming them
    #[arg(long)]
    anonymous: bool,
}

impl Show {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let loaded = self.subject.load(context)?;
        let whole = &loaded.model;
        let earlier = self
            .round
            .map(|round| Model::new(whole.case().up_to_round(round), whole.as_of()));
        let main = earlier.as_ref().unwrap_or(whole);
        let out = &mut context.out;
        if let Some(member) = &self.member {
            let member = main.case().frame().panel.member(&Name::parse(member)?)?;
            return one_member(out, main, member);
        }
        let mut foresight = loaded.history.as_ref().and_then(History::foresight);
        if let (Some(foresight), Some(round)) = (&mut foresight, self.round) {
            foresight.case = foresight.case.up_to_round(round);
        }
        let standing = PanelStanding::now(main);
        let place = subject(main);
        let shown = Shown {
            main,
            place,
            scores: standing.scores(main, foresight.as_ref()),
            disputes: Dispute::ranked(main),
            rounds: Round::scored(main, &standing, place, foresight.as_ref()),
            standing,
            is_named: !self.anonymous,
        };
        if out.wants_json {
            return out.json(&shown.json());
        }
        shown.print(out);
        Ok(())
    }
}

fn one_member(out: &mut Output, main: &Model, member: &Name) -> Result<()> {
    let own = answers_of(&main.case().frame().panel, member);
    if out.wants_json {
        let answer = |question| {
            json!({
                "id": panel_answers::label(question),
                "values": panel_answers::typed(main, &own, question),
                "reason": panel_answers::reason(&own, question),
            })
        };
        let answers = panel_answers::questions(main, &own).into_iter().map(answer);
        return out.json(&json!({
            "hypotheses": main.case().hypotheses().names(),
            "name": member,
            "round": own.round,
            "answers": answers.collect::<Vec<_>>(),
        }));
    }
    out.line(format!("{member}, after round {}\n", own.round));
    for (mut label, lines) in panel_answers::of_member(main, &Dispute::ranked(main), member) {
        for line in lines {
            out.line(format!("{:<6} {line}", std::mem::take(&mut label)));
        }
    }
    Ok(())
}

struct Shown<'a> {
    main: &'a Model,
    /// The hypothesis that the tables follow.
    place: Place,
    standing: PanelStanding,
    scores: panel::Scores,
    disputes: Vec<Dispute>,
    rounds: Vec<Round>,
    is_named: bool,
}

impl Shown<'_> {
    fn print(&self, out: &mut Output) {
        let Self {
            main,
            place,
            is_named,
            ..
        } = *self;
        let standing = &self.standing;
        let columns = leading(main, main.posterior());
        out.lines([&main.case().frame().question, ""]);
        out.lines(panel::pools(main, standing, &columns).lines());
        out.lines(panel::exceptions(standing, is_named));

        let order = panel::order(standing, &self.scores, place);
        let rows = 0..order.len();
        let members = panel::members(main, standing, &self.scores, place, &order, rows, is_named);
        out.section("Members", members.lines());
        out.section(
            "Disagreement, with the middle half of the answers",
            panel::disputes(main, self.disputes.iter(), &columns).lines(),
        );
        let disputed = self.disputes.iter().take(MOST_ENDS);
        out.section("At each end", disputed.flat_map(|it| self.ends(it)));

        let mut rounds = panel_rounds::with_pool(main, place, &self.rounds, Pool::Mean).lines();
        rounds.extend(panel_rounds::progress(&self.rounds, Pool::Mean));
        out.section("Convergence", rounds);
        let submitted = 0..main.case().frame().panel.submissions.len();
        let submissions = panel::submissions(main, submitted, is_named);
        out.section("Submissions", submissions.lines());
    }

    fn ends(&self, dispute: &Dispute) -> Vec<String> {
        let mut label = panel_answers::label(dispute.item);
        let mut lines = Vec::new();
        for end in panel_answers::ends(self.main, dispute, self.place, self.is_named) {
            let label = std::mem::take(&mut label);
            lines.push(format!(
                "{label:<6} {}: {} · {}",
                end.side, end.who, end.values
            ));
            lines.extend(end.reason.map(|reason| format!("{:9}{reason}", "")));
        }
        lines
    }

    fn json(&self) -> Value {
        let Self { main, is_named, .. } = *self;
        let standing = &self.standing;
        let order = if is_named {
            (0..standing.members.len()).collect()
        } else {
            panel::order(standing, &self.scores, main.tops()[0])
        };
        let members = || order.iter().map(|&it| &*standing.members[it]).enumerate();
        let assessor = |(index, member): (usize, &Member)| {
            let score = self.scores.get(&member.name);
            json!({
                "name": panel::name(member, index, is_named),
                "posterior": member.posterior().probabilities(),
                "round": member.round,
                "rated": member.rated,
                "pooled": member.is_pooled(),
                "own_prior": member.has_own_prior,
                "brier": score.map(|score| score.brier),
                "log": score.map(|score| score.log),
            })
        };
        let dispute = |dispute: &Dispute| {
            let ends = dispute.ends(self.place).filter(|_| is_named);
            let [most, least] = ends.unwrap_or_default();
            json!({
                "id": panel_answers::label(dispute.item),
                "rated": dispute.rated(),
                "db": dispute.disagreement,
                "most": most,
                "least": least,
            })
        };
        let round = |round: &Round| {
            json!({
                "round": round.number,
                "members": round.members,
                "five_numbers": round.five_numbers,
                "pooled": by_pool(|pool| json!(round.pooled(pool).map(|it| it.chance.p()))),
                "brier": by_pool(|pool| json!(round.pooled(pool).and_then(|it| it.brier))),
            })
        };
        let submissions = main.case().frame().panel.submissions.iter().zip(1..);
        let submissions = submissions.map(|(sent, n)| {
            json!({
                "n": n,
                "text": sent.item.text,
                "by": is_named.then_some(&sent.member),
                "waiting": sent.fate == Fate::Waiting,
            })
        });
        let left_out_of_odds = members()
            .filter(|(_, member)| member.posterior().has_zero())
            .map(|(place, member)| panel::name(member, place, is_named));
        json!({
            "hypotheses": main.case().hypotheses().names(),
            "subject": main.name(self.place),
            "assessors": members().map(assessor).collect::<Vec<_>>(),
            "pooled": by_pool(|pool| json!(standing.pooled(pool).map(|it| it.probabilities()))),
            "left_out_of_odds": left_out_of_odds.collect::<Vec<_>>(),
            "analyst": main.posterior().probabilities(),
            "items": standing.items,
            "disagreement": self.disputes.iter().map(dispute).collect::<Vec<_>>(),
            "rounds": self.rounds.iter().map(round).collect::<Vec<_>>(),
            "submissions": submissions.collect::<Vec<_>>(),
        })
    }
}

fn by_pool(value: impl Fn(Pool) -> Value) -> Value {
    let pools = Pool::ALL.into_iter();
    pools.map(|pool| (pool.name(), value(pool))).collect()
}
