//! EM for documents that mix topics.
//!
//! ```text
//! T_dz = Σ_v (C_dv / L_d) h_dv(z)      h_dv(z) ∝ θ_dz β_vz          β_vz ∝ Σ_d (C_dv / L_d) h_dv(z)
//! G_dz = Σ_e A_de g_de(z)              g_de(z) ∝ θ_dz θ_ez η_z      r_z  = Σ_d G_dz / Σ_d S_d θ_dz
//!
//! θ_dz ∝ (w T_dz + (1 − w) G_dz) / (w + (1 − w) S_d r_z)
//! S_d  = k_d / Σ_z θ_dz r_z            η_z = Σ_d G_dz / (Σ_d S_d θ_dz)²
//! ```
//!
//! Each line maximises a bound that touches the objective, so that never falls, and no denominator
//! can turn negative.

use super::Problem;
use super::corpus::normalise_columns;

/// No θ or β falls below this. One that reached 0 could never return.
const LEAST: f64 = 1e-12;

pub(super) struct Mixture<'a> {
    problem: &'a Problem<'a>,
    /// θ_dz, by documents.
    pub theta: Vec<f64>,
    /// β_vz, by words.
    pub beta: Vec<f64>,
    /// k_d
    degrees: Vec<f64>,
    /// S_d
    activity: Vec<f64>,
    /// η_z
    densities: Vec<f64>,
}

impl<'a> Mixture<'a> {
    pub fn new(problem: &'a Problem, theta: Vec<f64>) -> Self {
        let degrees = Vec::from_iter(problem.graph.degrees().into_iter().map(f64::from));
        let beta = problem.corpus.topics(&theta, problem.groups, 1e-4);
        let (activity, densities) = (degrees.clone(), Vec::new());
        let mut mixture = Self { problem, theta, beta, degrees, activity, densities };
        mixture.densities = mixture.masses().iter().map(|mass| 1.0 / mass).collect();
        mixture
    }

    pub fn objective(&self) -> f64 {
        let Problem { graph, corpus, groups: q, text_weight: w } = *self.problem;
        let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
        let of_document = |(d, theta): (usize, &[f64])| {
            let of_word = |&(v, share): &(u32, f32)| {
                f64::from(share) * libm::log(dot(theta, &self.beta[v as usize * q..]))
            };
            corpus.of(d).iter().map(of_word).sum::<f64>()
        };
        let of_link = |edge: &[u32; 2]| {
            let [d, e] = edge.map(|node| node as usize);
            let shared =
                (0..q).map(|z| self.theta[d * q + z] * self.theta[e * q + z] * self.densities[z]);
            libm::log(self.activity[d] * self.activity[e] * shared.sum::<f64>())
        };
        let squares = Vec::from_iter(self.masses().iter().map(|mass| mass * mass));
        let links =
            graph.edges().iter().map(of_link).sum::<f64>() - dot(&self.densities, &squares) / 2.0;
        w * self.theta.chunks(q).enumerate().map(of_document).sum::<f64>() + (1.0 - w) * links
    }

    /// One step of EM. For a few topics their number is a constant, and the loops over them unroll.
    pub fn sweep(&mut self) {
        match self.problem.groups {
            2 => self.step(&mut [0.0; 2]),
            3 => self.step(&mut [0.0; 3]),
            4 => self.step(&mut [0.0; 4]),
            q => self.step(&mut vec![0.0; q]),
        }
    }

    #[inline(always)]
    fn step(&mut self, x: &mut [f64]) {
        let (Problem { graph, corpus, text_weight: w, .. }, q) = (*self.problem, x.len());
        let mut ends = vec![0.0; self.theta.len()];
        for edge in graph.edges() {
            let [d, e] = edge.map(|node| node as usize * q);
            let [from, to] = [d, e].map(|k| &self.theta[k..][..q]);
            (0..q).for_each(|z| x[z] = from[z] * to[z] * self.densities[z]);
            let normaliser = 1.0 / x.iter().sum::<f64>();
            for k in [d, e] {
                ends[k..][..q].iter_mut().zip(&*x).for_each(|(end, g)| *end += g * normaliser);
            }
        }
        let totals =
            Vec::from_iter((0..q).map(|z| LEAST + ends.iter().skip(z).step_by(q).sum::<f64>()));
        let r = Vec::from_iter(totals.iter().zip(self.masses()).map(|(total, mass)| total / mass));

        let mut beta = vec![LEAST; self.beta.len()];
        for (d, (theta, counts)) in
            self.theta.chunks_exact_mut(q).zip(ends.chunks_exact_mut(q)).enumerate()
        {
            counts.iter_mut().for_each(|count| *count *= 1.0 - w);
            for &(v, share) in corpus.of(d) {
                let (old, new) =
                    (&self.beta[v as usize * q..][..q], &mut beta[v as usize * q..][..q]);
                (0..q).for_each(|z| x[z] = theta[z] * old[z]);
                let normaliser = f64::from(share) / x.iter().sum::<f64>();
                for z in 0..q {
                    new[z] += x[z] * normaliser;
                    counts[z] += w * x[z] * normaliser;
                }
            }
            let own = if corpus.of(d).is_empty() { 0.0 } else { w };
            for z in 0..q {
                x[z] = LEAST + counts[z] / (own + (1.0 - w) * self.activity[d] * r[z]).max(LEAST);
            }
            let normaliser = 1.0 / x.iter().sum::<f64>();
            (0..q).for_each(|z| theta[z] = x[z] * normaliser);
            self.activity[d] = self.degrees[d] / (0..q).map(|z| theta[z] * r[z]).sum::<f64>();
        }
        normalise_columns(&mut beta, q);
        self.beta = beta;
        self.densities =
            totals.iter().zip(self.masses()).map(|(total, mass)| total / (mass * mass)).collect();
    }

    /// Each document's share of its links in each topic. With no text, θ alone depends on a choice of η.
    pub fn shares_of_links(&self) -> Vec<f64> {
        let (masses, mut shares) = (self.masses(), self.theta.clone());
        for row in shares.chunks_mut(masses.len()) {
            (0..row.len()).for_each(|z| row[z] *= self.densities[z] * masses[z]);
            let total: f64 = row.iter().sum();
            row.iter_mut().for_each(|share| *share /= total);
        }
        shares
    }

    /// Σ_d S_d θ_dz
    fn masses(&self) -> Vec<f64> {
        let mut masses = vec![LEAST; self.problem.groups];
        for (theta, s) in self.theta.chunks_exact(masses.len()).zip(&self.activity) {
            masses.iter_mut().zip(theta).for_each(|(mass, theta)| *mass += s * theta);
        }
        masses
    }
}
