//! Our side of `scripts/benchmark.py`: one timed task, which prints what it measured as JSON.
//!
//! ```text
//! solver task=bp folder=W1 nodes=100000 groups=2 degree=3 ratio=0.15 variant=potts vectors=widest threads=1
//! ```

#[path = "../src/numeric/buffer.rs"]
#[allow(dead_code)]
mod buffer;

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Instant;

use bp_core::bp::{self, InstructionSet, Model, NonEdges, Start};
use bp_core::model::NodeFeatures;
use bp_core::spectral::{self, Matrix, Structure};
use bp_core::{Affinity, BlockModel, Confusion, Graph, Group, Labels, Marginals, cavity, seeded};
use rand::RngExt;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A short task is repeated for this many seconds, and its mean is taken.
const LEAST_SECONDS: f64 = 0.3;

struct Settings(HashMap<String, String>);

fn main() -> Result<()> {
    let pair = |word: String| word.split_once('=').map(|(k, v)| (k.to_owned(), v.to_owned()));
    let settings = Settings(std::env::args().filter_map(pair).collect());
    if settings.0.is_empty() {
        println!("The benchmark is `python3 scripts/benchmark.py`.");
        return Ok(());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.get("threads")?).build()?;
    let measured = pool.install(|| settings.run().map_err(|error| error.to_string()))?;
    let fields = Vec::from_iter(measured.iter().map(|(name, x)| format!("\"{name}\": {x}")));
    println!("{{{}}}", fields.join(", "));
    Ok(())
}

fn timed<T>(mut task: impl FnMut() -> T) -> (f64, T) {
    let (clock, mut repeats) = (Instant::now(), 0.0);
    loop {
        let (result, seconds) = (black_box(task()), clock.elapsed().as_secs_f64());
        repeats += 1.0;
        if seconds >= LEAST_SECONDS {
            return (seconds / repeats, result);
        }
    }
}

impl Settings {
    fn get<T: FromStr>(&self, key: &str) -> Result<T> {
        let value = self.0.get(key).and_then(|text| text.parse().ok());
        Ok(value.ok_or(format!("`{key}` is missing or wrong"))?)
    }

    fn is(&self, key: &str, value: &str) -> bool {
        self.0.get(key).is_some_and(|given| given == value)
    }

    fn run(&self) -> Result<Vec<(&str, f64)>> {
        let (model, nodes, task) = (self.model()?, self.get("nodes")?, self.get::<String>("task")?);
        let (q, arcs) = (model.groups(), (nodes as f64 * model.degree()) as usize);
        if task == "message-reads" {
            return Ok(vec![("seconds", random_reads(arcs, arcs, (q - 1).next_power_of_two()))]);
        } else if task == "vector-reads" {
            return Ok(vec![("seconds", random_reads(arcs, nodes, q.next_power_of_two()))]);
        } else if task == "cavity" {
            let problem = cavity::Problem::new(&model, None)?;
            let (seconds, found) =
                timed(|| cavity::solve(&problem, 0.0, &Default::default(), &mut seeded(1)));
            let blind = model.largest_size();
            let overlap = (found.state.accuracy - blind) / (1.0 - blind);
            return Ok(vec![
                ("seconds", seconds),
                ("sweeps", found.history.len() as f64),
                ("overlap", overlap),
            ]);
        } else if task == "contextual" {
            return contextual(&model, nodes, self.get("features")?);
        } else if task == "generate" {
            return Ok(vec![("seconds", timed(|| model.sample(nodes, &mut seeded(1))).0)]);
        }
        let (graph, truth) = match self.get::<PathBuf>("folder") {
            Ok(folder) if task != "write" => read(folder, model.groups())?,
            _ => model.sample(nodes, &mut seeded(1))?,
        };
        let (seconds, (sweeps, guess)) = match task.as_str() {
            "write" => return write(self.get("folder")?, &graph, &truth).map(|()| Vec::new()),
            "bp" => self.bp(&graph, &model),
            "plain" => plain(&graph, &model),
            "non-backtracking" => {
                self.eigenvectors(Matrix::NonBacktracking, &graph, model.groups())
            }
            "bethe-hessian" => self.eigenvectors(Matrix::BetheHessian, &graph, model.groups()),
            _ => Err("there is no such task")?,
        };
        let overlap = guess.and_then(|guess| Confusion::new(&truth, &guess).overlap());
        Ok(vec![
            ("seconds", seconds),
            ("sweeps", sweeps as f64),
            ("overlap", overlap.unwrap_or(0.0)),
        ])
    }

    /// An infinite ratio is a colouring.
    fn model(&self) -> Result<BlockModel> {
        let (q, degree, ratio) = (self.get("groups")?, self.get("degree")?, self.get("ratio")?);
        let potts = match f64::is_finite(ratio) {
            true => BlockModel::planted(q, degree, ratio)?,
            false => BlockModel::coloring(q, degree)?,
        };
        if !self.is("variant", "general") {
            return Ok(potts.with_tail(self.is("variant", "hubs").then_some(2.5)));
        }
        // The groups lie on a ring, and further ones are joined less.
        let rate = |a: usize, b: usize| {
            let distance = a.abs_diff(b).min(q - a.abs_diff(b));
            potts.affinity().get(a, b) * if distance > 1 { 0.8 } else { 1.0 }
        };
        Ok(BlockModel::new(potts.sizes(), Affinity::from_fn(q, rate))?)
    }

