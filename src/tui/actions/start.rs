//! The guided new case.

use std::path::PathBuf;
use std::rc::Rc;

use jiff::civil::Date;

use super::framing;
use super::hypotheses::PriorFields;
use super::kind::{DeadlineFields, PaceFields};
use super::naming::{HypothesisFields, NamedHypotheses};
use crate::case::{Case, Frame, HypId, Hypotheses};
use crate::casework::drafts::Topic;
use crate::casework::template::{Forebears, Origin, Template};
use crate::report::template::{summary, whose_numbers};
use crate::text::{capitalise, count};
use crate::tui::commands::{EDIT, Sight};
use crate::tui::context::Context;
use crate::tui::dialogs::path::typed_path;
use crate::tui::dialogs::{Effect, Fields, Form, FormField, Submit};
use crate::{Error, Result, files, text};

/// A template, and which of its hypotheses those of the new case continue.
type Descent = (Rc<Template>, Forebears);

pub fn new_case(context: &Context) -> Result<Effect> {
    Ok(question_and_answers(context, None).into())
}

/// Opens the first step again, for a draft.
pub fn resume_question(context: &Context, origin: Option<Origin>) -> Result<Effect> {
    let template = origin.map(|it| reload(context, &it)).transpose()?;
    Ok(question_and_answers(context, template).into())
}

/// Opens the second step again, for a draft.
pub fn resume_priors(
    context: &Context,
    frame: Frame,
    descent: Option<(Origin, Forebears)>,
) -> Result<Effect> {
    let descent = match descent {
        Some((origin, forebears)) => Some((Rc::new(reload(context, &origin)?), forebears)),
        None => None,
    };
    Ok(priors_and_file(frame, descent, context.now.date()).into())
}

fn reload(context: &Context, origin: &Origin) -> Result<Template> {
    Template::load(origin, &context.settings.reading(context.now.date()))
}

pub fn question_and_answers(context: &Context, template: Option<Template>) -> Form {
    let template = template.map(Rc::new);
    let (start, prompt) = match &template {
        Some(template) => (
            template.frame.clone(),
            "What do you want to know? Make it your own: Ctrl-U clears it.",
        ),
        None => (
            Frame::new("", Hypotheses::default(), &context.settings.scale),
            "What do you want to know? Like: Will Northland attack this year?",
        ),
    };
    let mut fields = Fields::default();
    let question = FormField::new("Question", prompt).holding(&start.question);
    let question = fields.text(question.prose());
    let names = HypothesisFields::add(&mut fields, template.as_deref());
    let topic = Topic::NewCase(template.as_ref().map(|it| it.origin.clone()));
    let intro = template.as_deref().map(in_sentences);
    let mut form = Form::about(topic, "New case, step 1 of 2", fields, move |answers| {
        if answers.is_blank(&question) {
            answers.wrong(&question, Error::new("a case needs a question"));
        }
        if answers.has_focus(&question) {
            answers.remarks.push(framing::SUITED.to_owned());
        }
        let NamedHypotheses {
            hypotheses,
            continued,
        } = names.read(answers, template.as_deref())?;
        let (hypotheses, descent) = match &template {
            Some(template) => {
                let (hypotheses, forebears) = template.adapt(hypotheses, &continued);
                (hypotheses, Some((template.clone(), forebears)))
            }
            None => (hypotheses, None),
        };
        let case = Case::new(Frame {
            question: answers.get(&question),
            hypotheses,
            ..start.clone()
        })?;
        Ok(Submit::action(move |context| {
            let frame = case.frame().clone();
            Ok(priors_and_file(frame, descent.clone(), context.now.date()).into())
        }))
    });
    form.intro.extend(intro);
    form.verb("next")
}

fn in_sentences(template: &Template) -> String {
    let lines = summary(template).into_iter();
    let sentences: Vec<String> = lines.map(|it| capitalise(&it) + ".").collect();
    sentences.join(" ")
}

fn create(
    context: &Context,
    path: PathBuf,
    frame: Frame,
    descent: Option<&Descent>,
) -> Result<Effect> {
    let case = match descent {
        Some((template, forebears)) => template.begin(frame, forebears, context.now.date())?,
        None => Case::new(frame)?,
    };
    let indicators = case.items().count();
    // What an indicator does to the hypothesis that raises a warning matters most.
    let warns = |&id: &HypId| case.hypotheses()[id].warn.above.is_some();
    let followed = case.hypotheses().in_play().find(warns);
    let creation = Effect::CreateCase(path, Box::new(case));
    if indicators == 0 {
        return Ok(creation);
    }
    let news = Effect::then(move |context| {
        Ok(Effect::say(format!(
            "{} to watch for, with provisional numbers: {} edits one.",
            count(indicators, "indicator"),
            context.hint(EDIT)
        )))
    });
    let mut effects = vec![creation, Effect::Show(Sight::Indicators), news];
    effects.extend(followed.map(Effect::Follow));
    Ok(Effect::All(effects))
}

fn priors_and_file(frame: Frame, descent: Option<Descent>, today: Date) -> Form {
    let path = files::unused(&PathBuf::from(text::slug(&frame.question)).with_extension("case"));
    let file = FormField::new(
        "File",
        "Where to keep the case. Every change is saved as you make it.",
    )
    .holding(path.display());
    let mut fields = Fields::default();
    let priors = PriorFields::of_case(&mut fields, &frame);
    let file = fields.parsed(file, typed_path);
    // These come after the last field that Enter stops at, so that a plain case costs no more keys.
    let pace = PaceFields::add(&mut fields, &frame);
    let deadline = DeadlineFields::add(&mut fields, &frame.hypotheses, today);
    let question = frame.marked_question();
    let caveat = descent
        .as_ref()
        .map(|it| capitalise(whose_numbers(&it.0)) + ".");
    let drafted = descent.clone();
    let drafted = drafted.map(|(template, forebears)| (template.origin.clone(), forebears));
    let topic = Topic::NewCasePriors(frame.clone().into(), drafted);
    let form = Form::about(topic, "New case, step 2 of 2", fields, move |answers| {
        let mut frame = frame.clone();
        frame.half_life = pace.read(answers, &frame);
        let deadline = deadline.read(answers);
        if deadline.is_none() && frame.half_life.is_none() {
            let remark = "Can the answer change? Must something happen by a date? If so, Tab down to say it.";
            answers.remarks.push(remark.to_owned());
        }
        let path = answers.get(&file).unwrap_or_default();
        let path = if files::extension(&path) == "case" {
            path
        } else {
            path.with_added_extension("case")
        };
        priors.read(answers, |hypotheses| {
            let mut frame = Frame {
                hypotheses: hypotheses.clone(),
                ..frame.clone()
            };
            if let Some((id, window)) = deadline {
                frame.hypotheses[id].window = Some(window);
            }
            let path = path.clone();
            let descent = descent.clone();
            Submit::action(move |context| {
                create(context, path.clone(), frame.clone(), descent.as_ref())
            })
        })
    });
    let mut form = form.intro(question);
    form.intro.extend(caveat);
    form
}
