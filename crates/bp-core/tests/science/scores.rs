use bp_core::{Confusion, Labels, Revealed, seeded};
use rand::seq::SliceRandom;

use crate::support::assert_close;

#[test]
fn overlap_is_taken_under_the_best_matching() {
    for q in [2, 9, 32, 128] {
        let mut names: Vec<u16> = (0..q).collect();
        names.shuffle(&mut seeded(1));
        // One node in ten of every group is put in the next group.
        let truth: Vec<u16> = (0..100 * q).map(|i| i % q).collect();
        let guess =
            (0..100 * q).map(|i| names[usize::from((i + u16::from(i < 10 * q)) % q)]).collect();
        let confusion =
            Confusion::new(&Labels::new(q.into(), truth), &Labels::new(q.into(), guess));
        let chance = 1.0 / f64::from(q);
        assert_close(confusion.overlap().unwrap(), (0.9 - chance) / (1.0 - chance), 1e-12);
    }
}

#[test]
fn the_best_matching_is_not_the_greedy_one() {
    let truth = Labels::new(2, [vec![0; 9], vec![1; 4]].concat());
    let guess = Labels::new(2, [vec![0; 5], vec![1; 4], vec![0; 4]].concat());
    assert_eq!(Confusion::new(&truth, &guess).accuracy(), Some(8.0 / 13.0));
}

#[test]
fn guessing_the_largest_group_scores_zero() {
    let confusion = Confusion::new(&Labels::new(2, vec![0, 1, 1, 1]), &Labels::new(2, vec![0; 4]));
    assert_eq!(confusion.overlap(), Some(0.0));
}

#[test]
fn revealed_nodes_are_not_counted() {
    let (truth, guess) = (Labels::new(2, vec![0, 0, 1, 1]), Labels::new(2, vec![0, 0, 1, 0]));
    let hidden = |revealed| Confusion::of_unrevealed(&truth, &guess, &revealed);
    assert_eq!(hidden(Revealed::new([(0, 0), (2, 1)])).accuracy(), Some(0.5));
    let nothing = hidden(truth.reveal(1.0, &mut seeded(1)));
    assert_eq!((nothing.overlap(), nothing.nmi()), (None, None));
}

#[test]
fn nmi_is_finite_for_nearly_constant_labels() {
    let constant = Labels::new(2, vec![0; 80_000]);
    let exception = Labels::new(2, (0..80_000).map(|i| u16::from(i == 7)).collect());
    let nmi = |x, y| Confusion::new(x, y).nmi().unwrap();
    assert_eq!([nmi(&constant, &exception), nmi(&exception, &constant)], [0.0, 0.0]);
    assert_eq!([nmi(&constant, &constant), nmi(&exception, &exception)], [1.0, 1.0]);
    // Halves against quarters share one bit, of one and two.
    assert_close(
        nmi(&Labels::new(2, vec![0, 0, 1, 1]), &Labels::new(4, vec![0, 1, 2, 3])),
        2.0 / 3.0,
        1e-12,
    );
}
