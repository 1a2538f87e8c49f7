//! From a document's keys to a case's parts, naming every bad value and its place.

use std::collections::HashSet;
use std::sync::Arc;

use jiff::civil::Date;

use super::Syntax;
use super::shape::{self, Pairs, Value};
use crate::analysis::conclusion::lead;
use crate::case::entry::{self, Typed, optional};
use crate::case::{
    self, Assessment, Case, Change, Conclusion, DateReader, Days, Dismissal, Field, Frame, Grade,
    Gut, HypId, Hypotheses, Hypothesis, Item, ItemId, Lead, Name, Prob, Ratio, Resolution, Role,
    Ruling, Scale, Source, Thresholds, Window, read_date,
};
use crate::exchange::{Incoming, Reading, Row};
use crate::inference::Model;
use crate::text::{list, quote};
use crate::{Error, Result, limits, refuse};

pub fn read(text: &str, syntax: Syntax, reading: &Reading) -> Result<Incoming> {
    // What parsing would build is sized up before any of it is.
    limits::OBJECTS.check(memchr::memchr2_iter(b'{', b'(', text.as_bytes()).count())?;
    limits::VALUES.check(memchr::memchr_iter(b',', text.as_bytes()).count())?;
    let document: shape::Case = syntax.parse(text)?;
    limits::ITEMS.check(document.evidence.len())?;
    let frame = frame(&document, reading)?;
    Case::new(frame.clone())?;
    let dates = reading.dates_in(&frame);
    let mut rows = Vec::new();
    let mut errors = Vec::new();
    for (index, item) in document.evidence.iter().enumerate() {
        match row(item, &frame, dates) {
            Ok(row) => rows.push(row),
            Err(error) => errors.push(error.at(format!("E{} {}", index + 1, quote(&item.text)))),
        }
    }
    Error::all(errors)?;
    let mut incoming = Incoming {
        columns: Vec::new(),
        roles: crate::case::Roles::NONE,
        frame,
        rows,
        shown: Vec::new(),
        notes: Vec::new(),
    };
    add_judgments(&document, &mut incoming, dates)?;
    if let Some(given) = &document.conclusion {
        let read =
            conclusion(given, &incoming, dates.today).map_err(|error| error.at("conclusion"))?;
        incoming.frame.conclusion = (!read.is_blank()).then(|| Arc::new(read));
    }
    Ok(incoming)
}

/// Reads what [`super::write_settings`] wrote into a frame that has its hypotheses.
pub fn read_settings(text: &str, frame: &mut Frame, today: Date) -> Result<()> {
    let given: shape::Settings = Syntax::Json.parse(text)?;
    frame.as_of = parsed("as_of", &given.as_of, |text| read_date(text, today))?;
    frame.half_life = parsed("half_life_days", &given.half_life_days, Days::parse)?;
    weigh(
        frame,
        &given.grades,
        &given.sources,
        &given.clusters,
        &given.assumptions,
    )
}

/// Values that are read together. A number is a fraction, whatever the strings beside it are.
fn probs<'a>(
    group: impl IntoIterator<Item = (&'a str, &'a Value)>,
    scale: &Scale,
) -> Result<Vec<Option<Prob>>> {
    let group: Vec<(&str, &Value)> = group.into_iter().collect();
    let typed = |&(label, value): &(&'a str, &'a Value)| Typed {
        label,
        text: if let Value::Text(text) = value {
            text
        } else {
            ""
        },
        old: None,
    };
    let strings = entry::read_all(&group.iter().map(typed).collect::<Vec<_>>(), scale)?;
    let either = |((label, value), string): (&(&str, &Value), _)| match value {
        Value::Number(number) => Prob::fraction(*number)
            .map(Some)
            .map_err(|error| error.at(label)),
        _ => Ok(string),
    };
    group.iter().zip(strings).map(either).collect()
}

fn prob(label: &str, value: &Value, scale: &Scale) -> Result<Option<Prob>> {
    Ok(probs([(label, value)], scale)?.pop().flatten())
}

fn certain() -> Prob {
    Prob::computed(1.0, 1.0)
}

fn parsed<T>(key: &str, value: &Value, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    optional(&value.text(), parse).map_err(|error| error.at(key))
}

