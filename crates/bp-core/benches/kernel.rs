//! Times BP beside a plain f64 loop, on the same graphs, on one core.
//!
//! ```text
//! cargo bench -p bp-core
//! BP_PEER=/path/to/program cargo bench -p bp-core
//! ```
//!
//! A peer takes the plain loop's place. It is run as `program EDGES LABELS Q C RATIO TOLERANCE
//! DAMPING`, and prints its sweeps, its seconds and its overlap.

#[path = "../tests/science/plain.rs"]
mod plain;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use bp_core::bp::{self, InstructionSet, Model, Options, Start};
use bp_core::{BlockModel, Confusion, Graph, Labels, Revealed, seeded};

/// Name, groups, degree, ratio and nodes. An infinite ratio is a colouring.
const WORKLOADS: [(&str, usize, f64, f64, usize); 4] = [
    ("W1", 2, 3.0, 0.15, 100_000),
    ("W2", 4, 16.0, 0.35, 100_000),
    ("W3", 5, 18.0, f64::INFINITY, 30_000),
    ("W4", 2, 3.0, 0.15, 1_000_000),
];

const ROUNDS: usize = 3;

struct Work {
    degree: f64,
    ratio: f64,
    model: BlockModel,
    graph: Graph,
    truth: Labels,
}

struct Timing {
    sweeps: f64,
    seconds: f64,
    overlap: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let peer = std::env::var_os("BP_PEER");
    let mut sets = vec![("widest", InstructionSet::new())];
    #[cfg(target_arch = "x86_64")]
    sets.extend(InstructionSet::new().as_avx2().map(|avx2| ("AVX2", InstructionSet::Avx2(avx2))));
    sets.push(("baseline", InstructionSet::baseline()));

    println!(
        "work  kernel    seconds  sweeps  ns/arc  overlap  speed-up: median (range) of {ROUNDS} rounds"
    );
    for (name, groups, degree, ratio, nodes) in WORKLOADS {
        let model = match ratio.is_finite() {
            true => BlockModel::planted(groups, degree, ratio)?,
            false => BlockModel::coloring(groups, degree)?,
        };
        let (graph, truth) = model.sample(nodes, &mut seeded(1))?;
        let work = Work { degree, ratio, model, graph, truth };

        // Each round times them all in turn, so that a busy machine slows them alike.
        let mut rounds: Vec<Vec<Timing>> = Vec::new();
        for _ in 0..ROUNDS {
            let other =
                peer.as_ref().map_or_else(|| Ok(work.plain()), |path| work.peer(path.as_ref()))?;
            rounds.push(
                [other].into_iter().chain(sets.iter().map(|set| work.kernel(set.1))).collect(),
            );
        }
        let other = if peer.is_some() { "peer" } else { "plain" };
        for (k, kernel) in [other].into_iter().chain(sets.iter().map(|set| set.0)).enumerate() {
            let speed_up = |round: &[Timing]| round[0].seconds / round[k].seconds;
            rounds.sort_by(|a, b| speed_up(a).total_cmp(&speed_up(b)));
            let [low, median, high] = [0, ROUNDS / 2, ROUNDS - 1].map(|r| speed_up(&rounds[r]));
            let Timing { sweeps, seconds, overlap } = rounds[ROUNDS / 2][k];
            let per_arc = 1e9 * seconds / (sweeps * 2.0 * work.graph.edges().len() as f64);
            println!(
                "{name:5} {kernel:8} {seconds:8.3} {sweeps:7} {per_arc:7.1} {overlap:8.4}  {median:.1} ({low:.1} to {high:.1})"
            );
        }
    }
    Ok(())
}

impl Work {
    fn kernel(&self, instruction_set: InstructionSet) -> Timing {
        let (options, clock) = (Options { instruction_set, ..Options::default() }, Instant::now());
        let found = bp::infer(
            &self.graph,
            &Model::new(&self.model),
            Start::Random,
            &options,
            &mut seeded(2),
        );
        self.timing(
            found.sweeps_total,
            clock.elapsed().as_secs_f64(),
            &found.marginals.labels(&mut seeded(3)),
        )
    }

    fn plain(&self) -> Timing {
        let (none, clock) = (Revealed::default(), Instant::now());
        let found = plain::solve(&self.graph, &self.model, &none, &none, 1e-6, &mut seeded(2));
        let seconds = clock.elapsed().as_secs_f64();
        assert!(found.free_energy.is_finite());
        let likeliest = |psi: &Vec<f64>| {
            (0..psi.len()).max_by(|&a, &b| psi[a].total_cmp(&psi[b])).unwrap() as u16
        };
        let labels =
            Labels::new(self.model.groups(), found.marginals.iter().map(likeliest).collect());
        self.timing(found.sweeps, seconds, &labels)
    }

    fn peer(&self, program: &Path) -> Result<Timing, Box<dyn Error>> {
        let folder = tempfile::tempdir()?;
        let (edges, labels) = (folder.path().join("edges"), folder.path().join("labels"));
        std::fs::write(
            &edges,
            self.graph.edges().iter().map(|[i, j]| format!("{i} {j}\n")).collect::<String>(),
        )?;
        std::fs::write(
            &labels,
            self.truth.as_slice().iter().map(|a| format!("{a}\n")).collect::<String>(),
        )?;
        // Damping would only slow the peer down, except on a colouring, which needs it.
        let damping = if self.ratio.is_finite() { 0.0 } else { 0.2 };
        let numbers = [self.model.groups() as f64, self.degree, self.ratio, 1e-6, damping];
        let output = Command::new(program)
            .args([edges, labels])
            .args(numbers.map(|x| x.to_string()))
            .output()?;
        let printed = String::from_utf8(output.stdout)?;
        match printed.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?[..] {
            [sweeps, seconds, overlap, ..] => Ok(Timing { sweeps, seconds, overlap }),
            _ => Err("the peer did not print its sweeps, seconds and overlap".into()),
        }
    }

    fn timing(&self, sweeps: usize, seconds: f64, guess: &Labels) -> Timing {
        let overlap = Confusion::new(&self.truth, guess).overlap().expect("there are two groups");
        Timing { sweeps: sweeps as f64, seconds, overlap }
    }
}