    /// ARPACK is told that the groups are assortative, and so are we, unless the variant is `unaided`.
    fn eigenvectors(
        &self,
        matrix: Matrix,
        graph: &Graph,
        groups: usize,
    ) -> (f64, (usize, Option<Labels>)) {
        let structure =
            if self.is("variant", "unaided") { Structure::Either } else { Structure::Assortative };
        let options = spectral::Options { structure, is_parallel: true, ..Default::default() };
        let (seconds, found) = timed(|| matrix.outliers(graph, groups, &options, &mut seeded(2)));
        (seconds, (found.products, found.labels(groups, &mut seeded(3))))
    }

    fn bp(&self, graph: &Graph, model: &BlockModel) -> (f64, (usize, Option<Labels>)) {
        let mut options = bp::Options { is_parallel: true, restarts: 0, ..Default::default() };
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = options.instruction_set.as_avx2().filter(|_| self.is("vectors", "avx2"))
        {
            options.instruction_set = InstructionSet::Avx2(avx2);
        }
        if self.is("vectors", "baseline") {
            options.instruction_set = InstructionSet::baseline();
        }
        // The peers drop the terms of order c/n, and so does the variant `sparse`.
        let non_edges =
            if self.is("variant", "sparse") { NonEdges::Sparse } else { NonEdges::Exact };
        let model = Model::new(model)
            .with_degree_correction(model.tail().is_some())
            .with_non_edges(non_edges);
        let (seconds, found) =
            timed(|| bp::infer(graph, &model, Start::Random, &options, &mut seeded(2)));
        (seconds, (found.sweeps_total, Some(found.marginals.labels(&mut seeded(3)))))
    }
}

fn plain(graph: &Graph, model: &BlockModel) -> (f64, (usize, Option<Labels>)) {
    let (q, rng) = (model.groups(), &mut seeded(2));
    let noise = (0..graph.nodes()).flat_map(|_| {
        let weights =
            Vec::from_iter(model.sizes().iter().map(|n_a| n_a * rng.random_range(0.5..1.5)));
        let total: f64 = weights.iter().sum();
        weights.into_iter().map(move |weight| (weight / total) as f32)
    });
    let (start, prior) = (Marginals::new(q, noise.collect()), |_, a: usize| model.sizes()[a]);
    let options = bp::Options { max_sweeps: 2000, ..Default::default() };
    let (seconds, found) = timed(|| bp::reference::infer(graph, model, prior, &start, &options));
    (seconds, (found.sweeps, Some(found.marginals.labels(&mut seeded(3)))))
}

/// The seconds of a sweep of AMP-BP at μ²P/n = 1, with its share of the set-up, and of one plain pass over
/// as many floats as the features have.
fn contextual(model: &BlockModel, nodes: usize, count: usize) -> Result<Vec<(&'static str, f64)>> {
    let (graph, truth) = model.sample(nodes, &mut seeded(1))?;
    let strength = (nodes as f64 / count as f64).sqrt();
    let features = NodeFeatures::sample(&truth, count, strength, &mut seeded(2));
    let model = Model::new(model).with_features(features.into());
    let options = bp::Options { restarts: 0, ..Default::default() };
    let (seconds, found) =
        timed(|| bp::infer(&graph, &model, Start::Random, &options, &mut seeded(3)));

    let mut floats = buffer::Buffer::<u32>::zeroed(nodes * count);
    floats.fill(1);
    let (read, _) = timed(|| black_box(&*floats).iter().fold(0, |all, float| all | float));
    Ok(vec![("sweep", seconds / found.sweeps_total as f64), ("read", read)])
}

/// The least seconds that it takes to make so many `reads` at random among `entries` of this `width`,
/// and do nothing with them, whether or not they are asked for in advance.
fn random_reads(reads: usize, entries: usize, width: usize) -> f64 {
    let (mut floats, mut rng) = (buffer::Buffer::<u32>::zeroed(entries * width), seeded(1));
    floats.fill(1);
    let floats = &*floats;
    let place = |_| (rng.random_range(0..entries) * width) as u32;
    let places = Vec::from_iter((0..reads).map(place));
    let seconds = |ahead: usize| {
        let read = |(&now, &later): (&u32, &u32)| {
            if ahead > 0 {
                buffer::prefetch(floats, later as usize);
            }
            floats[now as usize]
        };
        timed(|| places.iter().zip(&places[ahead..]).map(read).sum::<u32>()).0
    };
    [0, 32, 128].map(seconds).into_iter().fold(f64::MAX, f64::min)
}

fn read(folder: PathBuf, groups: usize) -> Result<(Graph, Labels)> {
    let numbers = |name: &str| -> Result<Vec<u32>> {
        let text = std::fs::read_to_string(folder.join(name))?;
        Ok(text.split_whitespace().map(str::parse).collect::<std::result::Result<_, _>>()?)
    };
    let labels = Vec::from_iter(numbers("labels")?.into_iter().map(|a| a as Group));
    let ends = numbers("edges")?;
    Ok((Graph::new(labels.len(), ends.as_chunks().0), Labels::new(groups, labels)))
}

fn write(folder: PathBuf, graph: &Graph, truth: &Labels) -> Result<()> {
    let edges = String::from_iter(graph.edges().iter().map(|[i, j]| format!("{i} {j}\n")));
    let labels = String::from_iter(truth.as_slice().iter().map(|a| format!("{a}\n")));
    std::fs::write(folder.join("edges"), edges)?;
    Ok(std::fs::write(folder.join("labels"), labels)?)
}