fn frame(document: &shape::Case, reading: &Reading) -> Result<Frame> {
    let own_scale = Scale {
        name: document.scale.text().into(),
        bands: document.scale_bands.clone(),
    };
    let scale = match &document.scale {
        _ if !own_scale.bands.is_empty() => &own_scale,
        Value::Blank => reading.scale(),
        name => Scale::find(&name.text(), reading.scales)?,
    };
    let hypotheses = match reading.target {
        Some(target) if document.hypotheses.is_empty() => target.hypotheses.clone(),
        _ => {
            let mut hypotheses = Hypotheses::default();
            add_family(
                &mut hypotheses,
                &document.hypotheses,
                None,
                scale,
                reading.today,
            )?;
            hypotheses
        }
    };
    let mut frame = Frame::new(&document.question, hypotheses, scale);
    frame.classification = document.classification.text().trim().to_owned();
    frame.notes = document.notes.text().trim().into();
    frame.wording = document.wording.clone().map(Arc::new);
    frame.as_of = parsed("as_of", &document.as_of, |text| {
        read_date(text, reading.today)
    })?;
    frame.half_life = parsed("half_life_days", &document.half_life_days, Days::parse)?;
    weigh(
        &mut frame,
        &document.grades,
        &document.sources,
        &document.clusters,
        &document.assumptions,
    )?;
    Ok(frame)
}

/// Sets what grades are worth, and how sources, clusters and assumptions are judged.
fn weigh(
    frame: &mut Frame,
    grades: &Pairs,
    sources: &[shape::Source],
    clusters: &[shape::Cluster],
    assumptions: &[shape::Assumption],
) -> Result<()> {
    let values = probs(
        grades
            .0
            .iter()
            .map(|(grade, value)| (grade.as_str(), value)),
        &frame.scale,
    )
    .map_err(|error| error.at("grades"))?;
    for ((grade, _), value) in grades.0.iter().zip(values) {
        value
            .map_or(Ok(()), |value| {
                frame.grades.set(Grade::parse(grade)?, value.mid())
            })
            .map_err(|error| error.at("grades"))?;
    }
    let mut seen = HashSet::new();
    let mut declare = |kind: &'static str, name: &str| match Name::parse(name)? {
        name if seen.insert((kind, name.clone())) => Ok(name),
        name => refuse!("the {kind} {} is declared twice", quote(&name); "keep one"),
    };
    for declared in sources {
        let source = source(declared, frame)
            .map_err(|error| error.at(format!("source {}", quote(&declared.name))))?;
        frame
            .sources
            .insert(declare("source", &declared.name)?, source);
    }
    for cluster in clusters {
        let overlap = prob("overlap", &cluster.overlap, &frame.scale)
            .map_err(|error| error.at(format!("cluster {}", quote(&cluster.name))))?;
        let name = declare("cluster", &cluster.name)?;
        let origin = parsed("origin", &cluster.origin, Name::parse)?;
        frame.origins.set(name.clone(), origin);
        frame.clusters.insert(name, overlap.unwrap_or_else(certain));
    }
    for assumption in assumptions {
        let holds = prob("holds", &assumption.holds, &frame.scale)
            .map_err(|error| error.at(format!("assumption {}", quote(&assumption.name))))?;
        let name = declare("assumption", &entry::assumption_name(&assumption.name)?)?;
        frame
            .assumptions
            .insert(name, holds.unwrap_or_else(certain));
    }
    Ok(())
}

/// The probabilities that are given by name.
fn shares(pairs: &Pairs, frame: &Frame) -> Result<Vec<(HypId, Prob)>> {
    let named = pairs.0.iter().map(|(name, value)| (name.as_str(), value));
    let values = probs(named, &frame.scale)?;
    let ids = hypothesis_ids(pairs, frame)?.into_iter();
    Ok(ids
        .zip(values)
        .filter_map(|(id, value)| Some((id, value?)))
        .collect())
}

/// An estimate over the hypotheses in play, as their priors. Parts that it does not mention keep
/// their shares.
fn as_priors(shares: Vec<(HypId, Prob)>, frame: &Frame) -> Result<Hypotheses> {
    let mut priors = vec![None; frame.hypotheses.0.len()];
    for (id, share) in shares {
        frame.hypotheses.find_active(&frame.hypotheses[id].name)?;
        priors[id.0] = Some(share);
    }
    let stated = frame.hypotheses.with_priors_by_id(&priors);
    stated.check().map(|()| stated)
}

