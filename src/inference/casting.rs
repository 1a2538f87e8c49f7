//! Which voice each item speaks in, how far that voice is trusted, and how credible the item is.

use std::hash::{Hash, Hasher};

use foldhash::HashSet;

use super::Trust;
use super::catalogue::Timing;
use super::roster::{AssumptionSet, ClusterIndex, ReportIndex, Roster, SourceIndex, Unit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Speaker {
    Source(SourceIndex),
    /// An item with no source, or from a category.
    Alone(ReportIndex),
}

/// Reports that stand or fall together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    pub speaker: Speaker,
    /// The chance that it is sound.
    pub sound: f64,
}

impl Eq for Voice {}

impl Hash for Voice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.speaker.hash(state);
    }
}

impl Voice {
    pub fn trust(self, roster: &Roster) -> Trust {
        match self.speaker {
            Speaker::Source(source) => roster[source].trust(self.sound),
            Speaker::Alone(_) => Trust {
                sound: self.sound,
                pushes: None,
            },
        }
    }
}

/// How one report is heard.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub report: ReportIndex,
    pub voice: Voice,
    pub own_trust: f64,
    pub credibility: f64,
    /// Its own voice, where that is a source other than the one it speaks in.
    pub reteller: Option<SourceIndex>,
}

impl Role {
    /// The voice in which the report must be weighed with others, and its credibility there.
    ///
    /// A trusted voice's rows simply multiply. So does the row of a voice that has one thing to say
    /// and no story to push, since doubting it as a voice is then the same as doubting the report.
    /// That keeps a case with a source for every item as quick as a plain one.
    pub fn simplified(self, roster: &Roster) -> (Option<Voice>, f64) {
        if self.voice.sound == 1.0 {
            return (None, self.credibility);
        }
        let report = &roster[self.report];
        let says_one_thing = match self.voice.speaker {
            Speaker::Alone(_) => true,
            Speaker::Source(source) => {
                let source = &roster[source];
                source.graded.len() + source.ungraded.len() == 1
                    && source.originates.is_empty()
                    && source.pushes.is_none()
            }
        };
        let fades = matches!(report.timing, Timing::Fading(_));
        if says_one_thing && report.cluster.is_none() && !fades && !report.is_impossible {
            return (None, self.credibility * self.voice.sound);
        }
        (Some(self.voice), self.credibility)
    }
}

/// The roster as it is, or as it would be with some things different.
#[derive(Clone, Copy, Debug)]
pub struct Casting<'a> {
    pub roster: &'a Roster,
    /// The assumptions whose items are left out.
    pub failed: AssumptionSet,
    /// Counted reports that are left out, and pending ones that are counted, in rising order.
    pub switched: &'a [ReportIndex],
    /// A source that is trusted no more than this.
    pub ceiling: Option<(SourceIndex, f64)>,
}

impl<'a> Casting<'a> {
    pub fn new(roster: &'a Roster, failed: AssumptionSet) -> Self {
        Self {
            roster,
            failed,
            switched: &[],
            ceiling: None,
        }
    }

    pub fn counts(&self, report: ReportIndex) -> bool {
        let is_counted = report.get() < self.roster.counted;
        let is_switched = self.switched.binary_search(&report).is_ok();
        is_counted != is_switched && !self.roster[report].rests_on.meets(self.failed)
    }

    fn under_ceiling(&self, source: Option<SourceIndex>, stated: Option<f64>) -> Option<f64> {
        match self.ceiling {
            Some((lowered, most)) if source == Some(lowered) => {
                Some(stated.map_or(most, |it| it.min(most)))
            }
            _ => stated,
        }
    }

    fn stated_trust(&self, report: ReportIndex) -> Option<f64> {
        let report = &self.roster[report];
        self.under_ceiling(report.source, report.stated_trust)
    }

    fn first_counted(&self, reports: &[ReportIndex]) -> Option<ReportIndex> {
        reports.iter().copied().find(|&report| self.counts(report))
    }

