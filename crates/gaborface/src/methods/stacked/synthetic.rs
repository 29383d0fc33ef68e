//! A cohort that describes no individual: draws from a mixture of Gaussians.

use gaborface_subspace::linalg;
use gaborface_tensor::{Labels, Matrix};

use crate::error::{Result, require};

const CLUSTERS: usize = 32;
const ITERATIONS: usize = 12;

/// A cluster of fewer people is left out, since its draws would resemble them.
const FEWEST_PEOPLE: usize = 16;

/// About `count` unit vectors, equally many from each cluster of the unit rows of `faces`, so that a
/// rare kind of face has a cohort too.
pub(super) fn draws(faces: &Matrix, labels: &Labels, count: usize) -> Result<Matrix> {
    let mut clusters = spherical_k_means(faces)?;
    clusters.retain(|members| labels.select(members).classes() >= FEWEST_PEOPLE);
    require(!clusters.is_empty(), "a synthetic cohort needs the faces of many more people")?;
    let (mut random, mut draws) = (fastrand::Rng::with_seed(0), Vec::new());
    for members in &clusters {
        // μ + Σ gᵢ (xᵢ − μ) / √n, with gᵢ = ±1, has the cluster's mean and covariance.
        let size = members.len() as f32;
        let sign = |_, _| if random.bool() { size.sqrt().recip() } else { -size.sqrt().recip() };
        let mut weights = Matrix::from_fn(count / clusters.len(), members.len(), sign);
        for row in weights.iter_rows_mut() {
            let shortfall = (1.0 - row.iter().sum::<f32>()) / size;
            row.iter_mut().for_each(|weight| *weight += shortfall);
        }
        draws.push(linalg::product(weights.view(), faces.view().select_rows(members).view())?);
    }
    let mut draws = Matrix::from_rows(draws.iter().flat_map(Matrix::iter_rows))?;
    linalg::normalise_rows(&mut draws);
    Ok(draws)
}

/// The rows in each cluster.
fn spherical_k_means(rows: &Matrix) -> Result<Vec<Vec<usize>>> {
    let seeds = (0..rows.rows()).step_by(rows.rows().div_ceil(CLUSTERS).max(1));
    let mut clusters: Vec<Vec<usize>> = seeds.map(|row| vec![row]).collect();
    for _ in 0..ITERATIONS {
        let cosines = linalg::inner_products(rows.view(), mean_directions(rows, &clusters).view())?;
        clusters.iter_mut().for_each(Vec::clear);
        for (row, cosines) in cosines.iter_rows().enumerate() {
            let nearest = (0..cosines.len()).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]));
            clusters[nearest.unwrap_or(0)].push(row);
        }
    }
    Ok(clusters)
}

/// The direction of the sum of each group of `rows`.
pub(super) fn mean_directions(rows: &Matrix, groups: &[Vec<usize>]) -> Matrix {
    let mut sums = Matrix::<f32>::zeros(groups.len(), rows.cols());
    for (sum, members) in sums.iter_rows_mut().zip(groups) {
        for &row in members {
            sum.iter_mut().zip(rows.row(row)).for_each(|(sum, value)| *sum += value);
        }
    }
    linalg::normalise_rows(&mut sums);
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_draw_is_near_any_face_and_a_few_people_get_no_cluster() {
        let mut random = fastrand::Rng::with_seed(1);
        // The last 60 rows are three people, far from everybody else.
        let value = |row, col| match (row, col) {
            (1500.., 0) => 9.0,
            (_, 0) => -1.0,
            _ => random.f32() - 0.5,
        };
        let mut faces = Matrix::from_fn(1560, 200, value);
        linalg::normalise_rows(&mut faces);
        let labels =
            Labels::new((0..1560).map(|row| if row < 1500 { row } else { 1500 + row % 3 }));
        let draws = draws(&faces, &labels, 300).unwrap();
        let cosines = linalg::inner_products(draws.view(), faces.view()).unwrap();
        assert!(draws.rows() > 250 && cosines.as_slice().iter().all(|&cosine| cosine < 0.55));
    }
}