/// Whether these share 100% among rival hypotheses, which need not be those now in play.
fn is_whole(shares: &[(HypId, Prob)], hypotheses: &Hypotheses) -> bool {
    let is_named = |id| shares.iter().any(|(named, _)| *named == id);
    let is_nested = |(id, _): &(HypId, Prob)| hypotheses.lineage(*id).skip(1).any(is_named);
    let tops: HashSet<_> = shares
        .iter()
        .map(|(id, _)| hypotheses.lineage(*id).last())
        .collect();
    let sum: f64 = shares.iter().map(|(_, share)| share.mid()).sum();
    tops.len() >= 2 && !shares.iter().any(is_nested) && (sum - 1.0).abs() < 1e-6
}

/// A gut estimate stays as it was made, though hypotheses have since been added, retired or split.
fn gut(estimate: &Pairs, case: &Case, date: Date) -> Result<Gut> {
    let shares = shares(estimate, case.frame())?;
    if !is_whole(&shares, case.hypotheses()) {
        return Ok(Gut::new(case, date, &as_priors(shares, case.frame())?));
    }
    Ok(Gut {
        shares,
        ..Gut::new(case, date, case.hypotheses())
    })
}

/// Reads the parts that refer to items, and so come after them.
fn add_judgments(document: &shape::Case, incoming: &mut Incoming, dates: DateReader) -> Result<()> {
    if let Some(truth) = parsed("truth", &document.truth, |name| {
        incoming.frame.hypotheses.find(name)
    })? {
        let resolved_on = parsed("resolved_on", &document.resolved_on, |text| {
            dates.day_reached(text)
        })?;
        let date = resolved_on.or(incoming.frame.as_of).ok_or_else(|| {
            Error::new("a case with a truth needs as_of, the date on which it was resolved")
        })?;
        incoming.frame.resolution = Some(Resolution { truth, date });
    }
    let annulled = parsed("annulled_on", &document.annulled_on, |text| {
        dates.day_reached(text)
    })?;
    if annulled.is_some() && incoming.frame.resolution.is_some() {
        refuse!("the case has both a truth and annulled_on"; "keep one or the other");
    }
    incoming.frame.annulled = annulled;
    if document.gut.is_empty() && document.alternatives.is_empty() && document.dismissed.is_empty()
    {
        return Ok(());
    }
    let case = incoming.case()?;
    for given in &document.dismissed {
        let dismissal = dismissal(given, &case).map_err(|error| error.at("dismissed"))?;
        incoming.frame.dismissals.insert(dismissal);
    }
    for given in &document.gut {
        let date = parsed("gut: date", &given.date, |text| dates.day_reached(text))?
            .unwrap_or(dates.today);
        let mut gut = gut(&given.estimate, &case, date).map_err(|error| error.at("gut"))?;
        gut.after = parsed("gut: after", &given.after, |text| {
            if text == "prior" {
                Ok(None)
            } else {
                text.parse().map(Some)
            }
        })?
        .unwrap_or(gut.after);
        incoming.frame.guts.push(gut.into());
    }
    for given in &document.alternatives {
        let overrides = overrides(given, &case, dates)
            .map_err(|error| error.at(format!("alternative {}", quote(&given.name))))?;
        if incoming
            .frame
            .alternatives
            .insert(Name::parse(&given.name)?, overrides)
            .is_some()
        {
            refuse!("the alternative {} is declared twice", quote(&given.name); "keep one");
        }
    }
    Ok(())
}

/// One that does not say when it was written goes with the document's own estimate.
fn conclusion(given: &shape::Conclusion, incoming: &Incoming, date: Date) -> Result<Conclusion> {
    let frame = &incoming.frame;
    let written_at = match &given.written_at {
        Some(stated) => {
            let Some(chance) = prob("chance", &stated.chance, &frame.scale)? else {
                refuse!("written_at needs the leader's chance");
            };
            Lead {
                leader: frame.hypotheses.find(&stated.leader)?,
                p: chance.mid(),
            }
        }
        None => lead(&Model::new(incoming.case()?, date)),
    };
    Ok(Conclusion {
        bottom_line: given.bottom_line.text().trim().to_owned(),
        implications: given.implications.text().trim().to_owned(),
        confidence: parsed("confidence", &given.confidence, str::parse)?,
        why: given.why.text().trim().to_owned(),
        written_at,
    })
}

fn dismissal(given: &shape::Dismissal, case: &Case) -> Result<Dismissal> {
    let mut items = Vec::new();
    for id in &given.items {
        let id = id.parse()?;
        case.item(id)?;
        items.push(id);
    }
    Ok(Dismissal::new(given.kind.parse()?, &items))
}

