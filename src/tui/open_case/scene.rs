//! One state of a case, with what the views derive from it. A change makes a new scene, so nothing
//! here goes stale.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;
use jiff::civil::Date;
use rayon::prelude::*;

use super::ToCheck;
use super::influences::Influences;
use super::job::Job;
use crate::analysis::alternative::Alternative;
use crate::analysis::challenge::Challenge;
use crate::analysis::curve::{Axis, Curve};
use crate::analysis::indicators::Indicator;
use crate::analysis::panel::{Curves, Dispute, PanelStanding, Pool, Round};
use crate::analysis::ribbon::Ribbon;
use crate::analysis::rivals::Rivals;
use crate::analysis::score::{Foresight, Scorecard};
use crate::analysis::sources::Influence;
use crate::analysis::tipping;
use crate::analysis::watch::{self, Concern};
use crate::case::{Case, Chance, ItemId, Name, Place};
use crate::casework::search::Query;
use crate::inference::{Band, Belief, Model, Sampling, SourceStanding, Standing, Variation};
use crate::journal::History;
use crate::report::panel::Scores;
use crate::report::{self, Table};

/// Remembers the last value asked for.
#[derive(Debug)]
pub struct Memo<Key, Value: ?Sized>(RefCell<Option<(Key, Rc<Value>)>>);

impl<Key, Value: ?Sized> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<Key: PartialEq, Value: ?Sized> Memo<Key, Value> {
    pub fn get<Made: Into<Rc<Value>>>(
        &self,
        key: Key,
        make: impl FnOnce(&Key) -> Made,
    ) -> Rc<Value> {
        if let Some((_, value)) = self.0.borrow().as_ref().filter(|(known, _)| *known == key) {
            return value.clone();
        }
        let value = make(&key).into();
        self.0.replace(Some((key, value.clone())));
        value
    }
}

/// What the Challenge view shows, apart from the band.
#[derive(Debug)]
pub struct Findings {
    pub challenge: Challenge,
    /// The posterior at each of a range of priors for the leader.
    pub by_prior: Vec<(f64, Belief)>,
    pub alternatives: Vec<Alternative>,
    pub card: Option<Scorecard>,
    /// Each assumption, with the estimate if it fails.
    pub assumptions: Table,
    /// What would change the leader or cross a warning level, in words.
    pub changes_of_mind: Vec<String>,
}

impl Findings {
    fn of(model: &Model, foresight: Option<Foresight>, cancel: &AtomicBool) -> Option<Self> {
        let challenge = Challenge::of(model, cancel)?;
        let at = |n: i32| {
            // The priors crowd toward the ends, where the curve is steepest.
            let prior = Chance {
                log_odds: f64::from(n) * 0.4,
            };
            (!cancel.load(Ordering::Relaxed)).then(|| {
                Some((
                    prior.p(),
                    tipping::with_prior(model, model.leader(), prior)?,
                ))
            })
        };
        let by_prior = (-16..=16)
            .map(at)
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        Some(Self {
            card: Scorecard::of(model, &challenge.supports, foresight.as_ref()),
            assumptions: report::sources::assumptions(model, challenge.subject),
            changes_of_mind: report::challenge::changes_of_mind(model, &challenge),
            challenge,
            by_prior,
            alternatives: Alternative::each(model.case(), model).collect(),
        })
    }
}

#[derive(Debug, Default)]
struct PanelFindings {
    standing: OnceCell<PanelStanding>,
    /// The panel of the state before, most of whose members need not be evaluated again.
    earlier: RefCell<Option<(Arc<Model>, PanelStanding)>>,
    disputes: OnceCell<Vec<Dispute>>,
    curves: Memo<(usize, Place, Pool), Curves>,
    rounds: Memo<Place, [Round]>,
    scores: Memo<(), Scores>,
}

