//! Every sentence and picture of a lesson is true of the model, whatever the items are.

use deciban::internals::analysis::teach::Square;
use deciban::internals::case::{Chance, Item, Outcome, Place, read_count};
use deciban::internals::inference::{Model, Step};
use deciban::internals::report::chart::Ink;
use deciban::internals::report::teach::{KeyLine, Slide};
use deciban::internals::text::list;
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::generated::{config, model_of, rich_document};
use crate::teaching::assert_true_of;

/// From the certain to the very rare.
fn likelihood() -> impl Strategy<Value = f64> {
    prop_oneof![
        4 => (1..100u8).prop_map(|percent| f64::from(percent) / 100.0),
        2 => 0.01..1.0,
        1 => (2.0..7.0f64).prop_map(|power| 10f64.powf(-power)),
        1 => prop_oneof![Just(0.0), Just(1.0)],
    ]
}

fn item(names: &[String], row: &[f64], kind: u8, is_worded: bool) -> Value {
    let by_name = |value: fn(f64) -> f64| -> Value {
        let pairs = names.iter().zip(row);
        pairs.map(|(name, &it)| (name.clone(), value(it))).collect()
    };
    let mut item = json!({"text": format!("Kind {kind}"), "date": "2026-03-01"});
    if kind == 0 {
        item["ratios"] = by_name(|chance| 0.1 + 10.0 * chance);
    } else {
        item["likelihoods"] = by_name(|chance| chance);
    }
    match kind {
        1 | 2 => item["outcome"] = json!("absent"),
        3 => {
            item["outcome"] = json!("absent");
            item["detection"] = json!("40%");
        }
        4 => item["credibility"] = json!("70%"),
        5 => item["source"] = json!("Plover"),
        6 => item["readings"] = json!([{"said": "no", "hit": "90%", "false_alarm": "20%"}]),
        _ => {}
    }
    if is_worded {
        item["wording"] = json!("bark");
    }
    item
}

/// Up to twenty hypotheses, some of them rare, with items of every kind.
fn lesson() -> impl Strategy<Value = Value> {
    let of_size = |size: usize| {
        let weight = prop_oneof![5 => (1..20u8).prop_map(f64::from), 1 => 1e-4..1e-2];
        let items = vec((vec(likelihood(), size), 0..10u8, any::<bool>()), 1..6);
        (vec(weight, size), items)
    };
    let sizes = prop_oneof![2..5usize, 5..21usize];
    sizes.prop_flat_map(of_size).prop_map(|(weights, items)| {
        let letters = ('A'..='Z').take(weights.len());
        let names: Vec<String> = letters.map(String::from).collect();
        let total: f64 = weights.iter().sum();
        let hypothesis =
            |(name, weight): (&String, &f64)| json!({"name": name, "prior": weight / total});
        let evidence = items
            .iter()
            .map(|(row, kind, is_worded)| item(&names, row, *kind, *is_worded));
        json!({
            "question": "Q",
            "hypotheses": names.iter().zip(&weights).map(hypothesis).collect::<Vec<_>>(),
            "sources": [{"name": "Plover", "trust": "80%"}],
            "evidence": evidence.collect::<Vec<_>>(),
        })
    })
}

/// A generated question whose first hypothesis has parts, which the first item tells apart.
fn with_parts(mut document: Value) -> Value {
    document["hypotheses"][0]["parts"] = json!([{"name": "P", "prior": "30%"}, {"name": "Q"}]);
    if let Some(first) = document["evidence"].get_mut(0) {
        first["likelihoods"]["P"] = json!(0.25);
    }
    document
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_lesson_is_true_of_the_model(
        document in prop_oneof![
            3 => lesson(),
            1 => rich_document(6),
            1 => rich_document(6).prop_map(with_parts),
        ],
        subject in any::<prop::sample::Index>(),
        rows in 2..14usize,
        cells in 100..1500u64,
    ) {
        let model = model_of(&document);
        prop_assume!(model.check().is_ok());
        let subject = *subject.get(model.places());
        let mut last: Option<Slide> = None;
        for &step in model.steps() {
            let Some(slide) = Slide::of(&model, step, subject) else {
                let before = model.walk().before(step);
                prop_assert!(before.has_zero(), "only lifting a 0 has no slide");
                last = None;
                continue;
            };
            let truth = Truth::of(&model, step, subject, &slide);
            prop_assert_eq!(slide.branches[slide.subject].ink, Ink::Hypothesis(subject.id));
            truth.check_rates(&model, &slide);
            truth.check_remarks(&model, step, subject, &slide);
            check_carrying_on(last.as_ref(), &slide, &model);
            for shown in [slide.clone(), slide.narrowed(rows)] {
                let truth = Truth::of(&model, step, subject, &shown);
                truth.check_sentence(&shown);
                truth.check_outline(&shown);
                truth.check_icons(&shown, cells);
                truth.check_areas(&shown, cells);
                truth.check_table(&shown);
                truth.check_formula(&shown);
            }
            last = Some(slide);
        }
    }
}