fn overrides(given: &shape::Alternative, main: &Case, dates: DateReader) -> Result<Vec<Change>> {
    let mut frame = main.frame().clone();
    if !given.priors.0.is_empty() {
        frame.hypotheses = as_priors(shares(&given.priors, &frame)?, &frame)?;
    }
    for given in &given.windows {
        let id = frame.hypotheses.find(&given.name)?;
        frame.hypotheses[id].window = match (&given.from, &given.until) {
            (Value::Blank, Value::Blank) => None,
            (from, until) => Some(window(from, until, dates.today)?),
        };
    }
    frame.hypotheses.check()?;
    frame.half_life =
        parsed("half_life_days", &given.half_life_days, Days::parse)?.or(frame.half_life);
    weigh(
        &mut frame,
        &given.grades,
        &given.sources,
        &given.clusters,
        &given.assumptions,
    )?;
    let mut case = main.reframed(frame);
    for replacement in &given.evidence {
        let id: ItemId = replacement.id.parse()?;
        let own = &main.item(id)?.date;
        let mut read = row(
            &replacement.item,
            case.frame(),
            dates.pinned(Some(own.day())),
        )
        .map_err(|error| error.at(id))?;
        if !read.dated {
            Arc::make_mut(&mut read.item).date = own.clone();
        }
        case.put(id, Some(read.item));
    }
    given
        .off
        .iter()
        .try_for_each(|id| case.apply(Change::Retract(id.parse()?)).map(drop))?;
    Ok(main.overrides_to(&case))
}

/// Appends the hypotheses of one list, and then the parts of each.
fn add_family(
    hypotheses: &mut Hypotheses,
    listed: &[shape::Hypothesis],
    parent: Option<HypId>,
    scale: &Scale,
    today: Date,
) -> Result<()> {
    let first = hypotheses.0.len();
    limits::HYPOTHESES.check(first + listed.len())?;
    let priors = listed
        .iter()
        .map(|given| (given.name.as_str(), &given.prior));
    let priors = probs(priors, scale).map_err(|error| error.at("priors"))?;
    let place = |given: &shape::Hypothesis| format!("hypothesis {}", quote(&given.name));
    for (given, prior) in listed.iter().zip(priors) {
        let read = hypothesis(given, scale, today).map_err(|error| error.at(place(given)))?;
        hypotheses.0.push(Hypothesis {
            prior,
            parent,
            ..read
        });
    }
    for (id, given) in (first..).map(HypId).zip(listed) {
        add_family(hypotheses, &given.parts, Some(id), scale, today)
            .map_err(|error| error.at(place(given)))?;
    }
    Ok(())
}

fn hypothesis(given: &shape::Hypothesis, scale: &Scale, today: Date) -> Result<Hypothesis> {
    let mut hypothesis = Hypothesis::new(Name::parse(&given.name)?, None);
    hypothesis.label = optional(&given.label.text(), Name::parse).map_err(|it| it.at("label"))?;
    hypothesis.role = match given.status.text().to_lowercase().trim() {
        "" | "active" => Role::Active,
        "draft" => Role::Draft,
        "retired" => Role::Retired,
        other => refuse!("{} is not a status", quote(other); "use active, draft or retired"),
    };
    hypothesis.warn = Thresholds {
        above: prob("warn_above", &given.warn_above, scale)?,
        below: prob("warn_below", &given.warn_below, scale)?,
    };
    hypothesis.basis = given.basis.clone().map(Box::new);
    if let Some(given) = &given.window {
        hypothesis.window = Some(window(&given.from, &given.until, today)?);
    }
    Ok(hypothesis)
}

fn window(from: &Value, until: &Value, today: Date) -> Result<Window> {
    let dates = DateReader::on(today);
    let from = parsed("from", from, |text| dates.first_day(text))?;
    let until = parsed("until", until, |text| dates.last_day(text))?;
    let (Some(from), Some(until)) = (from, until) else {
        refuse!("a window needs both a from and an until date");
    };
    Ok(Window { from, until })
}

fn source(declared: &shape::Source, frame: &Frame) -> Result<Source> {
    Ok(Source {
        grade: parsed("grade", &declared.grade, Grade::parse)?,
        trust: prob("trust", &declared.trust, &frame.scale)?,
        pushes: parsed("pushes", &declared.pushes, |name| {
            frame.hypotheses.find(name)
        })?,
        category: declared.category,
        alias: parsed("alias", &declared.alias, Name::parse)?,
        ruling: declared.burned.then_some(Ruling::Burned),
    })
}