#[derive(Debug)]
pub struct Scene {
    model: Arc<Model>,
    pub band: Job<Band>,
    /// The band at earlier steps, for the chart.
    pub ribbon: Job<Ribbon>,
    pub findings: Job<Findings>,
    pub(super) to_check: Job<Arc<ToCheck>>,
    rows: Memo<(Query, bool), [Option<ItemId>]>,
    curve: Memo<Axis, Curve>,
    without: Memo<ItemId, Option<Belief>>,
    cap: Memo<ItemId, Option<String>>,
    sources: OnceCell<Vec<SourceStanding>>,
    influences: Influences,
    indicators: RefCell<HashMap<ItemId, Option<Rc<Indicator>>>>,
    review: OnceCell<Vec<(Concern, ItemId)>>,
    pending: OnceCell<Vec<ItemId>>,
    after_last_item: OnceCell<Belief>,
    widest_date_words: OnceCell<usize>,
    panel: PanelFindings,
}

impl Deref for Scene {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}

impl Scene {
    pub fn new(model: Model) -> Rc<Self> {
        Rc::new(Self {
            model: Arc::new(model),
            band: Job::default(),
            ribbon: Job::default(),
            findings: Job::default(),
            to_check: Job::default(),
            rows: Memo::default(),
            curve: Memo::default(),
            without: Memo::default(),
            cap: Memo::default(),
            sources: OnceCell::new(),
            influences: Influences::default(),
            indicators: RefCell::default(),
            review: OnceCell::new(),
            pending: OnceCell::new(),
            after_last_item: OnceCell::new(),
            widest_date_words: OnceCell::new(),
            panel: PanelFindings::default(),
        })
    }

    /// The length of the longest date that is in words, such as "early 2001".
    pub fn widest_date_words(&self) -> usize {
        *self.widest_date_words.get_or_init(|| {
            let words = self.case().items().filter_map(|(_, it)| it.date.words());
            words.map(str::len).max().unwrap_or(0)
        })
    }

    /// The model, for another thread.
    pub fn shared(&self) -> Arc<Model> {
        self.model.clone()
    }

    /// Starts the jobs that a view has asked for. True if a result has arrived.
    pub fn poll(&self, history: &History) -> bool {
        let model = || self.model.clone();
        let band = self.band.poll(|| {
            with(model(), |model, cancel| {
                model.band(Sampling::default(), cancel)
            })
        });
        let findings = self.findings.poll(|| {
            let foresight = history.foresight();
            with(model(), |model, cancel| {
                Findings::of(model, foresight, cancel)
            })
        });
        let ribbon = self.ribbon.poll(|| with(model(), Ribbon::of));
        let to_check = self.to_check.poll(|| {
            let model = model();
            move |cancel: &AtomicBool| ToCheck::of(model, cancel)
        });
        let influences = self.influences.poll(&self.model, || self.sources());
        band | findings | ribbon | to_check | influences
    }

    pub fn is_busy(&self) -> bool {
        self.band.is_busy()
            || self.ribbon.is_busy()
            || self.findings.is_busy()
            || self.to_check.is_busy()
            || self.influences.is_busy()
    }

    /// Another state of the same case, on `today` unless it pins a date.
    pub fn then(&self, case: Case, today: Date) -> Rc<Self> {
        let as_of = case.as_of(today);
        Self::new(Model::near(case, as_of, Some(self)))
    }

    /// The rows of the evidence table: the prior, as `None`, and then the items that match the
    /// filter.
    pub fn rows(&self, filter: &str, by_contrast: bool) -> Rc<[Option<ItemId>]> {
        self.rows
            .get((Query::new(filter), by_contrast), |(query, _)| {
                let mut ids: Vec<ItemId> = match query.is_empty() {
                    true => self.listing().to_vec(),
                    false => self
                        .items()
                        .filter(|(id, item, _)| query.matches(*id, item))
                        .map(|(id, ..)| id)
                        .collect(),
                };
                if by_contrast {
                    let model: &Model = self;
                    let rivals = Rivals::of(model);
                    let contrast = |id: ItemId| {
                        model.case().get(id).filter(|item| !item.retracted)?;
                        rivals.contrast(model, id)
                    };
                    // The bits of a float that is not negative sort as the float does.
                    ids.par_sort_by_cached_key(|&id| {
                        std::cmp::Reverse(
                            contrast(id).map(|contrast| contrast.log_ratio.abs().to_bits()),
                        )
                    });
                }
                std::iter::once(None)
                    .chain(ids.into_iter().map(Some))
                    .collect::<Vec<_>>()
            })
    }

