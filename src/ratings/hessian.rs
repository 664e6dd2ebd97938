//! The curvature of a fit, which says how closely the duels pin the strengths down.

use itertools::izip;
use nalgebra::{Cholesky, DMatrix, DMatrixView, DMatrixViewMut};
use rayon::prelude::*;

const MOST_GRADIENT_STEPS: usize = 5000;

/// The sparse Hessian of a fit, negated to be positive definite. Its inverse is the covariance of the strengths.
#[derive(Default)]
pub struct Hessian {
    pub diagonal: Vec<f64>,
    /// The off-diagonal entries, negated again: each pair, the lower number first, with its weight.
    pub links: Vec<([u32; 2], f32)>,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    izip!(a, b).map(|(a, b)| a * b).sum()
}

impl Hessian {
    pub fn size(&self) -> usize {
        self.diagonal.len()
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = Vec::from_iter(izip!(&self.diagonal, vector).map(|(own, x)| own * x));
        for &([a, b], weight) in &self.links {
            product[a as usize] -= f64::from(weight) * vector[b as usize];
            product[b as usize] -= f64::from(weight) * vector[a as usize];
        }
        product
    }

    /// Solves Hx = `residual` by Jacobi-preconditioned conjugate gradients, until the squared residual
    /// has shrunk by `tolerance`. An `Err` holds the nearest solution found.
    pub fn solve(&self, mut residual: Vec<f64>, tolerance: f64) -> Result<Vec<f64>, Vec<f64>> {
        let scaled = |residual: &[f64]| {
            Vec::from_iter(izip!(residual, &self.diagonal).map(|(part, own)| part / own))
        };
        let (mut solution, mut direction) = (vec![0.0; self.size()], scaled(&residual));
        let mut left = dot(&residual, &direction);
        let enough = left * tolerance;
        for _ in 0..MOST_GRADIENT_STEPS {
            if left <= enough {
                return Ok(solution);
            }
            let bent = self.times(&direction);
            let length = left / dot(&direction, &bent);
            if !(length > 0.0 && length.is_finite()) {
                break;
            }
            izip!(&mut solution, &direction).for_each(|(part, by)| *part += length * by);
            izip!(&mut residual, &bent).for_each(|(part, by)| *part -= length * by);
            let steepest = scaled(&residual);
            let before = std::mem::replace(&mut left, dot(&residual, &steepest));
            izip!(&mut direction, steepest)
                .for_each(|(part, new)| *part = new + left / before * *part);
        }
        Err(solution)
    }

    /// The variance of one strength less the mean of all. It takes some dozens of passes over the pairs.
    pub fn variance(&self, fighter: usize) -> Option<f64> {
        let share = 1.0 / self.size() as f64;
        let centred = Vec::from_iter((0..self.size()).map(|at| f64::from(at == fighter) - share));
        Some(dot(&self.solve(centred.clone(), 1e-12).ok()?, &centred))
    }

    /// [`Self::variance`] for every fighter at once, in cubic time.
    pub fn variances(&self) -> Option<Vec<f64>> {
        // With H = LLᵀ, the variance of c·θ is |L⁻¹c|².
        let mut inverse = self.lower_half();
        invert_cholesky_factor(inverse.as_view_mut())?;
        let mean = inverse.column_mean();
        let distances = inverse.column_iter().map(|own| own.metric_distance(&mean));
        Some(distances.map(|distance| distance.powi(2)).collect())
    }

    /// The log determinant. Beyond some hundreds of fighters it uses only the diagonal, a slight overestimate.
    pub fn ln_determinant(&self) -> f64 {
        const MOST_FACTORED: usize = 500;
        let root = (self.size() <= MOST_FACTORED).then(|| Cholesky::new(self.lower_half()));
        let of_diagonal = || self.diagonal.iter().map(|own| own.ln()).sum();
        root.flatten()
            .map_or_else(of_diagonal, |root| root.ln_determinant())
    }

    fn lower_half(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(self.size(), self.size());
        matrix.set_partial_diagonal(self.diagonal.iter().copied());
        for &([a, b], weight) in &self.links {
            matrix[(b as usize, a as usize)] -= f64::from(weight);
        }
        matrix
    }
}

/// Turns the lower triangle of H into L⁻¹, the inverse of its Cholesky factor (H = LLᵀ), with zeros above.
///
/// It recurses on blocks, so that nearly all the work is matrix products. Those are twenty times as quick
/// as the library's own factoring, which goes column by column.
fn invert_cholesky_factor(mut matrix: DMatrixViewMut<f64>) -> Option<()> {
    const SMALL: usize = 64;
    let size = matrix.nrows();
    if size <= SMALL {
        let root = Cholesky::new(matrix.clone_owned())?;
        matrix.fill_with_identity();
        let is_solved = root.l_dirty().solve_lower_triangular_mut(&mut matrix);
        return is_solved.then_some(());
    }
    let half = size / 2;
    let (mut left, mut right) = matrix.columns_range_pair_mut(..half, half..);
    let (mut first, mut below) = left.rows_range_pair_mut(..half, half..);
    let (mut above, mut second) = right.rows_range_pair_mut(..half, half..);

    invert_cholesky_factor(first.as_view_mut())?;
    // The unused upper block is scratch space.
    above.tr_copy_from(&below);
    let mut root_above = DMatrix::zeros(half, size - half);
    add_product(
        root_above.as_view_mut(),
        1.0,
        first.as_view(),
        above.as_view(),
    );
    below.tr_copy_from(&root_above);
    add_product(
        second.as_view_mut(),
        -1.0,
        below.as_view(),
        root_above.as_view(),
    );
    drop(root_above);
    invert_cholesky_factor(second.as_view_mut())?;

    let mut between = DMatrix::zeros(size - half, half);
    add_product(between.as_view_mut(), 1.0, below.as_view(), first.as_view());
    below.fill(0.0);
    add_product(
        below.as_view_mut(),
        -1.0,
        second.as_view(),
        between.as_view(),
    );
    above.fill(0.0);
    Some(())
}

/// `sum += factor * a * b`, in parallel strips of a fixed width, so that the number of cores changes no digit.
fn add_product(
    mut sum: DMatrixViewMut<f64>,
    factor: f64,
    a: DMatrixView<f64>,
    b: DMatrixView<f64>,
) {
    const STRIP: usize = 256;
    let width = sum.ncols();
    if width <= STRIP {
        return sum.gemm(factor, &a, &b, 1.0);
    }
    let (left, right) = sum.columns_range_pair_mut(..width / 2, width / 2..);
    let halves = [
        (left, b.columns_range(..width / 2)),
        (right, b.columns_range(width / 2..)),
    ];
    halves
        .into_par_iter()
        .for_each(|(sum, b)| add_product(sum, factor, a, b));
}