fn hypothesis_ids(pairs: &Pairs, frame: &Frame) -> Result<Vec<HypId>> {
    let mut ids = Vec::with_capacity(pairs.0.len());
    for (name, _) in &pairs.0 {
        match frame.hypotheses.find(name)? {
            id if ids.contains(&id) => refuse!("{} is given twice", quote(name); "keep one"),
            id => ids.push(id),
        }
    }
    Ok(ids)
}

fn assessment(item: &shape::Item, frame: &Frame) -> Result<Assessment> {
    if item.ratios.0.is_empty() {
        let named = item
            .likelihoods
            .0
            .iter()
            .map(|(name, value)| (name.as_str(), value));
        let mut values = probs(named.chain([("otherwise", &item.otherwise)]), &frame.scale)?;
        let otherwise = values.pop().flatten();
        return Ok(Assessment::likelihoods(
            hypothesis_ids(&item.likelihoods, frame)?
                .into_iter()
                .zip(values),
            otherwise,
        ));
    }
    if !item.likelihoods.0.is_empty() || item.otherwise != Value::Blank {
        refuse!("it has both likelihoods and ratios"; "keep one or the other");
    }
    let ratios: Vec<_> = item
        .ratios
        .0
        .iter()
        .map(|(name, value)| parsed(name, value, Ratio::parse))
        .collect::<Result<_>>()?;
    Ok(Assessment::ratios(
        hypothesis_ids(&item.ratios, frame)?.into_iter().zip(ratios),
    ))
}

fn sensor_reading(reading: &shape::Reading, scale: &Scale) -> Result<case::SensorReading> {
    let rates = probs(
        [("hit", &reading.hit), ("false_alarm", &reading.false_alarm)],
        scale,
    )?;
    let [Some(hit), Some(false_alarm)] = &rates[..] else {
        refuse!("a reading needs both a hit and a false_alarm rate")
    };
    case::SensorReading::new(
        &reading.sensor.text(),
        &reading.said.text(),
        hit.clone(),
        false_alarm.clone(),
    )
}

/// A slip in the name would otherwise leave the item resting on an assumption that nobody doubts.
fn assumption(name: &str, frame: &Frame) -> Result<Name> {
    let name = entry::assumption_name(name)?;
    if !frame.assumptions.is_empty() && !frame.assumptions.contains_key(&name) {
        let known = list(frame.assumptions.keys().map(|name| quote(name)));
        let what = format!("rests_on: there is no assumption called {}", quote(&name));
        return Err(Error::not_found(what).fix(format!("the document has {known}")));
    }
    Ok(name)
}

fn row(given: &shape::Item, frame: &Frame, dates: DateReader) -> Result<Row> {
    let mut item = Item {
        assessment: assessment(given, frame)?,
        credibility: prob("credibility", &given.credibility, &frame.scale)?,
        readings: given
            .readings
            .iter()
            .map(|reading| sensor_reading(reading, &frame.scale))
            .collect::<Result<_>>()
            .map_err(|error| error.at("readings"))?,
        detection: prob("detection", &given.detection, &frame.scale)?.map(Box::new),
        given: ItemId::parse_list(&given.given.join(" "))
            .map_err(|error| error.at("given"))?
            .into(),
        rests_on: given
            .rests_on
            .iter()
            .map(|name| assumption(name, frame))
            .collect::<Result<_>>()?,
        links: case::Link::parse_list(&given.links.join("\n")).into(),
        files: given
            .files
            .iter()
            .map(|file| case::Attachment::new(&file.path, file.sha256.as_deref()))
            .collect::<Result<_>>()
            .map_err(|error| error.at("files"))?,
        provisional: given.provisional,
        retracted: given.retracted,
        ..Item::new(&given.text, dates.today)
    };
    for field in Field::ALL {
        let Some(value) = given.typed(field).filter(|it| **it != Value::Blank) else {
            continue;
        };
        field
            .set(&mut item, &value.text(), &frame.scale, dates)
            .map_err(|error| error.at(field.flag()))?;
    }
    let counts_on = [
        (Field::Date, "date_counts_on", &given.date_counts_on),
        (Field::Until, "until_counts_on", &given.until_counts_on),
    ];
    for (field, key, value) in counts_on {
        if let Some(day) = parsed(key, value, |text| dates.last_day(text))? {
            field.count_on(&mut item, day);
        }
    }
    item.check(&frame.hypotheses)?;
    Ok(Row {
        item: Arc::new(item),
        given_in_case: Vec::new(),
        dated: given.date != Value::Blank,
        has_outcome: given.outcome != Value::Blank,
        has_retracted: true,
        label: None,
    })
}
