//! The branch of fixed points, against published transitions and against itself along other axes.

use bp_core::cavity::Problem;
use bp_core::cavity::branch::{self, Branch, Path, Stability};
use bp_core::model::InfiniteDegree;
use bp_core::model::regular_planted::RegularPlanted;
use bp_core::threshold::Estimate;
use bp_core::{BlockModel, Ensemble, ModelError, seeded};

use crate::support::assert_close;

const POPULATION: usize = 5000;

fn problem(ensemble: Result<impl Ensemble, ModelError>) -> Option<Problem> {
    Problem::new(&ensemble.ok()?, Some(30_000.0)).ok()
}

fn arms(path: Path, range: [f64; 2]) -> Vec<Branch> {
    let is_sampled = !path(range[1]).unwrap().is_deterministic();
    let traces = branch::trace(path, range, POPULATION, &mut seeded(1));
    let fit = |trace| Branch::new(&[trace], is_sampled.then_some(POPULATION as f64)).unwrap();
    traces.iter().map(fit).collect()
}

fn only_arm(path: Path, range: [f64; 2]) -> Branch {
    let [arm] = arms(path, range).try_into().unwrap();
    arm
}

#[track_caller]
fn assert_covers(Estimate { value, error }: Estimate, truth: f64, largest_error: f64) {
    assert!(
        (value - truth).abs() < 4.0 * error && error < largest_error,
        "{value} ± {error}, not {truth}"
    );
}

#[test]
fn colouring_has_its_published_transitions_and_a_loop_between_them() {
    let arm = only_arm(&|c| problem(BlockModel::coloring(5, c)), [12.0, 18.0]);
    let [only] = arm.loops[..] else { panic!("{:?}", arm.loops) };
    assert_covers(only.spinodal, 12.837, 0.02);
    assert_covers(only.condensation, 13.23, 0.02);
    assert_covers(arm.onset.unwrap(), 16.0, 0.03);
    let mut stabilities = Vec::from_iter(arm.runs.concat().iter().map(|point| point.stability));
    stabilities.dedup();
    assert_eq!(stabilities, [Stability::Unstable, Stability::Metastable, Stability::Stable]);
}

#[test]
fn two_groups_have_a_continuous_threshold_on_each_arm() {
    let both = arms(&|x| problem(BlockModel::with_difference(2, 5.0, x)), [-8.0, 8.0]);
    assert_eq!(both.len(), 2);
    for (arm, sign) in both.iter().zip([-1.0, 1.0]) {
        assert!(arm.loops.is_empty() && arm.rising == (sign > 0.0));
        assert_covers(arm.onset.unwrap(), sign * 20f64.sqrt(), 0.01);
    }
}

#[test]
fn the_threshold_follows_the_excess_degree() {
    let regular = only_arm(&|ratio| problem(RegularPlanted::new(2, 3.0, ratio)), [0.05, 0.4]);
    assert_covers(regular.onset.unwrap(), 3.0 - 8f64.sqrt(), 0.001);
    let heavy = |signal: f64| {
        BlockModel::with_difference(2, 4.0, 8.0 * signal).map(|m| m.with_tail(Some(3.5)))
    };
    assert_covers(
        only_arm(&|signal| problem(heavy(signal)), [0.25, 0.6]).onset.unwrap(),
        0.3917,
        0.002,
    );
}

#[test]
fn the_transitions_along_alpha_are_those_along_the_degree() {
    let at = |c: f64, alpha: f64| {
        Some(
            problem(BlockModel::coloring(5, c))
                .filter(|_| (0.0..=1.0).contains(&alpha))?
                .revealing(alpha),
        )
    };
    let [along_degree] = only_arm(&|c| at(c, 0.01), [12.0, 15.0]).loops[..] else {
        panic!("not one loop")
    };
    let along_alpha = |c: Estimate| only_arm(&|alpha| at(c.value, alpha), [0.0, 0.06]).loops[0];
    assert_close(along_alpha(along_degree.jump).jump.value, 0.01, 0.0006);
    // There the branch runs through negative α, so this rests on the free energy itself.
    assert_close(along_alpha(along_degree.condensation).condensation.value, 0.01, 0.002);
}

#[test]
fn state_evolution_has_the_known_spinodals_and_condensations() {
    let cases: [(&[f64], _); 4] = [
        (&[0.2; 5], [0.9801, 0.9820]),
        (&[0.1; 10], [0.7668, 0.7815]),
        (&[0.1, 0.9], [0.8363, 0.8475]),
        (&[0.02, 0.98], [0.3114, 0.3302]),
    ];
    for (sizes, [spinodal, condensation]) in cases {
        let arm = only_arm(&|snr| problem(InfiniteDegree::new(sizes, snr)), [0.2, 1.5]);
        assert_close(arm.loops[0].spinodal.value, spinodal, 1e-4);
        assert_close(arm.loops[0].condensation.value, condensation, 1e-4);
        assert_close(arm.onset.unwrap().value, 1.0, 1e-5);
    }
}

#[test]
fn an_axis_of_sizes_gives_the_same_condensation() {
    let arm = only_arm(&|p| problem(InfiniteDegree::new(&[p, 1.0 - p], 0.8475)), [0.02, 0.3]);
    assert!(!arm.rising && arm.onset.unwrap().value.is_infinite());
    assert_close(arm.loops[0].condensation.value, 0.1, 1e-4);
}

#[test]
fn the_hard_phase_of_two_groups_closes_at_the_tricritical_size() {
    let at = |p: f64| only_arm(&|snr| problem(InfiniteDegree::new(&[p, 1.0 - p], snr)), [0.8, 1.2]);
    let branches = [0.18, 0.2, 0.22, 0.24].map(|p| (p, at(p)));
    let family = Vec::from_iter(branches.iter().map(|(p, branch)| (*p, branch)));
    assert_eq!(branch::closing_steps(&family), [1]);
    let point = branch::critical_point(&family, 1).unwrap();
    assert!(point.is_tricritical);
    assert_covers(point.across, 0.5 - 1.0 / 12f64.sqrt(), 0.001);
}
