//! How long a review takes, on sound cases and on the kinds that the other sections use.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use deciban::internals::analysis::review::Review;
use deciban::internals::exchange::Reading;
use deciban::internals::exchange::document::{self, Syntax};
use deciban::internals::inference::Model;
use deciban::internals::text::thousands;
use serde_json::{Value, json};

use crate::cases::{self, Shape};
use crate::sound::{AS_OF, Author};
use crate::{Bench, heading, percentile};

const HYPOTHESES: usize = 8;

/// The median of several reviews, in milliseconds, each of a model with nothing worked out yet.
fn time(document: &Value) -> f64 {
    let incoming = document::read(&document.to_string(), Syntax::Json, &Reading::on(AS_OF));
    let case = incoming.unwrap().case().unwrap();
    let once = |_| {
        let model = Model::new(case.clone(), case.as_of(AS_OF));
        let start = Instant::now();
        std::hint::black_box(Review::of(&model, &AtomicBool::new(false)));
        start.elapsed().as_secs_f64() * 1000.0
    };
    percentile(&(0..5).map(once).collect::<Vec<_>>(), 0.5)
}

/// Every tenth item retells the one before it, and no source is graded.
fn careless(mut document: Value) -> Value {
    document["sources"] = json!([]);
    let evidence = document["evidence"].as_array_mut().unwrap();
    for ten in evidence.as_chunks_mut::<10>().0 {
        ten[9] = ten[8].clone();
        ten[9]["source"] = json!("Press");
    }
    document
}

pub fn run(bench: &Bench) {
    let columns = ["Sound", "Careless", "Full", "Changing"];
    heading("Review, in ms", "Items", columns.into_iter());
    for &items in &bench.sizes {
        let sound = Author::new(bench.seed, HYPOTHESES).case(items);
        let generated = |model| {
            let shape = Shape {
                items,
                hypotheses: HYPOTHESES,
                model,
            };
            time(&shape.document(bench.seed))
        };
        println!(
            "| {} | {:.1} | {:.1} | {:.1} | {:.1} |",
            thousands(items as u64),
            time(&sound),
            time(&careless(sound.clone())),
            generated(cases::Model::Full),
            generated(cases::Model::Changing),
        );
    }
}
