use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::context::Context;
use super::counts_flags::CountsFlags;
use super::prior::Adoption;
use super::saving::{self, ForceFlag};
use super::sheet_flags::SheetFlags;
use super::{output, waiting};
use crate::analysis::baserate::{
    CHAINS, Count, Fit, HeldOut, Holdout, HoldoutScore, Interval, Sampling, Term,
};
use crate::casework::outputs::Destination;
use crate::exchange::CountsFile;
use crate::exchange::export::rates;
use crate::report::baserate;
use crate::settings::ThemeName;
use crate::{Result, limits, refuse};

#[derive(Debug, Args)]
#[command(
    after_help = "To try it: deciban baserate --example > provinces.csv; deciban baserate \
        provinces.csv --covariate Urban"
)]
pub struct Baserate {
    /// A sheet with the columns Region and Count, and optionally Period, Population or Expected,
    /// and Neighbours; or one with a Region and a Date for each event. For standard input, give -
    #[arg(required_unless_present = "example")]
    file: Option<PathBuf>,
    /// Print an invented table of 13 regions, to try the command on
    #[arg(long, conflicts_with = "file")]
    example: bool,
    #[command(flatten)]
    table_flags: CountsFlags,
    /// Write every region and period, the forecasts and their check, to a .csv or .xlsx
    #[arg(long, short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: ForceFlag,
    /// Also print a row for every region and period
    #[arg(long)]
    table: bool,
    /// How many regions to draw, from the highest risk down
    #[arg(long, value_name = "N", default_value_t = 100)]
    top: usize,
    /// Give only the chance that this region has more than --more-than events next period
    #[arg(long, value_name = "NAME", requires = "more_than")]
    region: Option<String>,
    /// That number of events
    #[arg(
        long,
        value_name = "N",
        requires = "region",
        value_parser = clap::value_parser!(u64).range(..=1_000_000_000)
    )]
    more_than: Option<u64>,
    #[command(flatten)]
    adoption: Adoption,
    /// The seed of the chains
    #[arg(long, value_name = "N", default_value_t = Sampling::default().seed)]
    seed: u64,
    /// Fail if the chains have not converged after this many draws each
    #[arg(long, value_name = "N", default_value_t = Sampling::default().most_draws)]
    max_draws: usize,
    #[command(flatten)]
    sheet: SheetFlags,
}

/// Up to so many rows, a fit takes under a minute.
const QUICKLY_FITTED: usize = 2000;

impl Baserate {
    pub fn run(self, context: &mut Context) -> Result<()> {
        let Some(path) = self.file.as_deref() else {
            context.out.lines(CountsFile::EXAMPLE.lines());
            return Ok(());
        };
        limits::DRAWS.check(self.max_draws)?;
        if self.adoption.case.is_some() && self.region.is_none() {
            refuse!("a prior needs an event to be about"; "add --region and --more-than");
        }
        let output = self.output.as_ref();
        let destination = output
            .map(|output| self.force.destination(context, output, Some(path)))
            .transpose()?;
        let CountsFile {
            counts,
            origin,
            notes,
        } = CountsFile::read(path, &self.table_flags.options(), &self.sheet.options())?;
        output::notes(notes);
        let region = self
            .region
            .as_ref()
            .map(|name| counts.find_region(name))
            .transpose()?;
        if counts.cells.len() > QUICKLY_FITTED {
            output::notes(["a table of this size can take minutes to fit".to_owned()]);
        }
        let fit = Fit::of(
            counts,
            Sampling {
                seed: self.seed,
                most_draws: self.max_draws,
            },
            &waiting::PROGRESS,
        )?;
        if let Some(destination) = &destination {
            write(&fit, destination)?;
        }
        let found = if context.out.wants_json {
            json(&fit)
        } else {
            json!({})
        };
        if let Some((forecast, events)) = region
            .and_then(|region| fit.forecasts().nth(region))
            .zip(self.more_than)
        {
            return self.adoption.conclude(
                context,
                baserate::basis(&fit, &origin, forecast, events),
                found,
            );
        }
        if context.out.wants_json {
            return context.out.json(&found);
        }
        let out = &mut context.out;
        out.lines(
            baserate::summary(&fit)
                .iter()
                .flat_map(|line| textwrap::wrap(line, 80)),
        );
        for (heading, lines) in baserate::sections(&fit, self.top) {
            out.section(&heading, lines);
        }
        if self.table {
            let (heading, lines) = baserate::cells(&fit);
            out.section(&heading, lines);
        }
        if std::io::stdout().is_terminal() && context.settings.theme != ThemeName::Plain {
            out.colour(
                baserate::SHADES
                    .map(|(shade, _)| shade)
                    .into_iter()
                    .zip([33, 39, 245, 208, 160]),
            );
        }
        Ok(())
    }
}

