use bp_core::bp::{self, Model, Options, Outcome, Start};
use bp_core::{BlockModel, Confusion, Generator, Graph, Labels, Revealed, seeded};
use proptest::test_runner::{Config, RngSeed};

/// A sampled graph, with everything that is hidden from a method.
pub struct Instance {
    pub parameters: BlockModel,
    pub graph: Graph,
    pub truth: Labels,
    pub revealed: Revealed,
    pub rng: Generator,
}

impl Instance {
    pub fn new(parameters: &BlockModel, nodes: usize, seed: u64) -> Self {
        let mut rng = seeded(seed);
        let (graph, truth) = parameters.sample(nodes, &mut rng).unwrap();
        Self { parameters: parameters.clone(), graph, truth, revealed: Revealed::default(), rng }
    }

    pub fn revealing(mut self, alpha: f64) -> Self {
        self.revealed = self.truth.reveal(alpha, &mut self.rng);
        self
    }

    pub fn model(&self) -> Model {
        Model::new(&self.parameters).with_revealed(self.revealed.clone())
    }

    pub fn infer_with(&self, options: &Options) -> Outcome {
        bp::infer(&self.graph, &self.model(), Start::Random, options, &mut self.rng.clone())
    }

    pub fn infer(&self) -> Outcome {
        self.infer_with(&Options::default())
    }

    pub fn infer_from_truth(&self) -> Outcome {
        let start = Start::Planted(&self.truth);
        bp::infer(&self.graph, &self.model(), start, &Options::default(), &mut self.rng.clone())
    }

    pub fn overlap(&self, outcome: &Outcome) -> f64 {
        let guess = outcome.marginals.labels(&mut self.rng.clone());
        Confusion::of_unrevealed(&self.truth, &guess, &self.revealed).overlap().unwrap()
    }
}

pub fn planted(groups: usize, degree: f64, ratio: f64) -> BlockModel {
    BlockModel::planted(groups, degree, ratio).unwrap()
}

pub fn complete_graph(nodes: std::ops::Range<u32>) -> Vec<[u32; 2]> {
    nodes.clone().flat_map(|i| (nodes.start..i).map(move |j| [i, j])).collect()
}

/// The same cases on every run.
pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

/// Also fails when the sample is too small to show a miss of `resolution`.
#[track_caller]
pub fn assert_mean(sample: &[f64], expected: f64, resolution: f64) {
    let count = sample.len() as f64;
    let mean = sample.iter().sum::<f64>() / count;
    let sem =
        (sample.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / count / (count - 1.0)).sqrt();
    assert!(5.0 * sem <= resolution, "five sigma is {}, too coarse for {resolution}", 5.0 * sem);
    assert_close(mean, expected, 5.0 * sem);
}