    /// The highest own trust among a source's graded items.
    fn best_graded(&self, source: SourceIndex) -> Option<f64> {
        let source = &self.roster[source];
        // A ceiling makes even the ungraded items graded, and none can then be trusted more than
        // they are.
        let ungraded = self
            .ceiling
            .and_then(|_| self.stated_trust(self.first_counted(&source.ungraded)?));
        ungraded.or_else(|| self.stated_trust(self.first_counted(&source.graded)?))
    }

    /// A report's own trust, as far as it and its own voice settle that.
    fn trust_from_own_voice(&self, report: ReportIndex) -> Option<f64> {
        self.stated_trust(report)
            .or_else(|| self.best_graded(self.roster.own_source(report)?))
    }

    /// The own trust of each member that counts.
    fn own_trusts(&self, cluster: ClusterIndex) -> Vec<(ReportIndex, f64)> {
        let mut best_earlier: Option<f64> = None;
        let mut trusts = Vec::new();
        for &member in &self.roster[cluster].members {
            if !self.counts(member) {
                continue;
            }
            trusts.push((
                member,
                self.trust_from_own_voice(member)
                    .or(best_earlier)
                    .unwrap_or(1.0),
            ));
            if let Some(stated) = self.stated_trust(member) {
                best_earlier = Some(best_earlier.map_or(stated, |best| best.max(stated)));
            }
        }
        trusts
    }

    /// The chance that a source is sound: the highest own trust among its items.
    pub fn soundness(&self, source: SourceIndex) -> f64 {
        let judged = &self.roster[source];
        let declared = self
            .under_ceiling(Some(source), judged.stated_trust)
            .unwrap_or(1.0);
        if judged.is_category {
            return declared;
        }
        if let Some(best) = self.best_graded(source) {
            return best;
        }
        let mut best: Option<f64> = None;
        let mut seen = HashSet::default();
        for &report in judged
            .ungraded
            .iter()
            .filter(|&&report| self.counts(report))
        {
            let Some(cluster) = self.roster[report].cluster else {
                return 1.0;
            };
            if best == Some(1.0) {
                break;
            }
            if seen.insert(cluster) {
                let here = self.trust_within(cluster, source);
                best = best.into_iter().chain(here).reduce(f64::max);
            }
        }
        best.unwrap_or(declared)
    }

    /// The highest own trust among a source's reports in one cluster.
    fn trust_within(&self, cluster: ClusterIndex, source: SourceIndex) -> Option<f64> {
        let trusts = self.own_trusts(cluster).into_iter();
        let own = trusts.filter(|&(member, _)| self.roster[member].source == Some(source));
        own.map(|(_, trust)| trust).reduce(f64::max)
    }

    /// Whether an ungraded source is trusted as much elsewhere as in the one cluster that differs
    /// from `usual`. Then its soundness is the same, and its other clusters need not all be read.
    fn is_vouched_for_outside(
        &self,
        usual: &Self,
        changed: ClusterIndex,
        source: SourceIndex,
    ) -> bool {
        let judged = &self.roster[source];
        if self.ceiling.is_some() || judged.is_category || !judged.graded.is_empty() {
            return false;
        }
        let vouches = |&report: &ReportIndex| match self.roster[report].cluster {
            None => true,
            Some(cluster) if cluster == changed => false,
            Some(cluster) => {
                let there = self.trust_within(cluster, source);
                there >= self.trust_within(changed, source)
                    && there >= usual.trust_within(changed, source)
            }
        };
        judged
            .ungraded
            .iter()
            .filter(|&&it| self.counts(it))
            .any(vouches)
    }

    fn own_voice(&self, report: ReportIndex, own_trust: f64) -> Voice {
        match self.roster.own_source(report) {
            Some(source) => Voice {
                speaker: Speaker::Source(source),
                sound: if own_trust == 1.0 {
                    1.0
                } else {
                    self.soundness(source)
                },
            },
            None => Voice {
                speaker: Speaker::Alone(report),
                sound: own_trust,
            },
        }
    }

