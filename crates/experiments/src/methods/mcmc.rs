//! Monte Carlo sampling of the posterior.

use bp_core::Generator;
use bp_core::mcmc::{self, Options};

use super::assumed::ASSUMED;
use super::start::START;
use super::{Answer, Evidence, Method, Needs, Run};
use crate::key::{Key, Kind, Parameters};
use crate::record::Record;

static BURN_IN: Key =
    Key::new("burn_in", "burn-in", "sweeps before sampling", Kind::Whole(0.0..=1e9))
        .or(|| (Options::default().burn_in as f64).into());
static SAMPLES: Key = Key::new("samples", "samples", "sweeps averaged", Kind::Whole(1.0..=1e9))
    .or(|| (Options::default().samples as f64).into());

pub static MCMC: Method = Method {
    name: "mcmc",
    title: "Monte Carlo",
    options: &[&[&START, &BURN_IN, &SAMPLES], &ASSUMED],
    columns: &["confidence", "predicted_accuracy"],
    knows_model: true,
    abilities: &[],
    is_optimal: |_| false,
    run: Run::OnGraph(run),
    needs: |size, options| {
        let sweeps = options.number(&BURN_IN) + options.number(&SAMPLES);
        let bytes = mcmc::memory(size.nodes, size.edges, size.groups);
        Ok(Needs { seconds: 1e-9 * sweeps * size.entries(), bytes })
    },
};

fn run(evidence: &Evidence, options: &Parameters, rng: &mut Generator) -> Answer {
    let [burn_in, samples] = [&BURN_IN, &SAMPLES].map(|key| options.number(key) as usize);
    let Evidence { graph, revealed, planted, .. } = *evidence;
    let options = Options { burn_in, samples };
    let outcome = mcmc::infer(graph, evidence.model(), revealed, planted, &options, rng);
    evidence.answer(&outcome.marginals, Record::default(), rng)
}
