//! What a form says of a source that other cases know, and its offer of their grade.

use std::rc::Rc;

use crate::case::{Case, Change, Name};
use crate::casework::caseload::{Appearance, Dossiers};
use crate::report::dossier;
use crate::tui::dialogs::{Answers, Fields, FormField, Handle, TextField, YesNoField};
use crate::tui::open_case::Elsewhere;

/// Remarks on what other cases have made of a source, and gives the grade that is on offer.
pub fn remark(
    answers: &mut Answers,
    others: Option<&Dossiers>,
    case: &Case,
    name: &Name,
) -> Option<Appearance> {
    let own = case.frame().source(name);
    if own.is_burned() {
        let remark = format!("{name} is burned in this case.");
        answers.remarks.push(remark);
        return None;
    }
    let source = others?.get(name)?;
    let burned = dossier::burned(source).filter(|_| source.warns(case));
    answers.remarks.extend(burned.map(|it| it + "."));
    let offer = source.offer_to(case)?;
    answers.remarks.push(dossier::graded(source, offer) + ".");
    Some(offer.clone())
}

/// Offers a blank field the value that it has in another case.
pub fn suggest(answers: &mut Answers, field: &impl Handle, value: Option<String>) {
    if let Some(value) = value.filter(|_| answers.is_blank(field)) {
        answers.note(field, format!("→ takes {value}"));
        answers.ask(
            field,
            format!("Press → to take {value} from the other case, or type your own."),
        );
        answers.suggest(field, value);
    }
}

/// The question that follows an item's source. It is out of sight unless there is a grade to offer.
pub struct GradeOffer {
    source: TextField,
    accept: YesNoField,
    elsewhere: Option<Rc<Elsewhere>>,
}

impl GradeOffer {
    pub fn add(fields: &mut Fields, source: TextField, elsewhere: Option<Rc<Elsewhere>>) -> Self {
        let field = FormField::new("Same grade", "").skippable();
        Self {
            source,
            accept: fields.yes_or_no(field, false),
            elsewhere,
        }
    }

    /// The grading that the user has accepted for the source that the form now names.
    pub fn read(&self, answers: &mut Answers, case: &Case, name: Option<&Name>) -> Option<Change> {
        let others = self.elsewhere.as_ref().and_then(|it| it.get());
        let name = name.filter(|_| answers.is_changed(&self.source));
        let offer = name.and_then(|name| self.look_up(answers, others.as_deref(), case, name));
        let Some((name, offer)) = name.zip(offer) else {
            answers.hide(&self.accept);
            return None;
        };
        let grade = dossier::grade(&offer.grading);
        let prompt = format!("Grade it {grade} here too? That goes for all that it says.");
        answers.ask(&self.accept, prompt);
        let is_accepted = answers.get(&self.accept);
        is_accepted.then(|| offer.same_grade_for(name))
    }

    fn look_up(
        &self,
        answers: &mut Answers,
        others: Option<&Dossiers>,
        case: &Case,
        name: &Name,
    ) -> Option<Appearance> {
        if let Some(others) = others
            && !case.names_in_use().contains(name)
        {
            answers.complete_from_other_cases(&self.source, others.all().map(|it| &it.name));
            if others.get(name).is_some() {
                answers.note(&self.source, "known from other cases");
            }
        }
        if others
            .and_then(|it| it.get(name))
            .is_some_and(|it| it.warns(case))
        {
            answers.note(&self.source, "BURNED in another case");
        }
        remark(answers, others, case, name)
    }
}