/// What the model itself says of a slide's branches.
struct Truth<'a> {
    item: &'a Item,
    before: Vec<Chance>,
    after: Vec<Chance>,
}

/// The counts in a text, leaving out its percentages.
fn counts_in(text: &str) -> Vec<u64> {
    let count = |word: &str| {
        word.replace([',', ':'], "")
            .trim_end_matches('.')
            .parse()
            .ok()
    };
    text.split(' ').filter_map(count).collect()
}

/// "12.5%", "1 in 2 million" or ">99.99999%", as a fraction.
fn value_of(shown: &str) -> f64 {
    match shown.strip_prefix("1 in ") {
        Some(count) => match count.strip_prefix("10^") {
            Some(power) => 10f64.powf(-power.parse::<f64>().unwrap()),
            None => 1.0 / read_count(count).unwrap(),
        },
        None => shown.trim_matches(['%', '>']).parse::<f64>().unwrap() / 100.0,
    }
}

#[track_caller]
fn assert_shows(chance: Chance, shown: &str) {
    match shown {
        "0%" => assert!(chance.is_impossible()),
        "100%" => assert!(chance.not().is_impossible()),
        _ => assert_true_of(chance, shown),
    }
}

#[track_caller]
fn assert_shares(sizes: &[u64], chances: &[Chance], tolerance: f64) {
    let total = sizes.iter().sum::<u64>() as f64;
    assert_eq!(sizes.len(), chances.len());
    for (&size, chance) in sizes.iter().zip(chances) {
        let error = (size as f64 / total - chance.p()).abs();
        assert!(error <= tolerance + 1e-9, "{sizes:?} draws {chance}");
        assert!(
            size == 0 || !chance.is_impossible(),
            "{sizes:?} draws the impossible"
        );
    }
}

fn check_carrying_on(last: Option<&Slide>, slide: &Slide, model: &Model) {
    let trees = last
        .and_then(|it| it.tree.as_ref())
        .zip(slide.tree.as_ref());
    let Some((earlier, tree)) = trees else {
        return;
    };
    let left = earlier.all_showing();
    if tree.left_by_last.is_none() {
        // Only evidence too rare for a trillion of them makes it start afresh.
        assert!(tree.population >= 1_000_000_000_000 / 10 || left == 0);
        return;
    }
    assert_eq!(tree.left_by_last, Some(left));
    assert_eq!(
        tree.population,
        left * 10u64.pow((tree.population / left).ilog10())
    );
    if tree.population == left && !model.moves_with_time() {
        assert_eq!(tree.groups, earlier.showing);
    }
}

impl<'a> Truth<'a> {
    fn of(model: &'a Model, step: Step, subject: Place, slide: &Slide) -> Self {
        let place = |ink| match ink {
            Ink::Hypothesis(id) => model.place(id),
            _ => None,
        };
        let named: Vec<Place> = slide
            .branches
            .iter()
            .filter_map(|it| place(it.ink))
            .collect();
        assert!(named.contains(&subject));
        let [before, after] = [model.walk().before(step), model.walk().after(step)].map(|belief| {
            let chance = |ink| match place(ink) {
                Some(place) => belief.chance(place),
                None => belief.chance_of(&named).not(),
            };
            slide.branches.iter().map(|it| chance(it.ink)).collect()
        });
        Self {
            item: model.case().get(step.id).unwrap(),
            before,
            after,
        }
    }

    fn detection(&self) -> f64 {
        self.item.detection.as_ref().map_or(1.0, |it| it.mid())
    }

