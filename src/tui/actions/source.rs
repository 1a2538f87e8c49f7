//! The forms for judging sources.

use std::rc::Rc;

use super::{known_source, spreading};
use crate::case::{Burn, Chance, Change, Grade, GradeValues, ItemId, Name, Source};
use crate::casework::caseload::{Burning, reason_for_burn};
use crate::casework::drafts::Topic;
use crate::inference::Trust;
use crate::report::sources;
use crate::text::{count, list};
use crate::tui::commands;
use crate::tui::context::Context;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Handle, News, Submit};
use crate::tui::open_case::{Ghost, Scene};
use crate::{Result, refuse};

/// Selects a source by its name, and opens a form about it.
pub fn choose(
    context: &Context,
    name: Name,
    open: fn(&Context, Name) -> Result<Effect>,
) -> Result<Effect> {
    if context.open_case()?.present().source_index(&name).is_none() {
        refuse!("the case no longer has a source called {name}");
    }
    let chosen = Effect::Announce(News::SourceChosen(name.clone()));
    Ok(chosen.and(open(context, name)?))
}

/// Keeps the curve from before a source was judged on the chart, to show what that did.
pub fn with_ghost(submit: Submit, before: &Rc<Scene>, label: String) -> Submit {
    let before = before.clone();
    submit.then(move |context| {
        if context.open_case()?.present().posterior() == before.posterior() {
            return Ok(Effect::Nothing);
        }
        Ok(Effect::KeepGhost(Ghost {
            label: label.clone(),
            scene: before.clone(),
        }))
    })
}

/// A line for each letter: what it means, and the most that a source with it is worth.
fn letters(values: &GradeValues) -> Vec<String> {
    let line = |grade: Grade| {
        let sound = grade.letter_worth(values)?;
        let worth = sources::worth(Trust {
            sound,
            pushes: None,
        });
        let most = if sound == 1.0 {
            "taken at its word".to_owned()
        } else if sound == 0.0 {
            "counts for nothing".to_owned()
        } else {
            format!("all it says is worth at most {worth}")
        };
        let trust = Chance::of(sound).brief();
        Some(format!(
            "  {grade}  {:<29}{trust:>5}  {most}",
            grade.meaning()
        ))
    };
    GradeValues::grades().filter_map(line).collect()
}

/// Covers the case: an analyst who sees what a grade does to a favourite hypothesis may grade to
/// suit it.
pub fn grade(context: &Context, name: Name) -> Result<Effect> {
    const NOTHING: &str = "nothing in particular";

    let scene = context.open_case()?.editable()?;
    let old = scene.case().frame().source(&name).clone();
    let title = format!("How reliable is {name}?");
    let letters = letters(&scene.case().frame().grades);
    let pushed = old.pushes.and_then(|id| scene.place(id));
    let stories = scene
        .places()
        .iter()
        .map(|&place| (&**scene.name(place), Some(place.id)));
    let mut fields = Fields::default();
    let field = FormField::new("Grade", "A letter from A to F, or blank for none.")
        .holding(old.grade.map(|grade| grade.to_string()).unwrap_or_default());
    let grade = fields.blank_or(field, Grade::parse);
    let prompt = "How likely is it to be sound? The lower of this and its grade counts.";
    let field = FormField::new("Trust", prompt).skippable();
    let trust = fields.probability(field, old.trust.as_ref(), &scene.case().frame().scale);
    let prompt = "If it is deceiving you, what does it want you to believe?";
    let field =
        FormField::new("Pushes", prompt).holding(pushed.map_or(NOTHING, |place| scene.name(place)));
    let pushes = fields.choice(
        field.skippable(),
        std::iter::once((NOTHING, None)).chain(stories),
    );
    let prompt = "Is it many outlets, like \"Press\", that do not stand or fall together?";
    let category = fields.yes_or_no(FormField::new("Category", prompt).skippable(), old.category);
    let prompt = "What should briefs, exports and worksheets call it? Blank uses its name.";
    let field = FormField::new("Alias", prompt).holding(old.alias.as_deref().unwrap_or(""));
    let alias = fields.blank_or(field.skippable(), Name::parse);
    let reason = fields.text(FormField::reason().skippable());
    let elsewhere = context.elsewhere();
    let mut form = Form::about(Topic::Source(name.clone()), title, fields, move |answers| {
        let mut new = old.clone();
        new.grade = answers.get(&grade);
        answers.note(&grade, new.grade.map(Grade::meaning).unwrap_or_default());
        new.trust = answers.get(&trust);
        let others = elsewhere.as_ref().and_then(|it| it.get());
        if let Some(offer) = known_source::remark(answers, others.as_deref(), scene.case(), &name) {
            let Source {
                grade: letter,
                trust: chance,
                ..
            } = offer.grading;
            known_source::suggest(answers, &grade, letter.map(|it| it.to_string()));
            known_source::suggest(answers, &trust, chance.map(|it| it.portable()));
        }
        new.category = answers.get(&category);
        new.alias = answers.get(&alias);
        let story = answers.get(&pushes).flatten();
        if new.category {
            answers.hide(&pushes);
        } else if answers.is_changed(&pushes) {
            new.pushes = story;
        }

        let change = Change::judge_source(scene.case(), &name, old.edits_to(&new), Burn::Nothing);
        let (submit, coming) = Submit::foreseen(&scene, change, &answers.get(&reason))?;
        if let Some(index) = coming.source_index(&name) {
            let standing = &coming.sources()[index];
            if story.is_some() && standing.trust.sound == 1.0 {
                answers.note(&pushes, "matters only once it is doubted");
            }
            answers.conclusion = Some(sources::most_worth(&coming, standing) + ".");
        }
        Ok(with_ghost(
            submit,
            &scene,
            format!("before {name} was graded"),
        ))
    });
    form.intro = vec![
        "The estimate is hidden. Judge the source on its record, not on its news.".to_owned(),
        String::new(),
    ];
    form.intro.extend(letters);
    form.intro
        .push("  At 5:1 it can multiply the odds on a hypothesis by 5, and no more.".to_owned());
    form.intro.push(String::new());
    form.covers = true;
    Ok(form.into())
}