fn write(fit: &Fit, destination: &Destination) -> Result<()> {
    let output = &destination.path;
    saving::save(destination, &rates::sheet(fit).bytes_for(output, "")?)?;
    output::notes([format!("wrote {}", output.display())]);
    Ok(())
}

fn json(fit: &Fit) -> Value {
    let counts = &fit.counts;
    let cells = counts.cells.iter().zip(&fit.cells).map(|(cell, fitted)| {
        let mut found = json!({
            "region": counts.regions[cell.region],
            "period": Some(&counts.periods[cell.period]).filter(|period| !period.is_empty()),
            "count": cell.count.exact().map(|count| count as u64),
            "expected": cell.expected,
            "fitted": fitted.fitted,
            "raw_risk": cell.raw_risk(),
            "risk": fitted.risk,
            "raw_rate_per_100000": cell.raw_rate(),
            "rate_per_100000": fitted.rate,
            "above_average": fitted.above_average,
        });
        if let Count::Between(least, most) = cell.count {
            found["count_between"] = json!([least as u64, most as u64]);
        }
        found
    });
    let named = |name: &str, it: &Interval| {
        json!({
            "name": name,
            "mean": it.mean,
            "low": it.low,
            "high": it.high,
        })
    };
    json!({
        "covariates": counts.covariates.iter()
            .zip(&fit.covariates)
            .map(|(name, effect)| named(name, effect))
            .collect::<Vec<_>>(),
        "cells": cells.collect::<Vec<_>>(),
        "shares": fit.shares.iter()
            .map(|(term, share)| named(baserate::term(*term), share))
            .collect::<Vec<_>>(),
        "left_out": Term::ALL[1..].iter()
            .filter(|&&term| !counts.supports(term))
            .map(|&term| baserate::term(term))
            .collect::<Vec<_>>(),
        "forecasts": fit.forecasts()
            .map(|it| json!({"region": counts.regions[it.region], "count": it.count()}))
            .collect::<Vec<_>>(),
        "holdout": holdout_json(fit),
        "equal_exposure": counts.has_equal_exposure,
        "rhat_max": fit.convergence.mixing.rhat,
        "ess_min": fit.convergence.mixing.bulk_ess,
        "ess_tail_min": fit.convergence.mixing.tail_ess,
        "chains": CHAINS,
        "draws": fit.convergence.draws_per_chain,
        "divergent": fit.convergence.divergent,
        "seed": fit.seed,
    })
}

fn holdout_json(fit: &Fit) -> Value {
    let counts = &fit.counts;
    let period = &counts.periods[counts.last_period()];
    let regions = match &fit.holdout {
        Holdout::NothingToCheck => return Value::Null,
        Holdout::Unconverged => return json!({"period": period, "converged": false}),
        Holdout::Checked(regions) => regions,
    };
    let region = |held_out: &HeldOut| {
        json!({
            "region": counts.regions[held_out.region],
            "count": held_out.count as u64,
            "forecast": held_out.forecast,
            "inside": held_out.is_inside(),
        })
    };
    let score = HoldoutScore::of(regions);
    json!({
        "period": period,
        "converged": true,
        "inside": score.inside,
        "mean_error": score.error,
        "carried_forward_error": score.carried_forward_error,
        "regions": regions.iter().map(region).collect::<Vec<_>>(),
    })
}