    /// Whoever is said to show the evidence, or its absence, does so at the rate that was typed.
    fn check_rates(&self, model: &Model, slide: &Slide) {
        let is_absent = self.item.outcome == Outcome::Absent;
        let is_worded = !self.item.wording.is_empty();
        let expected = match (is_absent, is_worded) {
            _ if slide.update.derived => "stay in the count",
            (false, false) => "show this",
            (false, true) => "bark",
            (true, false) => "show no sign of it",
            (true, true) if self.detection() < 1.0 => "are not seen to bark",
            (true, true) => "do not bark",
        };
        assert_eq!(slide.phrases.with, expected);
        for (k, branch) in slide.branches.iter().enumerate() {
            let Ink::Hypothesis(id) = branch.ink else {
                unreachable!("no hypothesis is left out where there is room");
            };
            if self.item.assessment.is_ratios() || model.place(id).unwrap().has_parts() {
                continue;
            }
            let typed = self
                .item
                .assessment
                .value(id, model.case().hypotheses())
                .unwrap();
            assert_shows(Chance::of(typed), &slide.stated(k).unwrap());
            if !slide.update.derived {
                let rate = if is_absent {
                    1.0 - self.detection() * typed
                } else {
                    typed
                };
                assert_shows(Chance::of(rate), &slide.likelihood(k).unwrap());
            }
        }
    }

    /// Numbers that are not the stated ones, or not those of the last step, are explained.
    fn check_remarks(&self, model: &Model, step: Step, subject: Place, slide: &Slide) {
        let said = slide.remarks.join(" ").to_lowercase();
        let is_absent = self.item.outcome == Outcome::Absent;
        assert_eq!(
            said.contains(". so the "),
            is_absent || slide.update.derived,
            "{said}"
        );
        assert_eq!(said.contains("was not seen"), is_absent, "{said}");
        assert!(!said.contains("retells") || self.item.cluster.is_some());
        assert!(!said.contains("assumption") || !self.item.rests_on.is_empty());
        assert_eq!(
            said.contains("only ratios"),
            self.item.assessment.is_ratios()
        );
        if let Some((_, counted)) = said.split_once(" count as ") {
            let possible = (0..self.before.len()).filter(|&k| !self.before[k].is_impossible());
            let rates = possible.map(|k| slide.likelihood(k).unwrap());
            assert_eq!(counted, list(rates) + ".");
        }
        let previous = model.walk().after_first(step.count() - 1).p(subject);
        let drift = (previous - self.before[slide.subject].p()).abs();
        assert!(drift < 0.001 || said.contains("time alone"), "{said}");
        assert!(
            model.moves_with_time() || !said.contains("time alone"),
            "{said}"
        );
    }

    fn check_sentence(&self, slide: &Slide) {
        let Some(sentence) = slide.sentence() else {
            return;
        };
        let (counting, ending) = sentence.rsplit_once(": ").unwrap();
        let mut counts = counts_in(counting);
        if counting.contains(" like the ") {
            let left = counts.remove(1);
            assert!(counts[0].is_multiple_of(left * 10), "{sentence}");
        }
        let [everyone, group, with, others_with, others] = counts[..] else {
            panic!("{sentence}");
        };
        assert_eq!(group + others, everyone, "{sentence}");
        assert!(with <= group && others_with <= others, "{sentence}");
        assert_eq!(
            counts_in(ending)[..2],
            [with, with + others_with],
            "{sentence}"
        );

        let tolerance = if sentence.contains("About") {
            0.005
        } else {
            1e-8
        };
        let [before, after] = [&self.before, &self.after].map(|it| it[slide.subject]);
        assert_shares(&[group, others], &[before, before.not()], tolerance);
        assert_shares(&[with, others_with], &[after, after.not()], tolerance);
        let (_, chance) = ending
            .rsplit_once("it is ")
            .or(ending.rsplit_once(' '))
            .unwrap();
        assert_shows(after, chance.trim_end_matches('.'));
    }

    fn check_outline(&self, slide: &Slide) {
        let Some(outline) = slide.outline() else {
            return;
        };
        let count = |shown: &str| counts_in(shown).first().copied().unwrap_or(0);
        let mut groups = Vec::new();
        let mut with = Vec::new();
        for (k, limb) in outline.limbs.iter().enumerate() {
            groups.push(count(&limb.group.count));
            with.push(count(&limb.with.count));
            assert_eq!(with[k] + count(&limb.without.count), groups[k]);
            assert_eq!(limb.group.count == "0", self.before[k].is_impossible());
            assert_eq!(limb.with.count == "0", self.after[k].is_impossible());
            let rate = limb.rate.rsplit(" as ").next().unwrap();
            if !rate.is_empty() && slide.branches[k].ink != Ink::Muted {
                let exact = value_of(rate) * groups[k] as f64;
                assert!(
                    (exact - with[k] as f64).abs() <= 0.51 + 0.06 * exact,
                    "{limb:?}"
                );
            }
        }
        assert_eq!(groups.iter().sum::<u64>(), count(&outline.root.count));
        let tolerance = self.rounding(slide);
        assert_shares(&groups, &self.before, tolerance);
        assert_shares(&with, &self.after, tolerance);
    }

