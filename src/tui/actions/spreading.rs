//! Offering a burn to the other cases that lean on its source.

use crate::Result;
use crate::casework::caseload::{
    BurnChoice, BurnSurvey, Burning, Caseload, Leaning, Recorded, lineage_of,
};
use crate::report::spreading;
use crate::text::{clip, count};
use crate::tui::context::Context;
use crate::tui::dialogs::{
    Effect, Fields, Form, FormField, Handle, Page, Question, Submit, action,
};

/// As many as a small window has room for. The form that follows has them all.
const MOST_LISTED: usize = 4;
const WIDEST_NAME: usize = 24;

/// `if_none` is said when no other case leans on it.
pub fn offer(context: &Context, burning: Burning, if_none: Option<String>) -> Result<Effect> {
    let open_case = context.open_case()?;
    let is_category = open_case.real.case().frame().source(&burning.name).category;
    if open_case.what_if.is_some() || is_category || context.elsewhere().is_none() {
        return Ok(if_none.map_or(Effect::Nothing, Effect::say));
    }
    let recent = context.settings.recent();
    let own = open_case.journal.path().to_owned();
    let lineage = lineage_of(open_case.journal.history());
    let stamp = context.stamp();
    let look = move |_: &_| {
        let others = Caseload::load_besides(&recent.cases_besides(&own), lineage, &stamp);
        Ok((burning.survey(&others, &stamp), burning))
    };
    let label = "Looking through your other cases";
    Ok(Effect::task(label, look, |_, (survey, burning)| {
        Ok(ask(&burning, &survey, if_none))
    }))
}

fn ask(burning: &Burning, survey: &BurnSurvey, if_none: Option<String>) -> Effect {
    let (open, spared): (Vec<Leaning>, Vec<Leaning>) =
        (survey.leanings.iter().cloned()).partition(|it| it.spared.is_none());
    let mut left = spreading::out_of_reach(survey);
    left.extend(spared.iter().map(spreading::leaning));
    if open.is_empty() && left.is_empty() {
        return if_none.map_or(Effect::Nothing, Effect::say);
    }
    if open.is_empty() {
        return page(format!("{} in your other cases", burning.name), left);
    }
    let cases = count(open.len(), "other case");
    let mut lines = vec![format!("{} still counts in {cases}.\n", burning.name)];
    for leaning in open.iter().take(MOST_LISTED) {
        let items = count(leaning.items, "item");
        let prospect = spreading::prospect(&leaning.prospect);
        lines.push(format!("{}\n  {prospect}, without {items}", leaning.case));
    }
    if open.len() > MOST_LISTED {
        lines.push(format!("and {} more", open.len() - MOST_LISTED));
    }
    if !left.is_empty() {
        lines.push(String::new());
        lines.extend(left.iter().cloned());
    }
    let form = |all| {
        let burning = burning.clone();
        let open = open.clone();
        let left = left.clone();
        action(move |_| Ok(choose(burning.clone(), open.clone(), left.clone(), all).into()))
    };
    let question = Question::new("Burn it in other cases too?", lines.join("\n"))
        .answer('c', "choose, case by case", form(false))
        .answer('a', "in all of them", form(true))
        .or_back('n', "not now");
    Effect::Ask(question)
}

/// Nothing is written before this form's last Enter, so a stray key cannot change another case.
fn choose(burning: Burning, open: Vec<Leaning>, left: Vec<String>, all: bool) -> Form {
    let mut fields = Fields::default();
    let mut asked = Vec::new();
    for leaning in open {
        let prompt = format!(
            "{}: burn it, keep it and be asked no more, or leave it for now?",
            leaning.case
        );
        let field = FormField::new(clip(&leaning.case.name, WIDEST_NAME), prompt);
        let options = [
            ("leave", None),
            ("burn", Some(BurnChoice::Burn)),
            ("keep", Some(BurnChoice::Keep)),
        ];
        let field = field.holding(if all { "burn" } else { "leave" });
        asked.push((fields.choice(field, options), leaning));
    }
    let prompt = "Why? It goes in the trail of each case that you burn it in.";
    let reason = fields.text(
        FormField::new("Reason", prompt)
            .prose()
            .holding(&burning.reason),
    );
    let title = format!("Burn {} in other cases", burning.name);
    let mut form = Form::new(title, fields, move |answers| {
        let mut verdicts = Vec::new();
        for (field, leaning) in &asked {
            let verdict = answers.get(field).flatten();
            verdicts.extend(verdict.map(|verdict| (leaning.clone(), verdict)));
            answers.note(field, spreading::prospect(&leaning.prospect));
        }
        let mut burning = burning.clone();
        burning.reason = answers.get(&reason);
        let left = left.clone();
        Ok(Submit::action(move |context| {
            Ok(record(
                context,
                burning.clone(),
                verdicts.clone(),
                left.clone(),
            ))
        }))
    });
    form.covers = true;
    if all {
        form.start_at(reason.id());
    }
    let intro = "Beside each case is what a burn would do. Type b, k or l to burn, keep or leave. \
                 Each gets a record of its own, which is undone there.";
    form.intro(intro).intro("").verb("record").undrafted()
}

fn record(
    context: &Context,
    burning: Burning,
    verdicts: Vec<(Leaning, BurnChoice)>,
    left: Vec<String>,
) -> Effect {
    if verdicts.is_empty() {
        return Effect::say("No other case was changed.");
    }
    let stamp = context.stamp();
    let title = format!("{} in your other cases", burning.name);
    let label = format!("Recording in {}", count(verdicts.len(), "case"));
    Effect::task(
        label,
        move |progress| progress.seal().map(|()| burning.record(&verdicts, &stamp)),
        move |context, mut recorded: Vec<Recorded>| {
            context.open_case()?.elsewhere.go_stale();
            recorded.sort_by_key(|(_, outcome)| outcome.is_ok());
            let lines = recorded.iter().map(spreading::recorded);
            Ok(page(title, lines.chain(left).collect()))
        },
    )
}

fn page(title: String, lines: Vec<String>) -> Effect {
    let rows = lines.into_iter().map(|line| ("·".to_owned(), line));
    Effect::Read(Page::new(title, rows.collect()))
}
