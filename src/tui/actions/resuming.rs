//! Opening again the form that a draft was typed in.

use super::{
    assumption, baserate, case, cluster, concluding, draft, grading, hypotheses, item, kind,
    milestones, observing, panel, readings, reviewing, source, split, start, warnings, what_if,
};
use crate::Result;
use crate::casework::drafts::Topic;
use crate::tui::context::Context;
use crate::tui::dialogs::Effect;

/// Opens the form for a topic, on the case as it now stands.
pub fn open(context: &Context, topic: &Topic) -> Result<Effect> {
    match topic.clone() {
        Topic::NewCase(origin) => start::resume_question(context, origin),
        Topic::NewCasePriors(frame, descent) => start::resume_priors(context, *frame, descent),
        Topic::NewItem => item::add(context),
        Topic::NewIndicator => item::add_indicator(context),
        Topic::Item(id) => item::edit_item(context, id),
        Topic::Cell(id, hypothesis) => item::edit_value(context, id, hypothesis),
        Topic::Retraction(id) => item::set_retracted(context, id, true),
        Topic::Restoration(id) => item::set_retracted(context, id, false),
        Topic::Review(id) => item::review(context, id),
        Topic::Observation(id, outcome) => {
            observing::open(context, id, outcome, "", |_| Ok(Effect::Nothing))
        }
        Topic::Grading(id) => grading::open(context, id),
        Topic::Readings(id) => readings::open(context, id),
        Topic::Cluster(id) => cluster::open(context, id),
        Topic::Case => case::edit(context),
        Topic::Priors => hypotheses::priors(context),
        Topic::BaseRate(hypothesis) => baserate::open(context, &hypothesis, ""),
        Topic::Deadlines => kind::deadlines(context),
        Topic::Warnings => warnings::open(context),
        Topic::NewHypothesis => draft::name(context),
        Topic::Adoption(id) => draft::adopt(context, id),
        Topic::Split => split::open(context),
        Topic::Retirement => hypotheses::retire(context),
        Topic::Source(name) => source::choose(context, name, source::grade),
        Topic::Burn(name) => source::choose(context, name, source::burn),
        Topic::GradeValues => source::grade_values(context),
        Topic::Assumption(name) => assumption::open(context, name),
        Topic::Gut => milestones::gut(context),
        Topic::Mark(earlier) => milestones::mark_record(context, earlier),
        Topic::Resolution => milestones::resolve(context),
        Topic::Dismissal(dismissal) => Ok(reviewing::dismissal_form(dismissal).into()),
        Topic::Conclusion => concluding::resume(context),
        Topic::Member => panel::member(context),
        Topic::Rating(sent, id) => panel::rate_item(context, *sent, id),
        Topic::Submission => panel::submit(context),
        Topic::ApplyWhatIf => what_if::apply(context),
        Topic::SaveAlternative => what_if::save(context),
    }
}