/// Retracts all that a source said, and offers to take what others retold from it.
pub fn burn(context: &Context, name: Name) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let case = scene.case();
    let reports: Vec<ItemId> = case.items_from(&name).map(|(id, _)| id).collect();
    let retellings: Vec<ItemId> = case.retellings_of(&name).map(|(id, _)| id).collect();
    let possible = case.possible_retellings_of(&name);
    let is_silent = reports.is_empty() && retellings.is_empty();
    if is_silent && case.frame().source(&name).is_burned() {
        let reason = reason_for_burn(context.open_case()?.journal.history(), &name);
        let burning = Burning::new(&name, Burn::WithRetellings, &[], reason);
        return spreading::offer(context, burning, Some(format!("{name} is already burned.")));
    }
    if !case.can_burn(&name) {
        refuse!("{name} has no report left to retract";
            "to doubt what it says next, press {} and grade it", context.hint(commands::GRADE_SOURCE));
    }
    let intro = if is_silent {
        format!("All that {name} said is already retracted. This marks it as burned.")
    } else if reports.is_empty() {
        format!("{name} has no report of its own, and is known only through others.")
    } else {
        format!(
            "This retracts its {} ({}). Grading it instead would only doubt what it says.",
            count(reports.len(), "report"),
            list(&reports)
        )
    };
    let mut fields = Fields::default();
    let prompt = format!(
        "Others retold its story in {}. Retract that too?",
        list(&retellings)
    );
    let retold = fields.yes_or_no(FormField::new("Retellings", prompt), true);
    let prompt = format!(
        "The same story is told in {}, with no origin named. Did it come from {name}, so that it \
         goes too?",
        list(&possible)
    );
    let same_story = fields.yes_or_no(FormField::new("Same story", prompt), false);
    let reason = fields.text(FormField::reason());
    let first = if !retellings.is_empty() {
        retold.id()
    } else if !possible.is_empty() {
        same_story.id()
    } else {
        reason.id()
    };
    let mut form = Form::about(
        Topic::Burn(name.clone()),
        format!("Burn {name}"),
        fields,
        move |answers| {
            let mut kept = Vec::new();
            let mut burn = Burn::WithRetellings;
            if retellings.is_empty() {
                answers.hide(&retold);
            } else if !answers.get(&retold) {
                burn = Burn::Reports;
                kept.extend(&retellings);
            }
            if reports.is_empty() && burn == Burn::Reports {
                refuse!("with its retellings kept, there is nothing to retract");
            }
            let mut changes = vec![Change::judge_source(scene.case(), &name, Vec::new(), burn)];
            if possible.is_empty() {
                answers.hide(&same_story);
            } else if answers.get(&same_story) {
                changes.extend(possible.iter().copied().map(Change::Retract));
            } else {
                kept.extend(&possible);
            }
            if !kept.is_empty() {
                let kept = list::<&ItemId>(kept);
                answers
                    .remarks
                    .push(format!("The story will still count, through {kept}."));
            }
            let reason = answers.get(&reason);
            let submit = Submit::change(Change::all(changes), &reason);
            let submit = with_ghost(submit, &scene, format!("before {name} was burned"));
            let burning = Burning::new(&name, burn, &[], &reason);
            Ok(submit.then(move |context| spreading::offer(context, burning.clone(), None)))
        },
    );
    form.start_at(first);
    Ok(form.intro(intro).verb("burn").into())
}

/// Stands by a source that is burned, here or in another case.
pub fn keep(context: &Context, name: Name) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let others = context.elsewhere().and_then(|it| it.get());
    let intro = if scene.case().frame().source(&name).is_burned() {
        "This lifts its burn. Its reports stay retracted until you restore them."
    } else if others.is_none_or(|it| it.get(&name).is_some_and(|it| it.is_burned())) {
        "It goes on counting here as it is graded, and you are no longer told of its burn."
    } else {
        refuse!("no case has burned {name}, so it is kept already");
    };
    let change = Change::keep_source(&name, context.stamp().time);
    let form = Form::reason_for(format!("Keep {name}"), change);
    Ok(form.intro(intro).verb("keep").into())
}

pub fn grade_values(context: &Context) -> Result<Effect> {
    let scene = context.open_case()?.editable()?;
    let old = scene.case().frame().grades;
    let mut fields = Fields::default();
    let mut asked = Vec::new();
    for (grade, value) in GradeValues::grades().zip(old.values()) {
        let prompt = "How likely is a source or a report with this grade to be sound?";
        let field = FormField::new(format!("{grade} {}", grade.meaning()), prompt);
        let field = field.holding(Chance::of(value).brief()).optional();
        asked.push((
            grade,
            fields.probability(field, None, &scene.case().frame().scale),
        ));
    }
    let title = "What the grades are worth";
    let form = Form::about(Topic::GradeValues, title, fields, move |answers| {
        let mut new = old;
        let values = answers.together(asked.iter().map(|(_, field)| field));
        for ((grade, field), value) in asked.iter().zip(values) {
            if !answers.is_changed(field) {
                continue;
            }
            let Some(value) = value else {
                refuse!("{} needs a value", answers.label(field));
            };
            new.set(*grade, value.mid())?;
        }
        Ok(Submit::change(Change::Grades(new.into()), ""))
    });
    Ok(form.into())
}
