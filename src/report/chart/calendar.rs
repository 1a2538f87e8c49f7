//! The axis of a chart on paper, whose reader knows dates and not items' ids.

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use super::Tick;
use crate::analysis::curve::Axis;
use crate::case::{day_number, long_date};
use crate::inference::Model;

const RESOLUTION: usize = 320;

pub struct Calendar {
    pub axis: Axis,
    pub ticks: Vec<Tick>,
    /// What the reader must be told if the axis is not every day up to the as-of date.
    pub remark: Option<String>,
}

impl Calendar {
    pub fn of(model: &Model) -> Self {
        let (Some(first), Some(last)) = (model.steps().first(), model.steps().last()) else {
            return Self::by_item(model, None);
        };
        let days = day_number(last.date) - day_number(first.date);
        if days == 0 {
            let remark = "The evidence all has one date, so it is shown item by item";
            return Self::by_item(model, (model.steps().len() > 1).then_some(remark));
        }
        // A long flat stretch since the last item would squeeze all that happened into a corner.
        let quiet_days = day_number(model.as_of()) - day_number(last.date);
        let stops_early = quiet_days > days.max(2) && !model.moves_with_time();
        let end = if stops_early {
            last.date.saturating_add((days / 20).max(1).days())
        } else {
            model.as_of()
        };
        let axis = Axis::by_date_until(model, end, RESOLUTION);
        let start = axis.stops.first().map_or(end, |stop| stop.date);
        let latest = model.case().get(last.id).map(|item| &item.date);
        let tick = |(date, label)| Tick::new(axis.x_of(0, date), label);
        Self {
            ticks: round_dates(start, end).into_iter().map(tick).collect(),
            remark: latest.filter(|_| stops_early).map(|date| {
                if date.is_unknown() {
                    "The last item's date is unknown, so it stands where it was entered".to_owned()
                } else {
                    format!("No evidence since {}", date.long())
                }
            }),
            axis,
        }
    }

    fn by_item(model: &Model, remark: Option<&str>) -> Self {
        let axis = Axis::by_item(model, RESOLUTION);
        let mut ticks = Vec::new();
        for stop in &axis.stops {
            let label = match stop.last {
                None => "Start".to_owned(),
                Some(_) if !stop.is_item => long_date(stop.date),
                Some((_, id)) if model.steps().len() == 1 => {
                    let item = model.case().get(id);
                    item.map(|item| item.date.caption()).unwrap_or_default()
                }
                Some(_) => format!("Item {}", stop.count(model)),
            };
            ticks.push(Tick::new(stop.x, label));
        }
        Self {
            axis,
            ticks,
            remark: remark.map(str::to_owned),
        }
    }
}

/// The years, months or days that begin between two dates, with their names.
fn round_dates(start: Date, end: Date) -> Vec<(Date, String)> {
    let (from, step, format): (Date, Span, _) = match day_number(end) - day_number(start) {
        1100.. => (start.first_of_year(), 1.year(), "%Y"),
        90.. => (start.first_of_month(), 1.month(), "%b %Y"),
        _ => (start, 1.day(), "%-d %b"),
    };
    let dates = from.series(step).skip_while(|&date| date < start);
    dates
        .take_while(|&date| date <= end)
        .map(|date| (date, date.strftime(format).to_string()))
        .collect()
}