    pub fn curve(&self, axis: &Axis) -> Rc<Curve> {
        self.curve
            .get(axis.clone(), |axis| Curve::along(self, axis))
    }

    /// The estimate without one item.
    pub fn without(&self, id: ItemId) -> Option<Belief> {
        (*self
            .without
            .get(id, |&id| self.posterior_if(Variation::Without(&[id]))))
        .clone()
    }

    /// The estimate as the last item left it, before any time passed.
    pub fn after_last_item(&self) -> &Belief {
        self.after_last_item
            .get_or_init(|| self.walk().after_first(self.steps().len()))
    }

    /// That a cap holds an item below its face value, in words.
    pub fn cap(&self, id: ItemId) -> Option<String> {
        (*self.cap.get(id, |&id| report::cap::in_short(self, id))).clone()
    }

    /// In alphabetical order.
    pub fn sources(&self) -> &[SourceStanding] {
        self.sources.get_or_init(|| self.model.sources())
    }

    /// Where a source stands among [`Self::sources`].
    pub fn source_index(&self, name: &Name) -> Option<usize> {
        self.sources()
            .iter()
            .position(|source| source.name == *name)
    }

    /// What one of [`Self::sources`] does to the estimate, once that is ready.
    pub fn influence(&self, index: usize) -> Option<Arc<Influence>> {
        self.influences.get(self, self.sources(), index)
    }

    pub fn indicator(&self, id: ItemId) -> Option<Rc<Indicator>> {
        let work_out = || Indicator::of(self, id).map(Rc::new);
        self.indicators
            .borrow_mut()
            .entry(id)
            .or_insert_with(work_out)
            .clone()
    }

    pub fn panel_scores(&self, history: &History) -> Rc<Scores> {
        self.panel.scores.get((), |()| {
            self.panel().scores(self, history.foresight().as_ref())
        })
    }

    pub fn panel(&self) -> &PanelStanding {
        self.panel
            .standing
            .get_or_init(|| match self.panel.earlier.take() {
                Some((model, standing)) => PanelStanding::following(self, &model, &standing),
                None => PanelStanding::now(self),
            })
    }

    pub fn succeed(&self, earlier: &Self) {
        self.panel.earlier.replace(
            earlier
                .panel
                .standing
                .get()
                .map(|standing| (earlier.shared(), standing.clone())),
        );
    }

    pub fn disputes(&self) -> &[Dispute] {
        self.panel.disputes.get_or_init(|| Dispute::ranked(self))
    }

    pub fn panel_curves(&self, resolution: usize, k: Place, pool: Pool) -> Rc<Curves> {
        self.panel.curves.get((resolution, k, pool), |_| {
            Curves::of(self, self.panel(), resolution, k, pool)
        })
    }

    pub fn rounds(&self, k: Place, history: &History) -> Rc<[Round]> {
        self.panel.rounds.get(k, |_| {
            Round::scored(self, self.panel(), k, history.foresight().as_ref())
        })
    }

    pub fn pending(&self) -> &[ItemId] {
        self.pending
            .get_or_init(|| self.with_standing(Standing::Pending).collect())
    }

    /// The review list, without the pending indicators, which have a list of their own.
    pub fn review(&self) -> &[(Concern, ItemId)] {
        self.review.get_or_init(|| {
            watch::review_list(self)
                .into_iter()
                .filter(|(_, id)| self.standing(*id) != Standing::Pending)
                .collect()
        })
    }
}

fn with<T>(
    model: Arc<Model>,
    work: impl FnOnce(&Model, &AtomicBool) -> T,
) -> impl FnOnce(&AtomicBool) -> T {
    move |cancel| work(&model, cancel)
}