    fn role(&self, report: ReportIndex, own_trust: f64, voice: Voice) -> Role {
        let standing = if own_trust < voice.sound {
            own_trust / voice.sound
        } else {
            1.0
        };
        let own_source = self.roster.own_source(report);
        Role {
            report,
            voice,
            own_trust,
            credibility: self.roster[report].credibility * standing,
            reteller: own_source.filter(|&source| voice.speaker != Speaker::Source(source)),
        }
    }

    /// Whether a lone report is plainly taken at face value, so that its role need not be worked
    /// out.
    pub fn is_beyond_doubt(&self, report: ReportIndex) -> bool {
        let report = &self.roster[report];
        let has_no_grades = |source: SourceIndex| self.roster[source].graded.is_empty();
        report.stated_trust.is_none()
            && report.credibility == 1.0
            && !report.rests_on.meets(self.failed)
            && report.source.is_none_or(has_no_grades)
    }

    /// The role of a report that is in no cluster, if it counts.
    pub fn lone_role(&self, report: ReportIndex) -> Option<Role> {
        if !self.counts(report) {
            return None;
        }
        let own_trust = self.trust_from_own_voice(report).unwrap_or(1.0);
        Some(self.role(report, own_trust, self.own_voice(report, own_trust)))
    }

    /// The roles of a cluster's members that count, in order.
    pub fn cluster_roles(&self, cluster: ClusterIndex) -> Vec<Role> {
        let trusts = self.own_trusts(cluster);
        let best = trusts
            .iter()
            .copied()
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        let voice = match (best, self.roster[cluster].origin) {
            (None, _) => return Vec::new(),
            (Some(_), Some(origin)) => Voice {
                speaker: Speaker::Source(origin),
                sound: self.soundness(origin),
            },
            (Some((member, trust)), None) => self.own_voice(member, trust),
        };
        trusts
            .into_iter()
            .map(|(member, trust)| self.role(member, trust, voice))
            .collect()
    }

    /// The roles of a unit's reports that count, in order.
    pub fn roles(&self, unit: Unit) -> Vec<Role> {
        match unit {
            Unit::Lone(report) => Vec::from_iter(self.lone_role(report)),
            Unit::Cluster(cluster) => self.cluster_roles(cluster),
        }
    }

    /// The units in which any role may differ from `usual`, if these reports are what is different.
    pub fn units_affected(&self, usual: &Self, reports: &[ReportIndex]) -> Vec<Unit> {
        let roster = self.roster;
        let mut units: Vec<Unit> = reports
            .iter()
            .map(|&report| roster.unit_of(report))
            .collect();
        let mut sources: Vec<SourceIndex> = reports
            .iter()
            .filter_map(|&report| roster[report].source)
            .collect();
        sources.extend(self.ceiling.map(|(source, _)| source));

        // A graded member lends its trust to the ungraded ones after it, and so to their sources.
        let graded = reports
            .iter()
            .filter(|&&report| self.stated_trust(report).is_some());
        let mut lenders: Vec<ClusterIndex> = graded
            .filter_map(|&report| roster[report].cluster)
            .collect();
        lenders.sort_unstable();
        lenders.dedup();
        for cluster in lenders {
            let members = roster[cluster]
                .members
                .iter()
                .map(|&member| &roster[member]);
            sources.extend(
                members
                    .filter(|it| it.stated_trust.is_none())
                    .filter_map(|it| it.source),
            );
        }

        sources.sort_unstable();
        sources.dedup();
        units.dedup();
        if let [Unit::Cluster(only)] = units[..] {
            sources.retain(|&source| !self.is_vouched_for_outside(usual, only, source));
        }
        for source in sources {
            let is_as_usual = self.soundness(source) == usual.soundness(source)
                && (roster[source].is_category
                    || self.best_graded(source) == usual.best_graded(source));
            if !is_as_usual {
                units.extend(
                    roster[source]
                        .reports()
                        .map(|report| roster.unit_of(report)),
                );
                units.extend(roster[source].originates.iter().copied().map(Unit::Cluster));
            }
        }
        units.sort_unstable();
        units.dedup();
        units
    }
}
