//! The curvature of a fit, which says how closely the duels pin the strengths down.

use itertools::izip;
use linfa_linalg::cholesky::CholeskyInplace;
use linfa_linalg::triangular::{SolveTriangularInplace, UPLO};
use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis};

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
        // A row's sum is kept in a register, or each link would wait for the store of the one before.
        let (mut row, mut sum) = (0, product[0]);
        for &([a, b], weight) in &self.links {
            let (a, b, weight) = (a as usize, b as usize, f64::from(weight));
            if a != row {
                product[row] = sum;
                (row, sum) = (a, product[a]);
            }
            sum -= weight * vector[b];
            product[b] -= weight * vector[a];
        }
        product[row] = sum;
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
        invert_cholesky_factor(inverse.view_mut())?;
        let mut variances = vec![0.0; self.size()];
        for row in inverse.rows() {
            let mean = row.mean()?;
            izip!(&mut variances, row).for_each(|(sum, cell)| *sum += (cell - mean).powi(2));
        }
        Some(variances)
    }

    /// The log determinant. Beyond some hundreds of fighters it uses only the diagonal, a slight overestimate.
    pub fn ln_determinant(&self) -> f64 {
        const MOST_FACTORED: usize = 500;
        let root =
            (self.size() <= MOST_FACTORED).then(|| self.lower_half().cholesky_into_dirty().ok());
        let of_diagonal = || self.diagonal.iter().map(|own| own.ln()).sum();
        root.flatten()
            .map_or_else(of_diagonal, |root| 2.0 * root.diag().mapv(f64::ln).sum())
    }

    fn lower_half(&self) -> Array2<f64> {
        let mut matrix = Array2::from_diag(&ndarray::aview1(&self.diagonal));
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
fn invert_cholesky_factor(mut matrix: ArrayViewMut2<f64>) -> Option<()> {
    const SMALL: usize = 64;
    let size = matrix.nrows();
    if size <= SMALL {
        let root = matrix.to_owned().cholesky_into_dirty().ok()?;
        matrix.assign(&Array2::eye(size));
        return root
            .solve_triangular_inplace(&mut matrix, UPLO::Lower)
            .ok()
            .map(drop);
    }
    let half = size / 2;
    let (left, right) = matrix.split_at(Axis(1), half);
    let (mut first, mut below) = left.split_at(Axis(0), half);
    let (mut above, mut second) = right.split_at(Axis(0), half);
    invert_cholesky_factor(first.view_mut())?;

    // The unused upper block is scratch space, for the transpose of L's lower left block.
    above.fill(0.0);
    add_product(above.view_mut(), 1.0, first.view(), below.t());
    add_product(second.view_mut(), -1.0, above.t(), above.view());
    invert_cholesky_factor(second.view_mut())?;

    let mut between = Array2::zeros((size - half, half));
    add_product(between.view_mut(), 1.0, above.t(), first.view());
    below.fill(0.0);
    add_product(below, -1.0, second.view(), between.view());
    above.fill(0.0);
    Some(())
}

/// `sum += factor * a * b`, in parallel strips of a fixed width, so that the number of cores changes no digit.
fn add_product(mut sum: ArrayViewMut2<f64>, factor: f64, a: ArrayView2<f64>, b: ArrayView2<f64>) {
    const STRIP: usize = 256;
    let half = sum.nrows() / 2;
    if sum.nrows() <= STRIP {
        return general_mat_mul(factor, &a, &b, 1.0, &mut sum);
    }
    let ((upper, lower), (of_upper, of_lower)) =
        (sum.split_at(Axis(0), half), a.split_at(Axis(0), half));
    rayon::join(
        || add_product(upper, factor, of_upper, b),
        || add_product(lower, factor, of_lower, b),
    );
}