    fn rounding(&self, slide: &Slide) -> f64 {
        if slide.tree.as_ref().is_some_and(|tree| tree.rounded) {
            0.005
        } else {
            1e-8
        }
    }

    fn check_icons(&self, slide: &Slide, room: u64) {
        let Some((crowd, tree)) = slide.crowd(room).zip(slide.tree.as_ref()) else {
            return;
        };
        assert!(crowd.icons() <= room);
        let mut icons = vec![0; self.after.len()];
        for run in crowd.each_icon().filter(|run| run.has_evidence) {
            icons[run.branch.unwrap()] += 1;
        }
        assert_shares(&icons, &self.after, 0.015);

        let caption = slide.crowd_caption(&crowd).unwrap();
        assert_eq!(caption.starts_with("Zoomed in"), crowd.is_zoomed);
        let drawn = if crowd.is_zoomed {
            tree.all_showing()
        } else {
            tree.population
        };
        assert!(counts_in(&caption)[..2].contains(&drawn), "{caption}");
        let in_key = slide
            .crowd_key(&crowd)
            .into_iter()
            .flat_map(|line| match line {
                KeyLine::Entry { count, .. } => counts_in(&count),
                KeyLine::Heading(_) => Vec::new(),
            });
        assert_eq!(in_key.sum::<u64>(), drawn);
        let sentence = slide.sentence().unwrap();
        assert!(caption.ends_with(sentence.rsplit_once(": ").unwrap().1));
    }

    fn check_areas(&self, slide: &Slide, cells: u64) {
        assert_shares(
            &slide.strip_before(cells).cells,
            &self.before,
            1.0 / cells as f64,
        );
        assert_shares(
            &slide.strip_after(cells).cells,
            &self.after,
            1.0 / cells as f64,
        );
        let square = Square::on_grid(&slide.update, cells / 5, 64);
        if let Some(square) = &square {
            assert_shares(&square.widths, &self.before, 0.015);
            assert_shares(&square.shaded(), &self.after, 0.015);
        }
        for caption in [
            slide.square_caption(),
            slide.zoom_caption(&slide.strip_before(cells)),
        ] {
            let (_, ending) = caption.split_once(" has ").unwrap();
            assert_shows(
                self.after[slide.subject],
                ending.split_once(" of ").unwrap().0,
            );
        }
    }

    /// A student who multiplies and divides what is printed gets what is printed.
    fn check_table(&self, slide: &Slide) {
        let weighing = slide.weighing();
        let total = value_of(&weighing.total);
        let is_about =
            |a: f64, b: f64, share: f64| (a - b).abs() <= share * a.max(b) || a.max(b) < 1e-14;
        let mut sum = 0.0;
        for (k, row) in weighing.rows.iter().enumerate() {
            let [before, likelihood, product, after] = &row.cells;
            assert_shows(self.before[k], before);
            assert_shows(self.after[k], after);
            let product = value_of(product);
            sum += product;
            if likelihood != "–" {
                assert!(
                    is_about(self.before[k].p() * value_of(likelihood), product, 0.11),
                    "{row:?}"
                );
            }
            assert!(
                is_about(product, total * self.after[k].p(), 0.11),
                "{row:?}"
            );
            let [bar_before, bar_after] = row.bars;
            assert!(is_about(
                bar_before * self.after[k].p(),
                bar_after * self.before[k].p(),
                1e-6
            ));
        }
        assert!(is_about(sum, total, 0.11));
    }

    fn check_formula(&self, slide: &Slide) {
        let [before, after] = [&self.before, &self.after].map(|it| it[slide.subject]);
        let Ok(formula) = slide.formula() else {
            assert!(before.log_odds.is_infinite());
            return;
        };
        let number = |text: &str| match text.strip_prefix("(1 − ") {
            Some(distance) => 1.0 - distance.trim_end_matches(')').parse::<f64>().unwrap(),
            None => text.parse().unwrap(),
        };
        let term = |text: &str| text.split(" × ").map(number).product::<f64>();
        let [top, bottom] = formula
            .numbers
            .map(|it| it.split(" + ").map(term).sum::<f64>());
        assert!(
            (top / bottom - after.p()).abs() < 0.002,
            "{top} / {bottom} is not {after}"
        );
        assert_shows(after, &formula.result);
        assert!(formula.in_odds.ends_with(&formula.result));
    }
}
